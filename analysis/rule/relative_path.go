package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var relativePath = &Rule{
	ID:      "relative-path",
	Summary: "A path is relative, and the host does not resolve it from the project.",
	Server: func(p *Pass, s *model.Server) {
		for value := range p.values(s, p.Host.Process.Unanchored) {
			isRelative := len(value.Vars) == 0 && value.Text != "" && !model.IsAbsolute(value.Text) && p.launchLine().IsPath(value)
			if !isRelative || model.BaseOf(value.Role, p.Host.Process.Unanchored, s.Node.Get("cwd") != nil) != model.UnknownBase {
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
