package rule

import (
	"mcpconf/analysis/internal/model"
)

var withheldVariable = &Rule{
	ID:      "withheld-variable",
	Summary: "The host refuses to send this credential to a remote server.",
	Server: func(p *Pass, s *model.Server) {
		for value := range p.values(s, model.URL|model.Headers) {
			for _, v := range value.Vars {
				if v.Expanded() && v.Source == model.FromEnv && p.Host.Vars.Withholds(v.Name, value.Role) {
					p.Warn(value.Node, "%s never sends %s to a remote server, so this is always empty", p.Host.Name, v.Name).
						Within(v.Start, v.End).Advise("export the value under another name, such as MCP_%s", v.Name)
				}
			}
		}
	},
}
