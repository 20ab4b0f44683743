package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var ineffectiveFilter = &Rule{
	ID:      "ineffective-filter",
	Summary: "A tool filter, a permission or a hook does not match what it is meant to.",
	For:     func(h *host.Host) bool { return h.Tools.Matching != host.Presumed },
	Server: func(p *Pass, s *model.Server) {
		tools := p.Host.Tools
		if allowed := s.Field(model.AllowTools); allowed != nil && allowed.Node.Kind == syntax.Array && allowed.Node.IsEmpty() {
			p.Warn(allowed.Node, "%s is empty, so %s hides every tool of server %s", diag.Label(allowed.Node), p.Host.Name, diag.Quote(s.Name)).Remove(Unsafe)
		}
		for value := range p.values(s, model.AllowTools|model.DenyTools) {
			if tools.Matching == host.Regexp {
				checkFilterExpression(p, s, value)
			} else if filter := tools.Read(value.Text, value.Role); filter.Match == host.ByName && strings.Contains(filter.Text, "*") {
				r := p.Warn(value.Node, "%s takes exact names here, so %s matches no tool", p.Host.Name, diag.Quote(value.Text))
				if list := value.Node.Parent; value.Text == "*" && value.Role == model.AllowTools {
					r.Advise("to allow all, leave %s out", diag.Label(list)).Fix(Unsafe, "Remove "+diag.Label(list), func(e *syntax.Editor) { e.Remove(list) })
				}
			}
		}
	},
}

func checkFilterExpression(p *Pass, s *model.Server, value *model.Value) {
	prefix := s.Text(model.Prefix)
	if bare, ok := strings.CutPrefix(value.Text, prefix+"_"); ok && prefix != "" && compiles(bare) && bare != "" {
		p.Warn(value.Node, "filters are matched before the prefix %s is added", diag.Quote(prefix)).
			Advise("use %s", diag.Quote(bare)).ChangeTo(Unsafe, bare)
	} else if stem, ok := strings.CutSuffix(value.Text, "_*"); ok {
		p.Hint(value.Node, "this is a regular expression, so it matches every name that starts with %s", diag.Quote(stem)).
			Set(Unsafe, "Change to "+diag.Quote(stem+"_.*"), stem+"_.*")
	}
}
