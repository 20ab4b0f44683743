package rule

import (
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var relativePath = &Rule{
	ID:      "relative-path",
	Summary: "A path is relative, and the host does not resolve it from the project, or the file serves every project.",
	Server: func(p *Pass, s *model.Server) {
		unanchored := p.Host.Process.Unanchored
		servesEveryFolder := p.User && s.Node.Parent == p.Container
		if unanchored == 0 && !servesEveryFolder {
			return
		}
		script := p.script()
		hasFolder := s.Node.Get("cwd") != nil || p.startFolder(s) != nil
		for value := range p.values(s, unanchored|model.Command|model.Args) {
			isScript := script != nil && script.Node == value.Node && script.Text == value.Text
			isPath := isScript || p.launchLine().IsPath(value)
			isRelative := isPath && len(value.Vars) == 0 && value.Text != "" && !model.IsAbsolute(value.Text)
			if isRelative && model.IsAbsolute(strings.Trim(value.Text, `"'`)) {
				p.Warn(value.Node, "the quotes are part of this path, which makes it a relative one").Advise("remove them")
				continue
			}
			base := model.BaseOf(value.Role, unanchored, hasFolder)
			if isRelative && base == model.ProjectBase && servesEveryFolder {
				reportRelativeForUser(p, value)
			}
			if !isRelative || base != model.UnknownBase {
				continue
			}
			r := p.Warn(value.Node, "%s does not resolve a relative path here from any project folder", p.Host.Name)
			if root, ok := p.Host.Vars.Spell(model.Var{Source: model.ProjectFolder}, value.Role); ok {
				anchored := root + "/" + strings.TrimPrefix(value.Text, "./")
				r.Advise("use %s", diag.Quote(anchored)).Set(Safety(!p.User), "Start it with "+diag.Quote(root), anchored)
			} else {
				r.Advise("write the whole path")
			}
		}
	},
}

// reportRelativeForUser only advises, as each of the user's projects may have that file, unless the one in hand has not.
func reportRelativeForUser(p *Pass, value *model.Value) {
	report := p.Note
	if here := p.Files.WorkingFolder; p.options.Local && here != "" && path.Ext(value.Text) != "" && !p.Files.MayRun(here, value.Text) {
		report = p.Warn
	}
	report(value.Node, "%s is relative, and this file serves every folder", quotePath(value.Text)).
		Then("it is found only when %s starts in the right one", p.Host.Name).Advise("write the whole path")
}
