package rule

import (
	"cmp"
	"path"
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
			if !variable.Required || isMentioned(variable.Name) || slices.ContainsFunc(variable.Alternatives, isMentioned) {
				continue
			}
			// It may still come from the host's own environment.
			report := p.Hint
			if p.options.Local && !s.Disabled() && !p.mayInherit(variable) {
				report = p.Note
			}
			report(pkg.Word.Node, "this server needs %s, which the entry does not set", variable.Name).On(pkg.Word)
		}
	},
}

// mayInherit reports whether a variable, or one that stands in for it, may reach the server from the host on this machine.
func (p *Pass) mayInherit(variable known.Variable) bool {
	has := p.Files.Machine.HasVariable
	// Many servers read a .env themselves, and some hosts have one.
	if has == nil || p.Files.Exists(path.Join(cmp.Or(p.Files.WorkingFolder, p.Root), ".env")) {
		return true
	}
	arrives := func(name string) bool {
		return p.Host.Process.Inherits.Passes(name) && p.launchLine().Container() == nil && has(name)
	}
	return arrives(variable.Name) || slices.ContainsFunc(variable.Alternatives, arrives)
}
