package shape

import (
	"hash/maphash"
	"sync"

	"mcpconf/analysis/internal/syntax"
)

// memoLimit keeps a memo to about a megabyte.
const memoLimit = 1 << 15

// memo is a bounded set of fingerprints. A keystroke changes one server, and
// recognizing the others costs far less than validating them again.
type memo struct {
	mu   sync.Mutex
	seen map[uint64]struct{}
}

func (m *memo) has(fingerprint uint64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, ok := m.seen[fingerprint]
	return ok
}

func (m *memo) add(fingerprint uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.seen == nil || len(m.seen) >= memoLimit {
		m.seen = map[uint64]struct{}{}
	}
	m.seen[fingerprint] = struct{}{}
}

var seed = maphash.MakeSeed()

// fingerprint hashes all that validation sees of n, and not its key or position.
func (v view) fingerprint(n *syntax.Node) uint64 {
	if v.hides(n) {
		return 0
	}
	sum := mix(maphash.String(seed, n.Text), uint64(n.Kind))
	for _, child := range n.Children {
		if !child.Shadowed {
			sum = mix(mix(sum, maphash.String(seed, child.Key)), v.fingerprint(child))
		}
	}
	return sum
}

// mix must be a real hash: with sums and products, a key and its value could swap places unnoticed.
func mix(sum, value uint64) uint64 { return maphash.Comparable(seed, [2]uint64{sum, value}) }
