package rule

import (
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var ignoredKey = &Rule{
	ID:      "ignored-key",
	Summary: "A key is for the other kind of server: local, or remote.",
	Server: func(p *Pass, s *model.Server) {
		for key := range p.unknownKeys(p.validate()) {
			if p.ownKeyElsewhere(s, key) {
				reportOtherKind(p, s, key.Node)
			}
		}
		if s.Transport == model.NoTransport || p.Host == host.Generic {
			return
		}
		// Some hosts have one list of keys for every transport.
		for _, b := range codec.Bindings(p.Host, s.Variant) {
			isUnread := len(b.Keys) == 2 && b.Role.Has(model.Launching|model.Cwd) && s.Field(b.Role) == nil
			if n := s.Node.Get(b.Keys...); isUnread && n != nil && !p.Claimed(n) {
				reportOtherKind(p, s, n)
			}
		}
	},
}

func reportOtherKind(p *Pass, s *model.Server, n *syntax.Node) {
	p.Claim(n)
	what := diag.Label(n) + " is not for a " + kindOf(s) + " server"
	target := targetOf(s)
	switch {
	case s.Transport == model.NoTransport && s.Guessed: // it has nothing to run
	case s.Transport == model.NoTransport:
		p.reportIgnored(n, diag.Label(n)+" is in an entry that only switches a server")
	case n.IsEmpty():
		p.Hint(n, "%s", what).OnKey().Remove(Safe)
	case target != nil && p.isTargetKey(n.Key):
		if args := n.Parent.Get("args"); args != nil && s.Transport.Remote() {
			p.Claim(args)
		}
		p.reportIgnored(n, diag.Label(n)+" stands beside "+diag.Label(target.Node)).Advise("keep one of the two")
	default:
		r := p.reportIgnored(n, what)
		if key, ok := p.Host.Key(model.Headers); ok && strings.HasPrefix(n.Key, "env") {
			r.Advise("a remote server gets its credentials through %s", diag.Quote(key.Path))
		}
		r.Remove(Unsafe)
	}
}
