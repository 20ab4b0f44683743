package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var unexpandedTilde = &Rule{
	ID:      "unexpanded-tilde",
	Summary: `A path starts with "~", which only a shell expands.`,
	Server: eachValue(model.Command|model.Args|model.Env|model.Cwd, func(p *Pass, _ *model.Server, value *model.Value) {
		if len(value.Vars) == 0 || value.Vars[0].Form != model.Tilde || !value.Vars[0].Foreign {
			return
		}
		essential := value.Role == model.Command || p.launchLine().IsPath(value)
		known := p.Host.Vars.Fate(value.Vars[0], value.Role) == host.AsWritten
		var r *Report
		switch {
		case essential && known:
			r = p.Report(value.Node, p.failure(), `"~" is not expanded here`)
		case essential:
			r = p.Warn(value.Node, `%s is not documented to expand "~"`, p.Host.Name)
		case known:
			r = p.Note(value.Node, `%s passes "~" on as written, and only some servers expand it`, p.Host.Name)
		default:
			return
		}
		if home, ok := p.Host.Vars.Spell(value.Vars[0], value.Role); ok {
			r.Within(0, 1).Advise("use %s", diag.Quote(home)).Replace(Safety(essential && known), "Change to "+diag.Quote(home), home)
		} else {
			r.Within(0, 1).Advise("write the whole path")
		}
	}),
}
