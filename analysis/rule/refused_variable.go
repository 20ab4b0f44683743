package rule

import (
	"cmp"
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

var refusedVariable = &Rule{
	ID:      "refused-variable",
	Summary: "A project's file has a variable that the host allows only in the user's.",
	For:     func(h *host.Host) bool { return h.Vars.Refuses != nil },
	File: func(p *Pass) {
		for setting := range p.Tree.Root.Members() {
			if setting != p.Container {
				reportRefused(p, nil, setting)
			}
		}
	},
	Server: func(p *Pass, s *model.Server) { reportRefused(p, s, s.Node) },
}

// reportRefused looks at every string under a node, as the host does so before it knows what they are for.
func reportRefused(p *Pass, s *model.Server, top *syntax.Node) {
	for n := range top.All() {
		if !n.IsScalar() || p.isDone() || !strings.Contains(n.Text, "{") {
			continue
		}
		inHeader := s != nil && n.Parent.Parent == s.Node && n.Parent.Key == "headers"
		for _, v := range model.Scan(n.Text) {
			effect := p.Host.Vars.Refuses(v.Form, inHeader)
			if !effect.Fatal() && v.Source == model.FromFile && p.Host.Vars.OwnFilesOnly && leavesProject(p, v.Name) && p.Claim(n) {
				p.reportAsIs(n, diag.RejectsFile, "%s is outside the project", diag.Quote(v.Name)).Within(v.Start, v.End).
					Advise("it works in %s", UsualUserFile(p.Host))
			}
			if !effect.Fatal() || !p.Claim(n) {
				continue
			}
			what := written(&model.Value{Name: n.Key, Text: n.Text}, v)
			r := p.reportAsIs(n, effect, "%s is not allowed in a project's file", what).Within(v.Start, v.End)
			if s != nil && s.Named(model.Env, v.Name) != nil && s.Named(model.Env, v.Name).Node == n {
				p.offerByName(r, s, s.Named(model.Env, v.Name), syntax.Span{Start: v.Start, End: v.End}, v.Name)
			} else {
				r.Advise("it works in %s", UsualUserFile(p.Host))
			}
		}
	}
}

// leavesProject reports whether a path that the file names lies outside its repository.
func leavesProject(p *Pass, written string) bool {
	repository, _ := p.Files.RootOf(p.Root, ".git")
	root := cmp.Or(repository, p.Root)
	name := path.Join(path.Dir(p.Path), model.Slashed(written))
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		// On most machines, such a path can lead into a project only if that is in the home folder.
		return !project.Contains(p.Files.Home(), root) || !project.Contains(root, path.Join(p.Files.Home(), rest))
	}
	if model.IsAbsolute(written) {
		name = p.Files.Locate(model.Slashed(written), p.Path)
	}
	return !project.Contains(root, name)
}
