package codec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Spec is what a server means, in no host's spelling.
type Spec struct {
	Name string
	// From is the host that it was read as, and Node its entry. Both are nil in a spec that is made up.
	From *host.Host
	Node *syntax.Node

	Transport model.Transport
	// Fallback is set when the source leaves open which of HTTP and SSE the server speaks.
	Fallback bool
	// TransportByURL is set when the entry asks for HTTP first, and only the end of its URL says SSE.
	TransportByURL bool
	// Settings has at most one for a role. Names of variables and tokens are folded into Env and Headers.
	Settings []Setting
	// Losses are those that hold whatever the target is.
	Losses []Loss
	// Unread holds the keys that say something, and have no meaning outside their host.
	Unread []*syntax.Node
	// Private is set for a server of a file that is not shared.
	Private bool

	server *model.Server
}

// Setting is the value of one role.
type Setting struct {
	Role     model.Role
	Node     *syntax.Node
	On       bool
	Duration time.Duration
	// Ignored is set when the source's own host does not read the key.
	Ignored bool
	// Items holds a scalar, the items of a list or the members of a map.
	Items []Item
}

// Item is one string of a setting.
type Item struct {
	// Name is the key of a map's member.
	Name string
	// Option is the one that an argument follows.
	Option string
	Value  Template
	// Match says how the item of a tool filter is compared with a tool's name.
	Match host.Match
	// Node is where the item was read, and Role the one that its key has there.
	Node *syntax.Node
	Role model.Role
	// Delegates is set when the text holds a variable for the started program to expand.
	Delegates bool
}

// Setting returns the setting with that role, or nil.
func (s *Spec) Setting(role model.Role) *Setting {
	if i := slices.IndexFunc(s.Settings, func(setting Setting) bool { return setting.Role == role }); i >= 0 {
		return &s.Settings[i]
	}
	return nil
}

// Items returns the items of a role's setting, if it has any.
func (s *Spec) Items(role model.Role) []Item {
	if setting := s.Setting(role); setting != nil {
		return setting.Items
	}
	return nil
}

// Disabled reports whether the server is meant to be off.
func (s *Spec) Disabled() bool {
	setting := s.Setting(model.Enabled)
	return setting != nil && !setting.On
}

// Set gives the server a setting, in place of the one with its role. Copies of the spec stay as they are.
func (s *Spec) Set(setting Setting) {
	s.Unset(setting.Role)
	s.Settings = append(s.Settings, setting)
}

// Unset takes away the settings with some roles. Copies of the spec stay as they are.
func (s *Spec) Unset(role model.Role) {
	s.Settings = slices.DeleteFunc(slices.Clone(s.Settings), func(setting Setting) bool { return setting.Role.Has(role) })
}

// sandbox returns the key that confines the server, or nil.
func (s *Spec) sandbox() *syntax.Node {
	if s.From == nil || s.From.Sandbox == "" || !s.Node.Get(s.From.Sandbox).IsTrue() {
		return nil
	}
	return s.Node.Get(s.From.Sandbox)
}

func (s *Spec) add(role model.Role, node *syntax.Node, items ...Item) {
	if setting := s.Setting(role); setting != nil {
		setting.Items = append(setting.Items, items...)
		return
	}
	s.Settings = append(s.Settings, Setting{Role: role, Node: node, Items: items})
}

// LossKind says how a setting fails to arrive.
type LossKind string

// The kinds of loss.
const (
	Approximated LossKind = "approximated"
	Dropped      LossKind = "dropped"
	Manual       LossKind = "manual"
	Skipped      LossKind = "skipped"
)

// Loss is something that does not arrive as it left.
type Loss struct {
	Kind LossKind
	// Node is the setting in the source. It may be nil.
	Node    *syntax.Node
	Message string
	// Written is the text that stands in for what was lost. Once a target no longer holds it, the loss is made good.
	// Between line breaks, it has to be the whole of a value.
	Written string
	// Variable is one that the user now has to set.
	Variable string
}

// NewLoss words a loss, leaving out any secret that has found its way into a key or a name.
func NewLoss(kind LossKind, n *syntax.Node, format string, args ...any) Loss {
	return Loss{Kind: kind, Node: n, Message: secret.Redact(fmt.Sprintf(format, args...))}
}

// label names a place in the entry by its keys, and never by its value.
func (s *Spec) label(n *syntax.Node) string {
	var keys []string
	for ; n != nil && n != s.Node; n = n.Parent {
		if n.IsMember() {
			keys = append(keys, n.Key)
		}
	}
	if len(keys) == 0 {
		return "the entry"
	}
	slices.Reverse(keys)
	return diag.Quote(strings.Join(keys, "."))
}

func (s *Spec) sourceName() string {
	if s.From == nil || s.From == host.Generic {
		return "the source"
	}
	return s.From.Name
}

// Line parses the command and its arguments.
func (s *Spec) Line() model.Line {
	command := s.Items(model.Command)
	if len(command) == 0 {
		return nil
	}
	args := make([]model.Value, len(s.Items(model.Args)))
	for i, item := range s.Items(model.Args) {
		args[i] = model.Value{Text: item.Value.String(), Node: item.Node}
	}
	return model.ParseLine(&model.Value{Text: command[0].Value.String(), Node: command[0].Node}, args)
}
