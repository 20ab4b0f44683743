package check

import (
	"mcpconf/analysis/diag"
)

var conflictingEntries = &projectRule{
	ID:      "conflicting-entries",
	Summary: "Two files are valid alone, and the host merges their entries into one that it refuses.",
	Run: func(p *pass) {
		for setup, entry := range p.layered() {
			own := entry.Winner.Clash
			other := entry.Winner.Cause
			if own.File != nil && own.File.Location != p.Path {
				own, other = other, own
			}
			if own.File == nil || own.File.Location != p.Path || p.hasError(entry.Entry.Name) {
				continue
			}
			p.Claim(entry.Entry.Node)
			r := p.Error(own.Node, "server %s has %s here and %s in %s; %s merges the two, and then refuses to start",
				diag.Quote(entry.Name), diag.Label(own.Node), diag.Label(other.Node), other.File.Name, setup.Host.Name)
			r.OnKey().Advise("rename one of them")
			seeIn(r, other, "the other entry has this")
			offerOwnName(r, entry)
		}
	},
}
