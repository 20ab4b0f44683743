package rule

import (
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var unknownKey = everywhere("unknown-key", "A key is not among those that the host is known to read.", func(p *Pass, v *validation) {
	for key := range p.unknownKeys(v) {
		switch {
		case p.Host.On.UnknownKey.Fatal():
			p.Report(key.Node, p.Host.On.UnknownKey, "%s is not allowed", diag.Label(key.Node)).OnKey()
		case codec.IsMarked(key.Key): // a note to the reader, or a setting that is parked
		case isFilter(p, key.Parent):
			p.reportIgnored(key.Node, diag.Label(key.Node)+" is no tool filter").Advise("use %s", diag.List(diag.QuoteAll(key.in.Keys()), "or"))
		case p.Host == host.Settings:
			p.Report(key.Node, diag.Ignores, "%s is not a setting", diag.Label(key.Node)).OnKey()
		default: // it may be newer than the schema
			p.Hint(key.Node, "%s is not a key that %s is known to read", diag.Label(key.Node), p.Host.Name).OnKey()
		}
	}
})

// isFilter reports whether an object in the server in hand is there to hold tool filters.
func isFilter(p *Pass, object *syntax.Node) bool {
	key, ok := p.Host.Key(model.AllowTools)
	return ok && p.entry.server != nil && object.Parent == p.entry.server.Node && strings.HasPrefix(key.Path, object.Key+".")
}
