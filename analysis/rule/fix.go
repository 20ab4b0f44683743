package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
	"slices"
	"strings"
)

// Safety says whether a fix is certainly what was meant, and loses nothing.
type Safety bool

// The two kinds of fix.
const (
	Safe   Safety = true
	Unsafe Safety = false
)

// Fix offers a repair. One that the editor cannot make, or that would cost a comment, is not offered.
func (r *Report) Fix(safety Safety, title string, edit func(e *syntax.Editor)) *Report {
	return r.FixLine(safety, title, func(e *lineEditor) { edit(e.Editor) })
}

// Edits offers a repair that is already worked out.
func (r *Report) Edits(safety Safety, title string, edits ...syntax.Edit) *Report {
	if len(edits) == 0 || r.isDropped() {
		return r
	}
	if keepsOff(r.finding, r.pass.entry.server) {
		safety = Unsafe
	}
	r.finding.Fixes = append(r.finding.Fixes, diag.Fix{Title: title, Safe: bool(safety), Edits: edits})
	return r
}

// keepsOff reports whether a mistake may be all that keeps the host from starting a server that is meant to be off.
func keepsOff(f *diag.Finding, s *model.Server) bool {
	if s == nil || !f.Effect.Fatal() || s.Disabled() || !codec.IsMeantOff(s) {
		return false
	}
	return f.Node == nil || !slices.Contains([]string{"enabled", "disabled"}, f.Node.Key)
}

// ChangeTo offers another string for the node at fault, under a title that repeats it.
func (r *Report) ChangeTo(safety Safety, text string) *Report {
	return r.Set(safety, "Change to "+diag.Quote(text), text)
}

// Set offers another value for the node at fault.
func (r *Report) Set(safety Safety, title string, value any) *Report {
	return r.Fix(safety, title, func(e *syntax.Editor) { e.Set(r.finding.Node, value) })
}

// Replace offers other text for the part of a string that the finding is on. See [Report.Within].
func (r *Report) Replace(safety Safety, title, text string) *Report {
	if r.isDropped() {
		return r
	}
	if escaped, ok := r.pass.Tree.Escape(r.finding.Node, text); ok {
		r.Edits(safety, title, syntax.Edit{Span: r.finding.Span, Text: escaped})
	}
	return r
}

// Remove offers to take the node at fault out of the file.
func (r *Report) Remove(safety Safety) *Report {
	n := r.finding.Node
	return r.Fix(safety, "Remove "+diag.Label(n), func(e *syntax.Editor) { e.Remove(n) })
}

// Rename offers another key for the node at fault.
func (r *Report) Rename(safety Safety, key string) *Report {
	return r.Fix(safety, "Rename to "+diag.Quote(key), func(e *syntax.Editor) { e.Rename(r.finding.Node, key) })
}

// LosesComment reports whether the edits remove a comment that they do not write again.
func LosesComment(tree *syntax.Document, edits []syntax.Edit) bool {
	for _, edit := range edits {
		first, _ := slices.BinarySearchFunc(tree.Comments, edit.Span.Start, func(c syntax.Span, at int) int { return c.Start - at })
		for _, comment := range tree.Comments[first:] {
			if comment.End > edit.Span.End {
				break
			}
			line, _, _ := strings.Cut(tree.Text[comment.Start:comment.End], "\n")
			if !slices.ContainsFunc(edits, func(e syntax.Edit) bool { return strings.Contains(e.Text, strings.TrimSpace(line)) }) {
				return true
			}
		}
	}
	return false
}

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

// RemoveFromMap removes a member, and leaves no empty map behind.
func RemoveFromMap(e *syntax.Editor, member *syntax.Node) {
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
