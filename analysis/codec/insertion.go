package codec

import (
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// Insertion says where new entries, each under its name, go in the file with that root. It returns the node that gets them,
// and the members to add there: the entries, inside any keys that the file still lacks. With no entries, that is those keys alone.
// The root and the parent of a blank file are nil. If the parent is a list, the members' values are its new items.
func (c Config) Insertion(root *syntax.Node, h *host.Host, entries ...syntax.Member) (parent *syntax.Node, members syntax.Members) {
	// Claude Code also reads servers in the root, but a file that has none there yet gets the root key.
	isUnusedRoot := c.Container == root && len(c.Servers) == 0
	layout := h.Layout
	if layout.Shape != host.Single && c.Container != nil && !isUnusedRoot {
		return c.Container, entries
	}
	isBlank := root == nil || len(root.Children) == 0
	if isBlank && layout.SchemaURL != "" {
		members = syntax.Members{{Key: "$schema", Value: layout.SchemaURL}}
	}
	if layout.Shape == host.Single {
		for _, entry := range entries {
			members = append(members, entry.Value.(syntax.Members)...)
		}
		return root, members
	}

	var container any = append(syntax.Members{}, entries...)
	if layout.Shape == host.List {
		items := []any{}
		for _, entry := range entries {
			items = append(items, entry.Value)
		}
		container = items
	}
	if c.Top != nil {
		return c.Top, Put(members, []string{layout.Key}, container)
	}
	return root, Put(members, layout.Path(layout.Key), container)
}

// NewFile returns the members of a file that holds only these entries.
func NewFile(h *host.Host, entries ...syntax.Member) syntax.Members {
	_, members := Config{}.Insertion(nil, h, entries...)
	return members
}
