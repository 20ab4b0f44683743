package rule

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var ineffectiveFilter = &Rule{
	ID:      "ineffective-filter",
	Summary: "A tool filter does not match what it is meant to.",
	File:    (*Pass).checkPatterns,
	Server: func(p *Pass, s *model.Server) {
		tools := p.Host.Tools
		if tools.Matching == host.Presumed {
			return
		}
		if allowed := s.Field(model.AllowTools); allowed != nil && allowed.Node.Kind == syntax.Array && allowed.Node.IsEmpty() {
			p.Warn(allowed.Node, "%s is empty, so %s hides every tool of server %s", label(allowed.Node), p.Host.Name, diag.Quote(s.Name)).Remove(Unsafe)
		}
		for value := range p.values(s, model.AllowTools|model.DenyTools) {
			if tools.Matching == host.Regexp {
				p.checkFilterExpression(s, value)
			} else if filter := tools.Read(value.Text, value.Role); filter.Match == host.ByName && strings.Contains(filter.Text, "*") {
				r := p.Warn(value.Node, "%s takes exact names here, so %s matches no tool", p.Host.Name, diag.Quote(value.Text))
				if list := value.Node.Parent; value.Text == "*" && value.Role == model.AllowTools {
					r.Advise("to allow all, leave %s out", label(list)).Fix(Unsafe, "Remove "+label(list), func(e *syntax.Editor) { e.Remove(list) })
				}
			}
		}
	},
}

func (p *Pass) checkFilterExpression(s *model.Server, value *model.Value) {
	prefix := s.Text(model.Prefix)
	if bare, ok := strings.CutPrefix(value.Text, prefix+"_"); ok && prefix != "" && compiles(bare) && bare != "" {
		p.Warn(value.Node, "filters are matched before the prefix %s is added", diag.Quote(prefix)).
			Advise("use %s", diag.Quote(bare)).Set(Unsafe, "Change to "+diag.Quote(bare), bare)
	} else if stem, ok := strings.CutSuffix(value.Text, "_*"); ok {
		p.Hint(value.Node, "this is a regular expression, so it matches every name that starts with %s", diag.Quote(stem)).
			Set(Unsafe, "Change to "+diag.Quote(stem+"_.*"), stem+"_.*")
	}
}

// checkPatterns looks only at patterns that name one of the file's servers: others may be for tools from elsewhere.
func (p *Pass) checkPatterns() {
	if len(p.Patterns) == 0 {
		return
	}
	tools, servers := p.Host.Tools, map[string]bool{}
	for _, s := range p.Servers {
		servers[s.Name] = true
	}
	for _, decoded := range p.Patterns {
		pattern, server, tool := decoded.Node, decoded.Glob, "*"
		if rest, ok := strings.CutPrefix(pattern.Key, "mcp__"); ok && !servers["mcp"] {
			server, tool, _ = strings.Cut(rest, "__")
		} else if stem, ok := strings.CutSuffix(pattern.Key, "*"); ok {
			if server = strings.TrimSuffix(stem, "_"); host.Replace(server, tools.Keep, '_') == server {
				continue
			}
		} else if slices.Contains(tools.BuiltIn, server) {
			continue
		}
		if !servers[server] || p.Claimed(pattern) {
			continue
		}
		meant := tools.Spell(server, cmp.Or(tool, "*"))
		r := p.Warn(pattern, "%s matches none of the tools of server %s", label(pattern), diag.Quote(server)).OnKey().Advise("use %s", diag.Quote(meant))
		if pattern.Parent.Get(meant) == nil {
			r.Rename(Unsafe, meant)
		}
	}
}
