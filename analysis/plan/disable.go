package plan

import (
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

// Disable plans to switch a server off in its entries. A config whose host has no switch there gets a loss instead.
func (p Planner) Disable(name string, options Scope) (Plan, error) {
	s, err := p.scope(options)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Root: s.root, Servers: []string{name}}
	for _, r := range s.requests {
		m := p.newMerger(r, &source{}, s.root)
		if err := m.open(); err != nil {
			return Plan{}, err
		}
		if m.refusal != "" {
			plan.Targets = append(plan.Targets, m.finish())
			continue
		}
		f := m.fileOf[name]
		if f == nil || f.before.servers[name].Disabled() {
			continue
		}
		server := f.before.servers[name]
		key, hasSwitch := m.dialect.Key(model.Enabled)
		if hasSwitch {
			off := func(p *patch) { p.put(server.Node, strings.Split(key.Path, "."), codec.Switch(key, false)) }
			m.addStep(&step{name: name, newName: name, file: f, have: server, outcome: outcome{operations: []operation{off}}})
		}
		target := m.finish()
		if !hasSwitch {
			const message = "%s has no switch in this file, and still starts %s; switch it off in the host, or remove the entry"
			target.Losses = []Loss{{Server: name, Loss: codec.NewLoss(codec.Skipped, server.Node, message, m.host.Name, diag.Quote(name))}}
		}
		plan.Targets = append(plan.Targets, target)
	}
	return p.judge(plan), nil
}
