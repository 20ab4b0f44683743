package rule

import (
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var unsetVariable = &Rule{
	ID:      "unset-variable",
	Summary: "A variable that the entry uses is not set in this environment.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		if p.Files.Machine.HasVariable == nil || s.Disabled() {
			return
		}
		isSet := func(name string) bool { return p.Files.Machine.HasVariable(name) || p.hasInFiles(name) }
		for value := range p.values(s, model.Expandable) {
			if value.Role.Has(model.Naming) && model.IsName(value.Text) && p.isFirst(value.Text) && !isSet(value.Text) {
				p.Note(value.Node, "%s is not set in this environment", value.Text)
			}
			for _, v := range value.Vars {
				isNeeded := v.Source == model.FromEnv && v.Expanded() && !v.HasDefault && !v.Doubtful && model.IsName(v.Name) &&
					p.Host.Vars.Supplier(s, v, value.Role) == nil
				if !isNeeded || p.Host.Vars.Fate(v, value.Role) == host.Withheld || !p.isFirst(v.Name) || isSet(v.Name) {
					continue
				}
				outcome := map[host.Outcome]string{host.AsWritten: "pass it on as written", host.Empty: "make it empty", host.Fails: "fail to load the file"}
				if !p.Host.On.BadServer.LosesFile() {
					outcome[host.Fails] = "not start the server"
				}
				message := v.Name + " is not set in this environment"
				if then, ok := outcome[p.Host.Vars.Unset(v.Form, value.Role)]; ok {
					message += "; started from here, " + p.Host.Name + " would " + then
				}
				p.Note(value.Node, "%s", message).Within(v.Start, v.End)
			}
		}
	},
}

// hasInFiles reports whether the host takes a variable from its settings or its environment file.
func (p *Pass) hasInFiles(name string) bool {
	_, ok := p.layers()[0].Variables()[name]
	return ok
}
