package check

import (
	"cmp"
	"path"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

var unsetVariable = &projectRule{
	ID:      "unset-variable",
	Summary: "A variable that the entry uses is not set in this environment.",
	Local:   true,
	Run: func(p *pass) {
		if p.Files.Machine.HasVariable == nil {
			return
		}
		defer p.SetServer(nil)
		for _, s := range p.Servers {
			if s.Disabled() || s.Node.Broken {
				continue
			}
			p.SetServer(s)
			for value := range s.Strings(model.Expandable) {
				if !p.isAtFault(s, value) {
					reportUnset(p, s, value)
				}
			}
		}
	},
}

// howToSet is for a variable that the host does not get. People expect it to read the project's .env, as their own programs do.
func howToSet(p *pass, name string) string {
	const setIt = "set it where the host is started"
	text, _ := p.Files.Read(path.Join(cmp.Or(p.Files.WorkingFolder, p.Root), ".env"))
	if _, isThere := launch.ParseEnvFile(text, true)[name]; isThere {
		return "the host does not take it from .env, so " + setIt
	}
	return setIt
}

func reportUnset(p *pass, s *model.Server, value *model.Value) {
	if value.Role.Has(model.Naming) && model.IsName(value.Text) && p.IsFirst(value.Text) && !isSet(p, value.Text) {
		report := p.Note
		if value.Role == model.EnvNames && !secret.IsName(value.Text) { // it is passed on if it is there, and may be optional
			report = p.Hint
		}
		if secret.Redact(value.Text) == value.Text {
			report(value.Node, "%s is not set in this environment", value.Text).Advise("%s", howToSet(p, value.Text))
		} else {
			p.Note(value.Node, "%s takes the name of a variable, and holds a secret", diag.Label(value.Node)).Advise("put the secret in a variable, and write its name")
		}
	}
	vars := p.Host.Vars
	for _, v := range value.Vars {
		isVariable := v.Source == model.FromEnv && !v.Doubtful && model.IsName(v.Name)
		isNeeded := isVariable && v.Expanded() && !v.HasDefault && vars.Supplier(s, v, value.Role) == nil
		if !isNeeded || vars.Fate(v, value.Role) == host.Withheld || !p.IsFirst(v.Name) || isSet(p, v.Name) {
			continue
		}
		r := p.Note(value.Node, "%s is not set in this environment", v.Name).Within(v.Start, v.End).Advise("%s", howToSet(p, v.Name))
		if then := whenUnset(p.Host, vars.Unset(v.Form, value.Role)); then != "" {
			r.Then("%s would %s", p.Host.Name, then)
		}
	}
}

// isSet reports whether the host gets a variable from this environment, its settings or its environment file.
func isSet(p *pass, name string) bool {
	isAskedFor := p.Host.Vars.Asks != nil && p.Host.Vars.Asks(p.Tree.Root, name)
	if isAskedFor || p.Files.Machine.HasVariable(name) {
		return true
	}
	_, ok := p.layers()[0].Variables()[name]
	return ok
}

func whenUnset(h *host.Host, outcome host.Outcome) string {
	switch {
	case outcome == host.AsWritten:
		return "pass it on as written"
	case outcome == host.Empty:
		return "make it empty"
	case outcome == host.Fails && h.On.BadServer.LosesFile():
		return "fail to load the file"
	case outcome == host.Fails:
		return "not start the server"
	}
	return ""
}
