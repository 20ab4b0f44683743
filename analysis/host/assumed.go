package host

import "sync"

// Assumed returns the newest of a host's Versions under the host's own name, for someone who has chosen none.
func (h *Host) Assumed() *Host { return assumed()[h] }

var assumed = sync.OnceValue(func() map[*Host]*Host {
	newest := map[*Host]*Host{}
	for _, h := range All {
		if len(h.Versions) > 0 {
			newest[h] = dialect(*h.Versions[len(h.Versions)-1], func(version *Host) { version.Name = h.Name })
		}
	}
	return newest
})
