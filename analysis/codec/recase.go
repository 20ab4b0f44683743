package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// Recase returns a tree whose keys are spelt as in the schema, for a host to which their case is all the same.
func Recase(tree *syntax.Document, h *host.Host) *syntax.Document {
	if !h.Syntax.AnyCase || len(tree.Problems) > 0 || len(miscased(tree.Root, h)) == 0 {
		return tree
	}
	own := syntax.ParseJSON(tree.Text) // other readers share the first
	for member, key := range miscased(own.Root, h) {
		member.SetKey(key)
	}
	return own
}

// miscased returns the members whose keys differ from the schema's only in case, each with the schema's.
func miscased(root *syntax.Node, h *host.Host) map[*syntax.Node]string {
	found := map[*syntax.Node]string{}
	look := func(object *syntax.Node, keys []string) {
		for member := range object.Members() {
			i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, member.Key) })
			if i >= 0 && object.Get(keys[i]) == nil {
				found[member] = keys[i]
			}
		}
	}
	look(root, []string{h.Layout.Key})
	entryKeys := slices.Concat(Variant(h, "stdio").Keys(), Variant(h, "remote").Keys())
	for member := range root.Members() {
		if strings.EqualFold(member.Key, h.Layout.Key) {
			for entry := range member.Members() {
				look(entry, entryKeys)
			}
		}
	}
	return found
}
