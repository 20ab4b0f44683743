package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// writer turns the changes of an Editor into edits.
type writer struct {
	printer
	changes  map[*Node]*change
	edits    []Edit
	leading  []Edit              // insertions that come first at their offset
	carried  map[Span]bool       // the comments that move with a copied node
	renamed  map[*Node][]*Node   // by parent
	checked  map[*Node]bool      // the objects whose keys are checked
	lines    []newLines          // TOML only
	cuts     map[*statement]bool // the deleted lines of TOML
	keySpans map[*Node][]Span    // the keys that name each TOML table, once one is renamed
}

func newWriter(e *Editor) *writer {
	return &writer{
		printer: printer{doc: e.doc}, changes: e.changes,
		carried: map[Span]bool{}, renamed: map[*Node][]*Node{}, checked: map[*Node]bool{}, cuts: map[*statement]bool{},
	}
}

func (w *writer) replace(span Span, text string) { w.edits = append(w.edits, Edit{span, text}) }
func (w *writer) insert(offset int, text string) { w.replace(Span{offset, offset}, text) }

func (w *writer) removed(n *Node) bool { return w.changes[n] != nil && w.changes[n].removed }

// dropped reports whether n is, or is inside, a removed value.
func (w *writer) dropped(n *Node) bool {
	replacedAbove := false
	for above := n; above != nil; above = above.Parent {
		c := w.changes[above]
		if c == nil {
			continue
		}
		if c.removed {
			return true
		}
		changedInside := above != n || len(c.added)+len(c.removedChildren) > 0
		if c.replaced && changedInside {
			replacedAbove = true
		}
	}
	if replacedAbove {
		w.err = errors.New("a value is both replaced and changed inside")
	}
	return false
}

func (w *writer) keyOf(n *Node) string {
	if c := w.changes[n]; c != nil && c.renamed {
		return c.key
	}
	return n.Key
}

func (w *writer) noteCarried(value any) {
	if len(w.doc.Comments) == 0 {
		return
	}
	if n, ok := value.(*Node); ok {
		if w.doc.carries(n) {
			for _, comment := range w.doc.commentsIn(n.Span) {
				w.carried[comment] = true
			}
		}
		return
	}
	switch v := expand(value).(type) {
	case Members:
		for _, member := range v {
			w.noteCarried(member.Value)
		}
	case []any:
		for _, item := range v {
			w.noteCarried(item)
		}
	}
}

// commentsLostWith returns the comments that would be lost with span.
func (w *writer) commentsLostWith(span Span) []string {
	var texts []string
	for _, comment := range w.doc.commentsIn(span) {
		if !w.carried[comment] {
			texts = append(texts, w.doc.slice(comment))
		}
	}
	return texts
}

// before lays out comments so that code may follow them.
func (w *writer) before(comments []string, indent string) string {
	var b strings.Builder
	for _, comment := range comments {
		b.WriteString(comment)
		if strings.HasPrefix(comment, "/*") {
			b.WriteString(" ")
		} else {
			b.WriteString(w.doc.Style().Newline + indent)
		}
	}
	return b.String()
}

func (w *writer) write(n *Node, c *change) {
	if n == nil {
		w.newRoot(c.added)
		return
	}
	if c.replaced {
		w.set(n, c.value)
	}
	if c.renamed {
		w.rename(n, c.key)
	}
	if len(c.added)+len(c.removedChildren) == 0 {
		return
	}
	if n.Broken {
		w.err = errBroken
		return
	}
	added := slices.SortedStableFunc(slices.Values(c.added), func(a, b addition) int { return cmp.Compare(a.index, b.index) })
	w.checkKeys(n)
	if n.isBlock() {
		w.editTable(n, c.removedChildren, added)
	} else {
		w.editList(n, c.removedChildren, added)
	}
}

// checkKeys refuses a new key that its object has already.
func (w *writer) checkKeys(parent *Node) {
	if parent.Kind != Object || w.checked[parent] {
		return
	}
	w.checked[parent] = true
	var keys []string
	if c := w.changes[parent]; c != nil {
		for _, added := range c.added {
			keys = append(keys, added.Key)
		}
	}
	for _, renamed := range w.renamed[parent] {
		keys = append(keys, w.keyOf(renamed))
	}
	seen := map[string]bool{}
	for _, key := range keys {
		if seen[key] || w.keepsKey(parent, key) {
			w.err = fmt.Errorf("the key %s would be there twice", Quote(key))
		}
		seen[key] = true
	}
}

// keepsKey reports whether a member of object, even a shadowed one, has the key before and after the changes.
func (w *writer) keepsKey(object *Node, key string) bool {
	keeps := func(n *Node) bool { return n.Key == key && !w.removed(n) && w.keyOf(n) == key }
	last := object.member(key)
	if last == nil {
		return false
	}
	if len(w.doc.Duplicates) == 0 {
		return keeps(last)
	}
	return keeps(last) || slices.ContainsFunc(object.Children, keeps)
}

func (w *writer) newRoot(added []addition) {
	if len(w.doc.Problems) > 0 {
		w.err = errBroken
		return
	}
	var members Members
	for _, a := range added {
		members = append(members, a.Member)
	}
	newline := w.doc.Style().Newline
	end := trimmedEnd(w.doc.Text, len(w.doc.Text))
	text := w.print(members, "", false) + newline
	if end > w.doc.begin() {
		end = lineEnd(w.doc.Text, end)
		text = newline + text
	}
	w.replace(Span{end, len(w.doc.Text)}, text)
}

func (w *writer) rename(n *Node, key string) {
	w.checkKeys(n.Parent)
	if n.form == inline {
		w.replace(n.KeySpan, w.key(key))
		return
	}
	if w.keySpans == nil {
		w.keySpans = map[*Node][]Span{}
		for _, part := range w.doc.keys {
			w.keySpans[part.node] = append(w.keySpans[part.node], part.span)
		}
	}
	for _, span := range w.keySpans[n] {
		if !w.rewritten(span) {
			w.replace(span, w.key(key))
		}
	}
}

func (w *writer) set(n *Node, value any) {
	if n.form != inline {
		w.setTable(n, value)
		return
	}
	start := n.start()
	if w.doc.TOML && n.Parent.isBlock() {
		start = w.doc.statementAt(start).span.Start
	}
	indent, first := w.doc.lead(start)
	if !first {
		indent = ""
	}
	wasFlat := len(n.Children) > 0 && !w.doc.TOML && n.Kind == Object && !hasLineBreak(w.doc.Raw(n))
	text := w.print(value, indent, w.doc.oneLine || !first || wasFlat)
	if n.Kind == Missing && n.IsMember() && strings.TrimSpace(w.doc.Raw(n)) == "" {
		text = w.space() + text
		if n.Span.Start == n.KeySpan.End {
			text = strings.TrimSuffix(w.colon(), " ") + text
		}
	}
	if comments := w.commentsLostWith(n.Span); len(comments) > 0 && w.doc.TOML {
		w.moveAbove(start, comments)
	} else if len(comments) > 0 && n.IsMember() {
		w.insert(start, w.before(comments, indent))
	} else {
		text = w.before(comments, indent) + text
	}
	w.replace(n.Span, text)
}
