package syntax

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
)

// Edit replaces a span with text.
type Edit struct {
	Span Span
	Text string
}

func byPosition(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
}

// Apply returns text with the edits made. An edit that overlaps an earlier one is left out.
func Apply(text string, edits []Edit) string {
	var b strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byPosition) {
		if edit.Span.Start >= done {
			b.WriteString(text[done:edit.Span.Start])
			b.WriteString(edit.Text)
			done = edit.Span.End
		}
	}
	b.WriteString(text[done:])
	return b.String()
}

// Growth is how much longer an edit makes a text.
func (e Edit) Growth() int { return len(e.Text) - (e.Span.End - e.Span.Start) }

// Compose returns the edits to a text that do what first does, and then second to the result of that. Both are in order.
func Compose(text string, first, second []Edit) (edits []Edit) {
	between := Apply(text, first)
	shift := 0 // from text to between, after the edits of first so far
	for len(first)+len(second) > 0 {
		start := len(between)
		if len(first) > 0 {
			start = first[0].Span.Start + shift
		}
		if len(second) > 0 {
			start = min(start, second[0].Span.Start)
		}
		// Edits that touch in between become one.
		from, end := start-shift, start
		var inner []Edit
		for more := true; more; {
			switch {
			case len(first) > 0 && first[0].Span.Start+shift <= end:
				shift += first[0].Growth()
				end = max(end, first[0].Span.End+shift)
				first = first[1:]
			case len(second) > 0 && second[0].Span.Start <= end:
				edit := second[0]
				inner = append(inner, Edit{Span: Span{Start: edit.Span.Start - start, End: edit.Span.End - start}, Text: edit.Text})
				end = max(end, edit.Span.End)
				second = second[1:]
			default:
				more = false
			}
		}
		edits = append(edits, Edit{Span: Span{Start: from, End: end - shift}, Text: Apply(between[start:end], inner)})
	}
	return edits
}

// join sorts edits and makes one of those that touch.
func join(edits []Edit) ([]Edit, error) {
	slices.SortStableFunc(edits, byPosition)
	var joined []Edit
	for i := 0; i < len(edits); {
		span := Span{edits[i].Span.Start, edits[i].Span.Start}
		var text strings.Builder
		for ; i < len(edits) && edits[i].Span.Start <= span.End; i++ {
			if edits[i].Span.Start < span.End {
				return nil, errors.New("two changes overlap")
			}
			span.End = edits[i].Span.End
			text.WriteString(edits[i].Text)
		}
		joined = append(joined, Edit{span, text.String()})
	}
	return joined, nil
}

var errBroken = errors.New("a syntax error is in the way")

// Editor collects changes to a document and turns them into edits together.
// Nodes and indexes are those of the document as it was parsed. Changes inside
// a removed value are dropped; changes inside a replaced one are an error.
type Editor struct {
	doc     *Document
	changes map[*Node]*change
	order   []*Node
	splices []Edit
	err     error
}

// change is all that happens to one node.
type change struct {
	removed, renamed, replaced bool
	key                        string
	value                      any
	added                      []addition
	removedChildren            []*Node
}

type addition struct {
	Member
	index int
}

// Edit starts a batch of changes.
func (d *Document) Edit() *Editor { return &Editor{doc: d} }

func (e *Editor) fail(err error) { e.err = cmp.Or(e.err, err) }

func (e *Editor) change(n *Node) *change {
	c := e.changes[n]
	if c == nil {
		if e.changes == nil {
			e.changes = map[*Node]*change{}
		}
		c = &change{}
		e.changes[n] = c
		e.order = append(e.order, n)
	}
	return c
}

// Set replaces the value of n.
func (e *Editor) Set(n *Node, value any) {
	if n == nil {
		e.fail(errors.New("there is no value to replace"))
		return
	}
	c := e.change(n)
	c.replaced, c.value = true, value
}

// Rename changes the key of n.
func (e *Editor) Rename(n *Node, key string) {
	if !n.IsMember() {
		e.fail(errors.New("there is no key to rename"))
		return
	}
	c := e.change(n)
	c.renamed, c.key = key != n.Key, key
}

// Add appends a member to an object, or an item to an array. A nil parent is
// the root, which a blank document then gets.
func (e *Editor) Add(parent *Node, key string, value any) { e.Insert(parent, math.MaxInt, key, value) }

// Insert is like Add, but puts the value before the child at index.
func (e *Editor) Insert(parent *Node, index int, key string, value any) {
	parent = cmp.Or(parent, e.doc.Root)
	if parent != nil {
		if !parent.IsCollection() {
			e.fail(errors.New("only an object or an array can be added to"))
			return
		}
		index = max(0, min(index, len(parent.Children)))
	}
	c := e.change(parent)
	c.added = append(c.added, addition{Member{key, value}, index})
}

// Remove takes n out of its parent. The comments in it stay.
func (e *Editor) Remove(n *Node) {
	if n == nil || n.Parent == nil {
		e.fail(errors.New("only a member or an item can be removed"))
		return
	}
	if c := e.change(n); !c.removed {
		c.removed = true
		parent := e.change(n.Parent)
		parent.removedChildren = append(parent.removedChildren, n)
	}
}

// SetStrings makes a list hold these strings, and leaves alone the items at either end that it already holds.
func (e *Editor) SetStrings(list *Node, texts []string) {
	items := list.Children
	same := func(n *Node, text string) bool { return n.Kind == String && n.Text == text }
	start, end := CommonEnds(items, texts, same)
	items, texts = items[start:len(items)-end], texts[start:len(texts)-end]
	for i := range max(len(items), len(texts)) {
		switch {
		case i >= len(texts):
			e.Remove(items[i])
		case i >= len(items):
			e.Insert(list, start+len(items), "", texts[i])
		case !same(items[i], texts[i]):
			e.Set(items[i], texts[i])
		}
	}
}

// CommonEnds counts the pairs that match at the start of two lists, and then at their end.
func CommonEnds[A, B any](a []A, b []B, match func(A, B) bool) (start, end int) {
	for start < min(len(a), len(b)) && match(a[start], b[start]) {
		start++
	}
	for start+end < min(len(a), len(b)) && match(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	return start, end
}

// Splice replaces a span with text as it is.
func (e *Editor) Splice(span Span, text string) {
	if span.Start < 0 || span.End < span.Start || span.End > len(e.doc.Text) {
		e.fail(errors.New("the span is not in the file"))
		return
	}
	e.splices = append(e.splices, Edit{span, text})
}

// Edits returns the changes as sorted edits that neither overlap nor touch.
func (e *Editor) Edits() ([]Edit, error) {
	if e.err != nil {
		return nil, e.err
	}
	w := newWriter(e)
	var live []*Node
	for _, n := range e.order {
		if !w.dropped(n) {
			live = append(live, n)
			if e.changes[n].renamed {
				w.renamed[n.Parent] = append(w.renamed[n.Parent], n)
			}
			w.noteCarried(e.changes[n].value)
			for _, added := range e.changes[n].added {
				w.noteCarried(added.Value)
			}
		}
	}
	for _, n := range live {
		w.write(n, e.changes[n])
	}
	w.finishTOML()
	for _, splice := range e.splices {
		w.replace(splice.Span, splice.Text)
	}
	if w.err != nil {
		return nil, w.err
	}
	edits, err := join(append(w.leading, w.edits...))
	edits = slices.DeleteFunc(edits, func(edit Edit) bool { return e.doc.slice(edit.Span) == edit.Text })
	if e.doc.TOML {
		e.doc.trimTop(edits)
	}
	return edits, err
}
