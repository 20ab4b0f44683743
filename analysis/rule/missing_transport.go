package rule

import (
	"fmt"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var missingTransport = &Rule{
	ID:      "missing-transport",
	Summary: "The entry does not say which transport it uses, and the host does not work it out.",
	Server: func(p *Pass, s *model.Server) {
		key, typed := p.Host.Key(model.Type)
		target := targetOf(s)
		if !typed || target == nil || codec.Find(s.Node, p.Host, model.Type) != nil || p.neverStarts() {
			return
		}
		meant := s.Transport
		if meant == model.HTTP && s.URLEndsIn("/sse") {
			meant = model.SSE
		}
		var r *Report
		switch {
		case s.Guessed:
			r = p.Report(s.Node, p.Host.On.BadServer.OrUnusable(), "there is %s but no %s", diag.Label(target.Node), diag.Quote(key.Path))
		case s.Transport == model.SSE && !s.URLEndsIn("/sse"):
			meant = model.HTTP
			p.Claim(target.Node)
			r = p.Warn(target.Node, "with no %s, %s uses the legacy SSE transport, which a streamable HTTP server refuses", diag.Quote(key.Path), p.Host.Name).OnKey()
		default:
			return
		}
		spelling, ok := p.spellTransport(meant)
		if !ok {
			return
		}
		written := fmt.Sprintf("%q: %q", key.Path, spelling)
		other := s.Node.Get("transport")
		r.Advise("add %s", written).Fix(Safety(s.Guessed), "Add "+written, func(e *syntax.Editor) {
			if other.Is(syntax.String) {
				e.Rename(other, key.Path)
				e.Set(other, spelling)
			} else {
				e.Insert(s.Node, 0, key.Path, spelling)
			}
		})
		if other.Is(syntax.String) {
			p.Claim(other)
		}
	},
}

// spellTransport returns the host's word for a transport.
func (p *Pass) spellTransport(transport model.Transport) (string, bool) {
	pick, ok := p.Host.Writer(transport)
	if ok && pick.Typed() {
		return pick.Type, true
	}
	key, _ := p.Host.Key(model.Type)
	if schema := codec.Variant(p.Host, codec.VariantOf(pick)).Property(key.Path); ok && schema != nil {
		for _, value := range schema.Enum {
			if model.TransportNamed(value.Text) == transport {
				return value.Text, true
			}
		}
	}
	return "", false
}
