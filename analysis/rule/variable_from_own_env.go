package rule

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var variableFromOwnEnv = &Rule{
	ID:      "variable-from-own-env",
	Summary: "An argument refers to a variable that only the entry's own environment sets.",
	Server: func(p *Pass, s *model.Server) {
		var selfExpanded []model.Form
		for i, arg := range s.Values(model.Args) {
			for _, v := range arg.Vars {
				if !v.Expanded() || v.Source != model.FromEnv || v.HasDefault {
					continue
				}
				own := s.Named(model.Env, v.Name)
				unset := p.Host.Vars.Unset(v.Form, model.Args)
				passesItOn := own != nil && slices.ContainsFunc(own.Vars, func(from model.Var) bool { return from.Name == v.Name })
				if own == nil || passesItOn || p.Host.Vars.OwnEnvIn.Has(model.Args) || unset == host.Unknown {
					continue
				}
				// Left as written, it may still reach a program that expands it.
				if selfExpanded == nil {
					selfExpanded = s.SelfExpanded()
				}
				if unset == host.AsWritten && selfExpanded[i].Has(v.Form) {
					continue
				}
				p.Warn(arg.Node, "%s expands %s from its own environment, and not from this entry's %s", p.Host.Name, written(&arg, v), diag.Label(own.Node.Parent)).
					Within(v.Start, v.End).See(own.Node.KeySpan, "set here, for the server only")
			}
		}
	},
}
