package rule

import (
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
)

var unknownKey = everywhere("unknown-key", "A key is not among those that the host is known to read.", func(p *Pass, v *survey) {
	for key := range p.strangers(v) {
		switch {
		case strings.HasPrefix(key.Key, "_") || strings.HasPrefix(key.Key, "$") || strings.HasPrefix(key.Key, "//"): // a note to the reader
		case p.Host == host.Settings:
			p.Report(key.Node, diag.Ignores, "%s is not a setting", label(key.Node)).OnKey()
		default: // it may be newer than the schema
			p.Hint(key.Node, "%s is not a key that %s is known to read", label(key.Node), p.Host.Name).OnKey()
		}
	}
})
