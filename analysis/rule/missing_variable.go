package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var missingVariable = &Rule{
	ID:      "missing-variable",
	Summary: "A well-known server needs a variable that the entry does not give it.",
	Server: func(p *Pass, s *model.Server) {
		pkg := p.launchLine().Package()
		server := known.Launched(pkg)
		if server == nil || s.Field(model.EnvFile) != nil || p.launchLine().Last().Option("--env-file") != nil {
			return
		}
		isMentioned := func(name string) bool {
			return strings.Contains(p.Tree.Raw(s.Node), name) || s.Named(model.Env, name) != nil
		}
		for _, variable := range server.Env {
			// It may still come from the host's own environment.
			if variable.Required && !isMentioned(variable.Name) && !slices.ContainsFunc(variable.Alternatives, isMentioned) {
				p.Hint(pkg.Word.Node, "this server needs %s, which the entry does not set", variable.Name).On(pkg.Word)
			}
		}
	},
}
