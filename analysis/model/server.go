// Package model describes a server in terms that every host shares, while
// keeping the place in the file that each setting came from.
package model

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpconf/analysis/syntax"
)

// Transport is how a host talks to a server.
type Transport string

// The transports.
const (
	NoTransport Transport = "" // a switch for a server defined elsewhere, or an entry with nothing to run
	Stdio       Transport = "stdio"
	HTTP        Transport = "http"
	SSE         Transport = "sse"
	WebSocket   Transport = "websocket"
	GRPC        Transport = "grpc"
)

// Remote reports whether the server is reached by URL.
func (t Transport) Remote() bool { return t != NoTransport && t != Stdio }

// Server is one entry of a config.
type Server struct {
	Name     string
	NameSpan syntax.Span
	Node     *syntax.Node

	Transport Transport
	// Fallback is set when the host tries SSE after HTTP fails.
	Fallback bool
	// Variant names the definition in the host's schema that the entry is read by.
	Variant string
	// Guessed is set when the host finds no transport that fits the entry. Transport is then what was evidently meant.
	Guessed bool
	// Excluded is set when a setting outside the entry switches the server off.
	Excluded bool
	// HasFile reports whether a path exists in the server's project. It may be nil.
	HasFile func(name string) bool

	// ReadFields is called when the fields are first needed: after a keystroke, most servers' never are.
	ReadFields func(*Server) []Field
	once       sync.Once
	fields     []Field
}

// Fields returns the settings that the host reads.
func (s *Server) Fields() []Field {
	if s.ReadFields != nil {
		s.once.Do(func() { s.fields = s.ReadFields(s) })
	}
	return s.fields
}

// WithFields returns a server that has only those fields.
func WithFields(fields []Field) *Server { return &Server{fields: fields} }

// Field is one setting of a server.
type Field struct {
	Role Role
	// Invalid is set when the value has a type that says nothing of use; only Node is then filled in.
	Invalid bool
	// On is the meaning of a switch.
	On   bool
	Node *syntax.Node
	// Duration is the length of a timeout, and Unit what the file counts it in.
	Duration, Unit time.Duration
	// Values holds a scalar, the items of a list or the members of a map.
	Values []Value
}

// Value is one scalar of a field.
type Value struct {
	Role Role
	// Name is the key of a map's member.
	Name string
	// Option is the one that an argument follows, and so may be the value of.
	Option string
	Text   string
	Node   *syntax.Node
	// Vars are those in Text, and NameVars those in Name that the host expands.
	Vars, NameVars []Var
	// InScript is set on a word of a script. Span is its place in the text of Node, and is empty if quotes break it up.
	InScript bool
	Span     syntax.Span
}

// Field returns the field with that role, or nil.
func (s *Server) Field(role Role) *Field {
	fields := s.Fields()
	for i := range fields {
		if fields[i].Role == role {
			return &fields[i]
		}
	}
	return nil
}

// Values returns the values of a role's field, if it has any.
func (s *Server) Values(role Role) []Value {
	if field := s.Field(role); field != nil {
		return field.Values
	}
	return nil
}

// Value returns the first value of a role's field, or nil.
func (s *Server) Value(role Role) *Value {
	if values := s.Values(role); len(values) > 0 {
		return &values[0]
	}
	return nil
}

// Text returns the text of a role's first value, or "".
func (s *Server) Text(role Role) string {
	if value := s.Value(role); value != nil {
		return value.Text
	}
	return ""
}

// Named returns the member of a map with that name, or nil.
func (s *Server) Named(role Role, name string) *Value {
	field := s.Field(role)
	if field == nil {
		return nil
	}
	member := field.Node.Get(name)
	if member == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(field.Values, member, func(v Value, n *syntax.Node) int { return v.Node.KeySpan.Start - n.KeySpan.Start })
	if !found {
		return nil
	}
	return &field.Values[i]
}

// Strings yields every string value of those roles.
func (s *Server) Strings(roles Role) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, field := range s.Fields() {
			if !roles.Has(field.Role) {
				continue
			}
			for i := range field.Values {
				if value := &field.Values[i]; value.Node.Kind == syntax.String && !yield(value) {
					return
				}
			}
		}
	}
}

// URLEndsIn reports whether the path of the server's URL has that last element, such as "/sse".
func (s *Server) URLEndsIn(element string) bool {
	address, _, _ := strings.Cut(s.Text(URL), "?")
	return strings.HasSuffix(strings.TrimSuffix(address, "/"), element)
}

// Disabled reports whether the file switches the server off in a way that its host obeys.
func (s *Server) Disabled() bool {
	field := s.Field(Enabled)
	switchedOff := field != nil && !field.Invalid && !field.On
	return s.Excluded || switchedOff
}

// Dynamic reports whether the value holds a variable other than a leading "~", whoever expands it.
func (v *Value) Dynamic() bool {
	return slices.ContainsFunc(v.Vars, func(variable Var) bool { return variable.Form != Tilde })
}

// Whole returns the variable that is the whole of the value, or nil.
func (v *Value) Whole() *Var {
	if len(v.Vars) == 1 && v.Vars[0].Start == 0 && v.Vars[0].End == len(v.Text) {
		return &v.Vars[0]
	}
	return nil
}

// TransportNamed returns the transport that any host's spelling of a type stands for.
func TransportNamed(spelling string) Transport {
	switch separators.Replace(strings.ToLower(spelling)) {
	case "stdio", "local", "command", "stdin":
		return Stdio
	case "http", "https", "streamablehttp", "streamable", "httpstream", "remote", "url":
		return HTTP
	case "sse":
		return SSE
	case "ws", "wss", "websocket":
		return WebSocket
	case "grpc":
		return GRPC
	}
	return NoTransport
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")
