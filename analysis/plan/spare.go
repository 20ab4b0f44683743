package plan

import (
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// nameServers returns the target's names for some servers. One that must be respelt passes over the names of other servers there.
func (m *merger) nameServers(specs []codec.Spec) []string {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return codec.NameServersBeside(names, m.dialect, func(i int, name string) bool {
		f := m.fileOf[name]
		if f == nil || !m.keeps(HostsKeepWorking) {
			return false
		}
		own := codec.Meaning(f.before.servers[name], m.dialect)
		return !sameServer(specs[i], own) && !m.record[specs[i].Name].Identifies(own)
	})
}

// entry returns what the config has for the server. It has no node if that is nothing.
func (h holder) entry() codec.Spec {
	if steps := h.stepsForServer(); len(steps) > 0 {
		return codec.Meaning(steps[0].have, h.dialect)
	}
	return codec.Spec{}
}

// leave takes the configs that are to stay as they are out of the holdings.
func (found *holdings) leave(stays func(holder) bool) {
	if !found.keeps(HostsKeepWorking) {
		return
	}
	var others []holder
	for _, h := range found.holders {
		if stays(h) {
			found.leftOut = append(found.leftOut, found.destination(h.request, h.root))
		} else {
			others = append(others, h)
		}
	}
	found.holders = others
}

// leaveExceptions leaves the different server of that name which "sync.except" keeps for a host.
func (found *holdings) leaveExceptions() {
	if found.scope.synced == nil {
		return
	}
	inSource := found.holders[0].entry()
	found.leave(func(h holder) bool {
		if inSource.Node == nil || !slices.Contains(h.except, found.server) {
			return false
		}
		own := h.entry()
		return own.Node != nil && !sameServer(own, inSource)
	})
}

// leaveAdjustments leaves each entry that has nothing to run, unless the server that it adjusts is among the holdings.
// It returns a refusal if those are all that there is.
func (found *holdings) leaveAdjustments() (refusal string) {
	defines := map[*host.Host]bool{}
	for _, h := range found.holders {
		defines[h.host] = defines[h.host] || h.entry().Node != nil && !h.onlyAdjusts()
	}
	found.leave(func(h holder) bool { return h.onlyAdjusts() && !defines[h.host] })
	if slices.ContainsFunc(found.holders, func(h holder) bool { return h.entry().Node != nil }) {
		return ""
	}
	const message = "the entry of %s has nothing to run, and only adjusts a server of another file; change the server there, or edit the entry by hand"
	return fmt.Sprintf(message, diag.Quote(found.server))
}

// onlyAdjusts tells such an entry from one that has lost its command by mistake.
func (h holder) onlyAdjusts() bool {
	return slices.ContainsFunc(h.stepsForServer(), func(s *step) bool {
		mayBePartial := !s.have.Guessed || host.LayersOf(h.host).Merge != host.Whole
		return s.have.Transport == model.NoTransport && mayBePartial
	})
}
