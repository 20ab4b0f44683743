package paste

import (
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Origins tells which hosts an entry may have been copied from. It remembers the answer for each outline of an entry.
type Origins map[string][]*host.Host

// Of returns the hosts that keep their servers by name, and read all of an entry.
func (o Origins) Of(entry *syntax.Node) []*host.Host {
	key := outline(entry)
	origins, known := o[key]
	if known {
		return origins
	}
	for _, h := range host.All {
		if h.Layout.Shape == host.Map && fits(entry, h) {
			origins = append(origins, h)
		}
	}
	o[key] = origins
	return origins
}

// IsForeign reports whether an entry has something that the host of its file cannot read.
func IsForeign(entry *syntax.Node, h *host.Host) bool {
	return entry.Kind == syntax.Object && !fits(entry, h)
}

// outline sums up all that tells the hosts apart in an entry: its keys, the kinds of its values, its type and the forms of its variables.
func outline(entry *syntax.Node) string {
	var text strings.Builder
	for n := range entry.All() {
		if n.Parent == entry {
			text.WriteString("\n" + n.Key)
		}
		if n.Parent == entry || n.Kind != syntax.String {
			text.WriteByte(byte(n.Kind))
		}
		if n.Key == "type" || n.Key == "transport" {
			text.WriteString(n.Text)
		}
		for _, v := range model.Scan(n.Str()) {
			text.WriteString(" " + strconv.Itoa(int(v.Form)))
		}
	}
	return text.String()
}

// fits reports whether a host reads all of an entry: its transport, each of its keys and each of its variables.
func fits(entry *syntax.Node, h *host.Host) bool {
	s := codec.DecodeServer(entry, h)
	schema := codec.Variant(h, s.Variant)
	isUnknown := func(n *syntax.Node) bool { return schema.Property(n.Key) == nil }
	if s.Guessed || s.Transport == model.NoTransport || slices.ContainsFunc(entry.Children, isUnknown) {
		return false
	}
	for value := range s.Strings(model.Expandable) {
		if slices.ContainsFunc(value.Vars, func(v model.Var) bool { return v.Foreign && v.Form != model.Tilde }) {
			return false
		}
	}
	return len(schema.Check(entry, nil)) == 0
}
