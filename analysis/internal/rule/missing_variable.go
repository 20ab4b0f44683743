package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/known"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/secret"
)

var missingVariable = &Rule{
	ID:      "missing-variable",
	Summary: "A well-known server needs a variable that the entry does not give it.",
	Server: func(p *Pass, s *model.Server) {
		pkg := p.entry.line.Package()
		server, ok := known.Package(pkg.Name)
		if !ok || s.Field(model.EnvFile) != nil {
			return
		}
		for _, name := range server.Needs {
			// It may also come from the environment or an option.
			given := strings.Contains(p.Tree.Raw(s.Node), name) || s.Named(model.Env, name) != nil ||
				slices.ContainsFunc(s.Values(model.Args), func(arg model.Value) bool { return secret.IsName(arg.Text) })
			if !given {
				p.Hint(pkg.Word.Node, "this server needs %s, which the entry does not set", name)
			}
		}
	},
}
