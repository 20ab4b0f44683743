package host

import (
	"time"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Pick is one way in which the host chooses a transport.
type Pick struct {
	// Type is the value that the type key must have: Any, Absent or a spelling.
	Type string
	// Has is a key that must be there.
	Has      string
	Is       model.Transport
	Fallback bool
	// Variant names the schema's definition, when that is not "stdio" or "remote".
	Variant string
	// Writes is set on the pick by which a new entry with this transport is written.
	Writes bool
}

// Values of Pick.Type that are no spelling.
const (
	Any    = ""
	Absent = "\x00"
)

// FitsType reports whether an entry's type, which may be nil, is the one that the pick asks for.
func (p Pick) FitsType(typed *syntax.Node) bool {
	if p.Type == Absent {
		return typed == nil
	}
	return p.Type == Any || typed.Str() == p.Type
}

// Typed reports whether the pick asks for one spelling of the type.
func (p Pick) Typed() bool { return p.Type != Any && p.Type != Absent }

// IsSwitch reports whether the pick is for an entry that only changes a server defined elsewhere.
func (p Pick) IsSwitch() bool { return p.Is == model.NoTransport && p.Has != "" }

// Key binds a key of an entry to its meaning. Of several keys for one role, the
// first that is present is read, and the first that is not ReadOnly is written.
type Key struct {
	// Path is the key, with dots for one in a nested object.
	Path string
	Role model.Role
	// Unit is what a timeout counts in.
	Unit time.Duration
	// Negated is set on a switch that says "disabled".
	Negated bool
	// On and Off spell a switch that is no boolean.
	On, Off string
	// Joined is set on a command that holds its arguments, and on scopes kept in one string.
	Joined   bool
	ReadOnly bool
	// Always is set on a list that is written even when it is empty.
	Always bool
	// Undocumented is set on a key that is written, with a warning that it may do nothing.
	Undocumented bool
	// Doubt says why a tool filter may not take effect.
	Doubt string
	// Needs is a role without which the key is not written.
	Needs model.Role
}

// Key returns the key that a role is written under.
func (h *Host) Key(role model.Role) (Key, bool) {
	for _, key := range h.Keys {
		if key.Role == role && !key.ReadOnly {
			return key, true
		}
	}
	return Key{}, false
}

// Writer returns the pick by which a transport is written. A transport that the host reaches by falling back counts.
func (h *Host) Writer(transport model.Transport) (Pick, bool) {
	for _, pick := range h.Picks {
		if pick.Writes && pick.Is == transport {
			return pick, true
		}
	}
	for _, pick := range h.Picks {
		if pick.Writes && pick.Fallback && transport == model.SSE {
			return pick, true
		}
	}
	return Pick{}, false
}
