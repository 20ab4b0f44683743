package rule

import (
	"slices"

	"mcpconf/analysis/syntax"
)

// put adds a value at a path of keys, making the objects on the way.
func put(e *syntax.Editor, object *syntax.Node, keys []string, value any) {
	for len(keys) > 1 && object.Get(keys[0]).Is(syntax.Object) {
		object, keys = object.Get(keys[0]), keys[1:]
	}
	for _, key := range slices.Backward(keys[1:]) {
		value = syntax.Members{{Key: key, Value: value}}
	}
	e.Add(object, keys[0], value)
}

func setKey(e *syntax.Editor, object *syntax.Node, key string, value any) {
	if n := object.Get(key); n != nil {
		e.Set(n, value)
	} else {
		e.Add(object, key, value)
	}
}

func insertAt[T any](e *syntax.Editor, list *syntax.Node, index int, items []T) {
	for _, item := range items {
		e.Insert(list, index, "", item)
	}
}

// moveChildren replaces an object or a list by copies of its contents in another.
func moveChildren(e *syntax.Editor, from, into *syntax.Node) {
	for _, child := range from.Children {
		if !child.Shadowed {
			e.Add(into, child.Key, child)
		}
	}
	e.Remove(from)
}

// moveContents puts the members of an object in the place of a wrapper.
func moveContents(e *syntax.Editor, object, wrapper *syntax.Node) {
	for member := range object.Members() {
		e.Add(wrapper.Parent, member.Key, member)
	}
	e.Remove(wrapper)
}

// canUnwrap reports whether [moveContents] would repeat no key.
func canUnwrap(object, wrapper *syntax.Node) bool {
	return !slices.ContainsFunc(object.Children, func(n *syntax.Node) bool { return n.Key != wrapper.Key && wrapper.Parent.Get(n.Key) != nil })
}

// removeFromMap leaves no empty map behind.
func removeFromMap(e *syntax.Editor, member *syntax.Node) {
	if len(member.Parent.Children) == 1 {
		member = member.Parent
	}
	e.Remove(member)
}

// setCommand writes the first word as the command, and the rest before its arguments.
func setCommand(e *syntax.Editor, command *syntax.Node, words []any) {
	e.Set(command, words[0])
	if args := command.Parent.Get("args"); args != nil {
		insertAt(e, args, 0, words[1:])
	} else if len(words) > 1 {
		e.Insert(command.Parent, command.Index()+1, "args", words[1:])
	}
}

func splitItem(e *syntax.Editor, item *syntax.Node, words []string) {
	e.Set(item, words[0])
	insertAt(e, item.Parent, item.Index()+1, words[1:])
}

func anys[T any](list []T) []any {
	values := make([]any, len(list))
	for i, item := range list {
		values[i] = item
	}
	return values
}
