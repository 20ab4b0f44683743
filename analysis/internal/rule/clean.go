package rule

import (
	"hash/maphash"
	"strings"
	"sync"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
)

// A keystroke changes one entry, and most others have no finding. Remembering those spares each of them all the rules.
var cleanEntries struct {
	sync.Mutex
	seen map[fingerprint]struct{}
}

// mostCleanEntries keeps the memory to about a megabyte.
const mostCleanEntries = 1 << 14

// A fingerprint holds all that the rules for one server may depend on, other than through a finding.
type fingerprint struct {
	host *host.Host
	// rules counts those that are on.
	rules        int
	user         bool
	text, parent uint64
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint fails for an entry whose verdict depends on more: the machine, the file's inputs, or text elsewhere in a TOML file.
func (p *Pass) fingerprint(s *model.Server, rules int) (fingerprint, bool) {
	if p.options.Local || p.Tree.TOML || s.Node.Parent == nil || s.Node.Broken || s.Guessed || s.Transport == model.NoTransport {
		return fingerprint{}, false
	}
	extent := p.Tree.Extent(s.Node)
	text := p.Tree.Text[extent.Start:extent.End]
	if p.Host.Vars.Expands(model.Prompt, model.AnyRole) && (strings.Contains(text, "input") || strings.Contains(text, `\u`)) {
		return fingerprint{}, false
	}
	return fingerprint{p.Host, rules, p.User, maphash.String(fingerprintSeed, text), maphash.String(fingerprintSeed, s.Node.Parent.Key)}, true
}

func isKnownClean(entry fingerprint) bool {
	cleanEntries.Lock()
	defer cleanEntries.Unlock()
	_, ok := cleanEntries.seen[entry]
	return ok
}

func rememberClean(entry fingerprint) {
	cleanEntries.Lock()
	defer cleanEntries.Unlock()
	if cleanEntries.seen == nil || len(cleanEntries.seen) >= mostCleanEntries {
		cleanEntries.seen = map[fingerprint]struct{}{}
	}
	cleanEntries.seen[entry] = struct{}{}
}
