package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var nestedTransport = &Rule{
	ID:      "nested-transport",
	Summary: `The command or URL is inside a "transport" object, which the host does not read.`,
	Server: func(p *Pass, s *model.Server) {
		nested := s.Node.Get("transport")
		if !s.Guessed || !codec.LooksLikeServer(nested) || s.Node.Get("command") != nil || s.Node.Get("url") != nil {
			return
		}
		p.claimEntry()
		r := p.Report(nested, p.Host.On.BadServer.OrUnusable(), `the server's settings are inside "transport"`).Advise("move them up a level")
		if canUnwrap(nested, nested) {
			r.Fix(Safe, `Move the settings out of "transport"`, func(e *syntax.Editor) { moveContents(e, nested, nested) })
		}
	},
}
