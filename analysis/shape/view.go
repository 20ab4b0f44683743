package shape

import (
	"net/url"
	"strconv"
	"strings"

	"mcpconf/analysis/syntax"
)

// view is a tree as the validator gets to see it.
type view struct {
	skip   func(*syntax.Node) bool
	faults []Fault // starts with those among the values that the validator is spared
}

// The validator takes microseconds for a value, so in a long list or map it is spared those that only have to be strings.
const longCollection = 100

// hides reports whether n is only known to be present.
func (v *view) hides(n *syntax.Node) bool {
	if n.Kind == syntax.Missing || n.Kind == syntax.Placeholder {
		return true
	}
	return v.skip != nil && v.skip(n)
}

// value converts n. What is hidden becomes null, and so does a date, which no
// schema for a TOML file allows.
func (v *view) value(n *syntax.Node, schema *Schema) any {
	if v.hides(n) {
		return nil
	}
	switch n.Kind {
	case syntax.Object:
		object := make(map[string]any, min(len(n.Children), longCollection))
		for member := range n.Members() {
			inner := schema.Child(member)
			if isUnknown := inner == nil && member.Index() >= longCollection; !isUnknown && !v.spares(member, inner) {
				object[visibleKey(member.Key)] = v.value(member, inner)
			}
		}
		return object
	case syntax.Array:
		list := make([]any, 0, min(len(n.Children), longCollection))
		for _, item := range n.Children {
			if inner := schema.Child(item); !v.spares(item, inner) {
				list = append(list, v.value(item, inner))
			}
		}
		return list
	case syntax.String, syntax.Number, syntax.Bool:
		return n.Any() // a number is finite, or the validator would panic
	}
	return nil
}

// spares judges a value far down a list or map by its type, if that is all there is to judge.
func (v *view) spares(n *syntax.Node, schema *Schema) bool {
	if n.Index() < longCollection || schema == nil || !schema.body.isAnyString {
		return false
	}
	if n.Kind != syntax.String && !v.hides(n) {
		v.faults = append(v.faults, Fault{Kind: WrongType, Node: n, Schema: schema, Expect: schema.TypeWords()})
	}
	return true
}

// keyMark goes before the empty key, which the validator leaves out of its locations, and before any key that starts with it.
const keyMark = "\x00"

func visibleKey(key string) string {
	if key == "" || strings.HasPrefix(key, keyMark) {
		return keyMark + key
	}
	return key
}

// nodeAt follows one of the validator's locations down from n.
func nodeAt(n *syntax.Node, location string) *syntax.Node {
	for _, step := range steps(location) {
		if n.Is(syntax.Array) {
			index, _ := strconv.Atoi(step)
			n = n.Children[index]
		} else {
			n = n.Get(strings.TrimPrefix(step, keyMark))
		}
	}
	return n
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// steps splits a location, which is a JSON pointer escaped once more as a URL.
func steps(location string) []string {
	all := strings.Split(location, "/")[1:]
	for i, step := range all {
		if strings.ContainsAny(step, "%~") {
			step, _ = url.PathUnescape(step) // the validator escaped it
			all[i] = pointerUnescaper.Replace(step)
		}
	}
	return all
}
