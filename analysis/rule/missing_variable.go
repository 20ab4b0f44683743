package rule

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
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
		const unset = "this server needs %s, which the entry does not set"
		report := p.Warn
		if s.Disabled() || isTemplate(p.Path) || known.Checked(pkg) == nil {
			report = p.Note
		}
		for _, variable := range server.Env {
			if !variable.Required || slices.ContainsFunc(variable.Alternatives, isMentioned) {
				continue
			}
			switch own, near := s.Named(model.Env, variable.Name), nearVariable(s, server, variable.Name); {
			case p.isOpen(own) && own.Text == "":
				report(own.Node, "this server needs %s, and the empty value hides any that is in the environment", variable.Name)
			case isMentioned(variable.Name):
			case near != nil:
				report(near.Node, "this server needs %s, and is not known to read %s", variable.Name, diag.Quote(near.Name)).OnKey().Rename(Unsafe, variable.Name)
			case p.options.Local && !s.Disabled() && !p.mayInherit(variable):
				p.Note(pkg.Word.Node, unset, variable.Name).On(pkg.Word)
			default: // it may still come from the host's own environment
				p.Hint(pkg.Word.Node, unset, variable.Name).On(pkg.Word)
			}
		}
	},
}

// nearVariable returns the variable that the entry evidently sets for one that the server wants, or nil.
func nearVariable(s *model.Server, server *known.Server, wanted string) *model.Value {
	product, _, _ := strings.Cut(wanted, "_")
	for value := range s.Strings(model.Env) {
		isRead := slices.ContainsFunc(server.Env, func(v known.Variable) bool { return v.Name == value.Name })
		isSameKey := strings.HasPrefix(strings.ToUpper(value.Name), product) && secret.IsName(value.Name) && secret.IsName(wanted)
		isNear := isSameKey || diag.Nearest(value.Name, []string{wanted}) != ""
		if isNear && !isRead {
			return value
		}
	}
	return nil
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
