package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var unsupportedTransport = &Rule{
	ID:      "unsupported-transport",
	Summary: "The server is remote, and the host's file takes only local ones.",
	Server: func(p *Pass, s *model.Server) {
		if _, ok := p.Host.Writer(model.HTTP); ok || len(p.Host.Keys) < 2 || s.Node.Get("command") != nil {
			return
		}
		meant := codec.DecodeServer(s.Node, host.Generic)
		address := meant.Value(model.URL)
		if address == nil {
			return
		}
		p.claimEntry()
		at := address.Node
		if at.Parent != s.Node {
			at = at.Parent
		}
		p.Report(at, p.Host.On.BadServer.OrUnusable(), "this file takes only servers with a \"command\"").OnKey().
			Advise("bridge the URL with mcp-remote").
			Fix(Unsafe, "Run it through mcp-remote", func(e *syntax.Editor) {
				if entry := codec.Encode(codec.Meaning(meant, host.Generic), p.Host, codec.EncodeOptions{CopySecrets: true}); !entry.Skipped {
					e.Set(s.Node, entry.Members)
				}
			})
	},
}
