package rule

import (
	"hash/maphash"
	"sync"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// A keystroke changes one entry, and most others have no finding. Remembering those spares each of them all the rules.
var knownClean struct {
	sync.Mutex
	entries map[cleanKey]bool
}

// mostCleanEntries keeps the memory to about a megabyte more than the file in hand needs.
const mostCleanEntries = 1 << 14

// cleanKey holds all that the rules can see of a file from one entry, other than the entries beside it.
type cleanKey struct {
	host           *host.Host
	context, entry uint64
}

var cleanSeed = maphash.MakeSeed()

// cleanEntries checks the entries of one file. Its context is zero when none may be remembered.
type cleanEntries struct {
	*Pass
	context uint64
}

func (p *Pass) cleanEntries() cleanEntries {
	// A TOML entry may be spread over the file.
	if p.options.Local || p.Tree.TOML || p.Container == nil || len(p.claimed) > 0 {
		return cleanEntries{p, 0}
	}
	var settings string
	if p.settings.Tree != nil {
		settings = p.settings.Tree.Text
	}
	text := p.Tree.Text
	servers := p.Container.Span
	context := [...]any{p.File.Path, p.User, p.IsSyncSource(), settings, text[:servers.Start], text[servers.End:]}
	return cleanEntries{p, maphash.Comparable(cleanSeed, context)}
}

// check runs the rules on an entry unless it is known to be clean. One whose rules asked about another file is not remembered.
func (c cleanEntries) check(s *model.Server, rules func()) {
	// What is no server, such as an "env" after a closing brace too many, may belong to the entry before it.
	if c.context == 0 || s.Node.Parent == nil || s.Node.Broken || s.Guessed || s.Transport == model.NoTransport {
		rules()
		return
	}
	extent := c.Tree.Extent(s.Node)
	key := cleanKey{c.Host, c.context, maphash.Comparable(cleanSeed, [...]string{s.Node.Parent.Key, c.Tree.Text[extent.Start:extent.End]})}
	knownClean.Lock()
	known := knownClean.entries[key]
	knownClean.Unlock()
	if known {
		return
	}
	raised := c.raised
	lookups := c.Files.Lookups()
	rules()
	if c.raised != raised || c.Files.Lookups() != lookups || c.omitted != "" {
		return
	}
	knownClean.Lock()
	defer knownClean.Unlock()
	if knownClean.entries == nil || len(knownClean.entries) >= mostCleanEntries+len(c.Servers) {
		knownClean.entries = map[cleanKey]bool{}
	}
	knownClean.entries[key] = true
}
