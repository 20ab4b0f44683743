package shape

import (
	"net/url"
	"strconv"
	"strings"

	"mcpconf/analysis/internal/syntax"
)

// view is a tree as the validator gets to see it.
type view struct{ skip func(*syntax.Node) bool }

// hides reports whether n is only known to be present.
func (v view) hides(n *syntax.Node) bool {
	return n.Kind == syntax.Missing || n.Kind == syntax.Placeholder || v.skip != nil && v.skip(n)
}

// value converts n. What is hidden becomes null, and so does a date, which no
// schema for a TOML file allows.
func (v view) value(n *syntax.Node) any {
	if v.hides(n) {
		return nil
	}
	switch n.Kind {
	case syntax.Object:
		object := make(map[string]any, len(n.Children))
		for member := range n.Members() {
			object[visibleKey(member.Key)] = v.value(member)
		}
		return object
	case syntax.Array:
		list := make([]any, 0, len(n.Children))
		for _, item := range n.Children {
			list = append(list, v.value(item))
		}
		return list
	case syntax.String:
		return n.Text
	case syntax.Number:
		return n.Float() // finite, or the validator would panic
	case syntax.Bool:
		return n.IsTrue()
	}
	return nil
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
