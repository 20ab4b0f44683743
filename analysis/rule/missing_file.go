package rule

import (
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var missingFile = &Rule{
	ID:      "missing-file",
	Summary: "A script, folder or file that the entry names is not on this machine.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		for _, value := range []*model.Value{s.Value(model.EnvFile), s.Value(model.Cwd), p.launchLine().Script()} {
			if value == nil || s.Disabled() || p.Claimed(value.Node) {
				continue
			}
			if mayGetExtension := value.Role == model.Args && path.Ext(value.Text) == ""; !mayGetExtension && p.isMissing(s, value) {
				p.Note(value.Node, "this path does not exist on this machine")
			}
		}
		for value := range p.values(s, model.Expandable) {
			for _, v := range value.Vars {
				if v.Source != model.FromFile || !v.Expanded() || strings.Contains(v.Name, "{") || p.Files.MayExist(path.Dir(p.Path), v.Name) {
					continue
				}
				r := p.Note(value.Node, "the file %s does not exist on this machine", diag.Quote(v.Name)).Within(v.Start, v.End)
				if p.Host.Vars.Unset(v.Form, value.Role) == host.Fails {
					r.Advise("%s rejects the whole config without it", p.Host.Name)
				}
			}
		}
	},
}

// isMissing reports whether a value is a path that can be worked out, and leads nowhere.
func (p *Pass) isMissing(s *model.Server, value *model.Value) bool {
	name := value.Text
	switch {
	case len(value.Vars) == 1 && value.Vars[0].Start == 0 && value.Vars[0].Expanded() && value.Vars[0].Source == model.ProjectFolder:
		name = "." + name[value.Vars[0].End:]
	case len(value.Vars) > 0, !model.IsAbsolute(name) && model.BaseOf(value.Role, 0, s.Field(model.Cwd) != nil) != model.ProjectBase:
		return false
	}
	mayExist := p.Files.MayExist
	if value.Role == model.Command {
		mayExist = p.Files.MayRun
	}
	// Only a project's file has a folder to start from.
	hasFolder := !p.User && p.File.Path != ""
	canBeFound := hasFolder || model.IsAbsolute(name)
	return canBeFound && !mayExist(p.Root, name)
}
