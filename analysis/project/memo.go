package project

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// Remember returns what compute gave the first time that the project was asked for key.
// As with a context, each caller has its own type of key.
func Remember[V any](p *Project, key any, compute func() V) V {
	return p.results.get(key, func() any { return compute() }).(V)
}

// RememberLatest is Remember for a value that holds only as long as its stamp stays the same.
func RememberLatest[V any](p *Project, key, stamp any, compute func() V) V {
	type stamped struct {
		stamp any
		value V
	}
	slot := Remember(p, key, func() *atomic.Pointer[stamped] { return new(atomic.Pointer[stamped]) })
	latest := slot.Load()
	if latest == nil || latest.stamp != stamp {
		latest = &stamped{stamp, compute()}
		slot.Store(latest)
	}
	return latest.value
}

// lasting is the view that remembers what follows from paths alone.
func (p *Project) lasting() *Project { return cmp.Or(p.Lasting, p) }

// memo computes each value once, however many goroutines ask for it.
type memo[K comparable, V any] struct {
	lock    sync.Mutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct {
	once  sync.Once
	value V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.lock.Lock()
	entry := m.entries[key]
	if entry == nil {
		if m.entries == nil {
			m.entries = map[K]*memoEntry[V]{}
		}
		entry = new(memoEntry[V])
		m.entries[key] = entry
	}
	m.lock.Unlock()
	entry.once.Do(func() { entry.value = compute() })
	return entry.value
}
