package syntax

import (
	"errors"
	"slices"
	"strings"
)

var errDottedInline = errors.New("an inline table with dotted keys cannot be changed in this way")

// editList adds to and removes from a list between brackets. It looks only at
// the neighbours of what changes.
func (w *writer) editList(n *Node, removed []*Node, added []addition) {
	if n.form == dottedInline || n.hasDottedKeys {
		w.err = errDottedInline
		return
	}
	if len(removed) == len(n.Children) {
		w.refill(n, added)
		return
	}
	runStart := map[int]int{} // for each removed child, the first of its run
	runEnd := map[int]int{}   // for each run, the next child that stays
	for _, child := range removed {
		first := child.Index()
		if first > 0 && w.removed(n.Children[first-1]) {
			continue
		}
		next := first
		for ; next < len(n.Children) && w.removed(n.Children[next]); next++ {
			runStart[next] = first
		}
		runEnd[first] = next
		w.cut(n, Span{child.start(), w.afterComma(n.Children[next-1])})
	}
	// gap is the index after the last child before index that stays.
	gap := func(index int) int {
		if first, ok := runStart[index-1]; ok {
			return first
		}
		return index
	}
	tail := gap(len(n.Children))
	for len(added) > 0 && gap(added[0].index) < tail {
		at, count := gap(added[0].index), 1
		for count < len(added) && gap(added[count].index) == at {
			count++
		}
		w.insertBetween(n, at, n.Children[max(at, runEnd[at])], added[:count])
		added = added[count:]
	}
	w.appendAfter(n.Children[tail-1], added)
}

// afterComma returns the end of the comma that follows n, or of n if none does.
func (w *writer) afterComma(n *Node) int {
	text := w.doc.Text
	i := w.skipComments(n.Span.End)
	for i < len(text) && isLineBreak(text[i]) {
		i = w.skipComments(i + 1)
	}
	if strings.HasPrefix(text[i:], ",") {
		return i + 1
	}
	return n.Span.End
}

// skipComments passes over blanks and comments, up to a token or the end of the line.
func (w *writer) skipComments(i int) int {
	for {
		i = skipBlanks(w.doc.Text, i)
		comments := w.doc.commentsIn(Span{i, i + 1})
		if len(comments) == 0 {
			return i
		}
		i = comments[0].End
	}
}

// cut deletes neighbouring children with their commas, and their lines if they have them to themselves.
func (w *writer) cut(parent *Node, span Span) {
	text, newline := w.doc.Text, w.doc.Style().Newline
	comments := w.commentsLostWith(span)
	if w.doc.TOML && parent.Kind == Object { // TOML 1.0 has no comments there
		w.moveAbove(span.Start, comments)
		comments = nil
	}
	indent, first := w.doc.lead(span.Start)
	after := skipBlanks(text, span.End)
	last := atLineEnd(text, after)
	nothingFollows := last || after == parent.Span.End-1
	switch {
	case first && last:
		start := len(strings.TrimSuffix(strings.TrimSuffix(text[:span.Start-len(indent)], "\n"), "\r"))
		w.replace(Span{start, after}, eachAfter(newline+indent, comments))
	case !first && len(comments) == 0 && nothingFollows:
		w.replace(Span{span.Start - len(indent), span.End}, "")
	default:
		w.replace(Span{span.Start, after}, w.before(comments, indent))
	}
}

func eachAfter(prefix string, texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return prefix + strings.Join(texts, prefix)
}

func (w *writer) items(parent *Node, added []addition, indent string, flat bool) []string {
	items := make([]string, len(added))
	for i, a := range added {
		if parent.Kind == Object {
			items[i] = w.pair(a.Member, indent, flat)
		} else {
			items[i] = w.print(a.Value, indent, flat)
		}
	}
	return items
}

// insertBetween adds items at a gap that a remaining child follows. On lines of
// their own, they go above the comments that lead that child.
func (w *writer) insertBetween(parent *Node, gap int, next *Node, added []addition) {
	anchor := parent.Span.Start + 1
	if gap > 0 {
		anchor = w.afterComma(parent.Children[gap-1])
	}
	indent, first := w.doc.lead(next.start())
	if end := w.skipComments(anchor); first && atLineEnd(w.doc.Text, end) {
		line := w.doc.Style().Newline + indent
		w.insert(end, line+strings.Join(w.items(parent, added, indent, false), ","+line)+",")
		return
	}
	// Ahead of the other edits, so that it precedes the comments that they put here.
	separator := "," + w.space()
	w.leading = append(w.leading, insertion(next.start(), strings.Join(w.items(parent, added, "", true), separator)+separator))
}

// appendAfter adds items after the last remaining child, and adds or removes its comma.
func (w *writer) appendAfter(last *Node, added []addition) {
	parent, anchor := last.Parent, w.afterComma(last)
	final := parent.Children[len(parent.Children)-1]
	hasComma := anchor > last.Span.End
	trailing := w.afterComma(final) > final.Span.End
	if len(added) == 0 {
		if hasComma && !trailing {
			w.replace(Span{anchor - 1, anchor}, "")
		}
		return
	}
	if !hasComma {
		w.insert(anchor, ",")
	}
	indent, first := w.doc.lead(last.start())
	separator := w.space()
	if first {
		separator = w.doc.Style().Newline + indent
		if end := w.skipComments(anchor); atLineEnd(w.doc.Text, end) {
			anchor = end
		}
	}
	text := separator + strings.Join(w.items(parent, added, indent, !first), ","+separator)
	if trailing {
		text += ","
	}
	w.insert(anchor, text)
}

// refill writes the inside of a list that keeps none of its children.
func (w *writer) refill(n *Node, added []addition) {
	style := w.doc.Style()
	inside := Span{n.Span.Start + 1, n.Span.End - 1}
	// The comments before the first child stay as they are.
	head := inside
	if len(n.Children) > 0 {
		head.End = n.Children[0].start()
	}
	kept := w.doc.commentsIn(head)
	if len(kept) > 0 {
		inside.Start = kept[len(kept)-1].End
	}
	comments := w.commentsLostWith(inside)
	if w.doc.TOML && n.Kind == Object {
		w.moveAbove(inside.Start, comments)
		comments = nil
	}
	_, first := w.doc.lead(n.start())
	flat := !hasLineBreak(w.doc.Raw(n))
	if flat && len(n.Children) == 0 && first && !w.doc.TOML {
		flat = n.Kind == Array && !slices.ContainsFunc(added, func(a addition) bool { return isList(a.Value) })
	}
	if w.doc.TOML && n.Kind == Object && len(kept) == 0 {
		flat = true
	}
	if flat {
		w.replace(inside, w.before(comments, "")+w.inside(n.Kind, w.items(n, added, "", true), "", true))
		return
	}
	outer := w.doc.IndentAt(n.Span.Start)
	indent := outer + style.Indent
	if len(n.Children) > 0 {
		if own, ok := w.doc.lead(head.End); ok {
			indent = own
		}
	}
	line := style.Newline + indent
	body := eachAfter(line, comments)
	if len(added) > 0 {
		body += line + strings.Join(w.items(n, added, indent, false), ","+line) + w.lastComma()
	}
	if body != "" || len(kept) > 0 {
		body += style.Newline + outer
	}
	w.replace(inside, body)
}
