package shape

import (
	"net/url"
	"strconv"
	"strings"

	"mcpconf/analysis/internal/syntax"
)

// view is a tree as the validator gets to see it.
type view struct {
	skip func(*syntax.Node) bool
	// budget is how many more values are shown. It is nil when all are.
	budget *int
}

// shows takes one value from the budget.
func (v view) shows() bool {
	if v.budget != nil {
		*v.budget--
	}
	return v.budget == nil || *v.budget >= 0
}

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
		object := make(map[string]any, min(len(n.Children), firstValues))
		for member := range n.Members() {
			if !v.shows() {
				break
			}
			object[visibleKey(member.Key)] = v.value(member)
		}
		return object
	case syntax.Array:
		list := make([]any, 0, min(len(n.Children), firstValues))
		for _, item := range n.Children {
			if !v.shows() {
				break
			}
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

// visibleKey renames the empty key, which the validator leaves out of its
// locations. Keys that could collide with the new name move along too.
func visibleKey(key string) string {
	if strings.Trim(key, "\x00") == "" {
		return key + "\x00"
	}
	return key
}

// locator finds nodes by the validator's locations. It indexes the objects on
// the way, so that many faults in one object take linear time.
type locator struct {
	root    *syntax.Node
	members map[*syntax.Node]map[string]*syntax.Node
}

func (l locator) find(location string) *syntax.Node {
	n := l.root
	for _, step := range steps(location) {
		if n.Is(syntax.Array) {
			index, _ := strconv.Atoi(step)
			n = n.Children[index]
		} else {
			n = l.membersOf(n)[step]
		}
	}
	return n
}

func (l locator) membersOf(object *syntax.Node) map[string]*syntax.Node {
	members, ok := l.members[object]
	if !ok {
		members = make(map[string]*syntax.Node, len(object.Children))
		for member := range object.Members() {
			members[visibleKey(member.Key)] = member
		}
		l.members[object] = members
	}
	return members
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// steps splits a location, which is a JSON pointer escaped once more as a URL.
func steps(location string) []string {
	all := strings.Split(location, "/")[1:]
	for i, step := range all {
		step, _ = url.PathUnescape(step) // the validator escaped it
		all[i] = pointerUnescaper.Replace(step)
	}
	return all
}
