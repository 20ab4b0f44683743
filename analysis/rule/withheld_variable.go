package rule

import (
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

var withheldVariable = &Rule{
	ID:      "withheld-variable",
	Summary: "The host refuses to give this credential to a server.",
	Server: func(p *Pass, s *model.Server) {
		for value := range p.values(s, model.URL|model.Headers|model.Args) {
			for _, v := range value.Vars {
				if p.Host.Vars.Fate(v, value.Role) == host.Withheld {
					p.Warn(value.Node, "%s withholds %s here, so this is always empty", p.Host.Name, v.Name).
						Within(v.Start, v.End).Advise("export the value under another name, such as MCP_%s", v.Name)
				}
			}
		}
		if helper := s.Value(model.HeadersHelper); helper != nil && p.Host.Process.Helper.NoSecrets && !p.User {
			// Which names count as credentials is not known exactly.
			for _, v := range model.Scan(helper.Text) {
				if v.Source == model.FromEnv && !v.Doubtful && secret.IsName(v.Name) {
					p.Note(helper.Node, "%s runs a project's helper without variables that are named like credentials, so %s may be empty", p.Host.Name, v.Name).
						Within(v.Start, v.End)
				}
			}
		}
	},
}
