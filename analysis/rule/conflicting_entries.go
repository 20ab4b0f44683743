package rule

import (
	"fmt"

	"mcpconf/analysis/diag"
)

var conflictingEntries = &Rule{
	ID:      "conflicting-entries",
	Summary: "Two files are valid alone, and the host merges their entries into one that it refuses.",
	Project: func(p *Pass) {
		for setup, entry := range p.layered() {
			own, other := entry.Winner.Clash, entry.Winner.Cause
			if own.File != nil && own.File.Location != p.Path {
				own, other = other, own
			}
			if own.File == nil || own.File.Location != p.Path || p.hasError(entry.Entry) {
				continue
			}
			p.Claim(entry.Entry.Node)
			message := fmt.Sprintf("server %s has %s here and %s in %s; %s merges the two, and then refuses to start",
				diag.Quote(entry.Name), label(own.Node), label(other.Node), other.File.Name, setup.Host.Name)
			p.add(own.Node, diag.Error, message).OnKey().Advise("rename one of them").
				SeeIn(other, "the other entry has this").offerOwnName(entry)
		}
	},
}
