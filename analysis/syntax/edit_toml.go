package syntax

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
)

// newLines is whole lines of TOML to put at the start of a line.
type newLines struct {
	offset int
	// rank orders those at one offset: pairs before any header, and deeper tables first.
	rank int
	text string
}

const pairRank = math.MaxInt

// statementsOf returns the headers and pairs that make up n, in no order.
func (d *Document) statementsOf(n *Node, found []*statement) []*statement {
	hasHeader := n.form == headed && n.Parent != nil
	if n.form == inline || hasHeader {
		found = append(found, d.statementAt(n.Span.Start))
	}
	if n.isBlock() {
		for _, child := range n.Children {
			found = d.statementsOf(child, found)
		}
	}
	return found
}

// rewritten reports whether the key at span goes with a removed or replaced statement.
func (w *writer) rewritten(key Span) bool {
	s := w.doc.statementAt(key.Start)
	for n := s.node; n != nil; n = n.Parent {
		c := w.changes[n]
		if w.removed(n) {
			return true
		}
		if c != nil && c.replaced && n.isBlock() {
			if _, isTable := expand(c.value).(Members); n != s.node || !isTable {
				return true
			}
		}
	}
	return false
}

// moveAbove puts comments above the statement at offset.
func (w *writer) moveAbove(offset int, comments []string) {
	if len(comments) > 0 {
		start := w.doc.statementAt(offset).span.Start
		indent, _ := w.doc.lead(start)
		w.insert(start, w.before(comments, indent))
	}
}

func (w *writer) setTable(n *Node, value any) {
	members, isTable := expand(value).(Members)
	switch {
	case n.Broken:
		w.err = errBroken
	case !n.isBlock():
		w.err = errDottedInline
	case isTable && n.Kind == Object:
		added := make([]addition, len(members))
		for i, member := range members {
			added[i] = addition{member, len(n.Children)}
		}
		w.editTable(n, n.Children, added)
	case n.IsMember() && n.Parent.form != implied && !n.Parent.Broken:
		w.cutStatements(n)
		w.addPairs(n.Parent, []addition{{Member{w.keyOf(n), value}, len(n.Parent.Children)}})
	default:
		w.err = errors.New("this table can only be replaced by a table")
	}
}

// path returns the keys from below top down to n, as they are written.
func (w *writer) path(top, n *Node) []string {
	var keys []string
	for ; n != top; n = n.Parent {
		if n.IsMember() {
			keys = append(keys, QuoteTOMLKey(w.keyOf(n)))
		}
	}
	slices.Reverse(keys)
	return keys
}

// editTable adds to and removes from a table, or an array of them, that is made of whole lines.
func (w *writer) editTable(n *Node, removed []*Node, added []addition) {
	for _, child := range removed {
		w.cutStatements(child)
	}
	emptied := len(removed) == len(n.Children) && len(added) == 0
	if n.form == tableArray {
		w.addTables(n, added, emptied)
		return
	}
	wouldVanish := emptied && n.form != headed // only a header keeps an empty table in being
	if len(added) == 0 && !wouldVanish {
		return
	}
	path := w.path(w.doc.Root, n)
	onlyTables := !slices.ContainsFunc(n.Children, func(c *Node) bool { return c.form == inline || c.form == dotted })
	tooDeepForFirst := len(n.Children) == 0 && len(path) >= sectionDepth
	holdsSections := n.form != dotted && onlyTables && !tooDeepForFirst
	wantsSections := n.Parent == nil || holdsSections
	var pairs []addition
	var sections strings.Builder
	for _, a := range added {
		if table, ok := expand(a.Value).(Members); ok && wantsSections {
			sections.WriteString(w.section(append(slices.Clip(path), QuoteTOMLKey(a.Key)), table))
		} else {
			pairs = append(pairs, a)
		}
	}
	text := sections.String()
	switch {
	case n.form == implied && emptied, n.form == implied && len(pairs) > 0:
		text = w.header("[", path, "]") + w.pairLines(pairs, "", "") + text
	case emptied: // a dotted table exists only through its pairs
		s := w.doc.statementAt(n.KeySpan.Start)
		indent, _ := w.doc.lead(s.span.Start)
		line := indent + strings.Join(w.path(s.table, n), ".") + " = {}" + w.doc.Style().Newline
		w.lines = append(w.lines, newLines{nextLine(w.doc.Text, s.span.End), pairRank, line})
	default:
		w.addPairs(n, pairs)
	}
	w.addSections(n, text)
}

func (w *writer) addTables(array *Node, added []addition, emptied bool) {
	if emptied {
		w.setTable(array, []any{})
	}
	var text strings.Builder
	path := w.path(w.doc.Root, array)
	for _, a := range added {
		table, ok := expand(a.Value).(Members)
		if !ok || a.index < len(array.Children) {
			w.err = errors.New("an array of tables takes only tables, at its end")
		}
		text.WriteString(w.header("[[", path, "]]") + w.tableBody(path, table))
	}
	w.addSections(array, text.String())
}

func (w *writer) pairLines(pairs []addition, indent, prefix string) string {
	var b strings.Builder
	for _, a := range pairs {
		b.WriteString(indent + prefix + w.pair(a.Member, indent, false) + w.doc.Style().Newline)
	}
	return b.String()
}

// addPairs puts each pair after the nearest one that comes before it in the table.
func (w *writer) addPairs(n *Node, pairs []addition) {
	text := w.doc.Text
	var own *statement // the table's header, or the first pair with its dotted key
	table, prefix := n, ""
	if n.form == dotted {
		own = w.doc.statementAt(n.KeySpan.Start)
		table, prefix = own.table, strings.Join(w.path(own.table, n), ".")+"."
	} else if n.Parent != nil {
		own = w.doc.statementAt(n.Span.Start)
	}
	after, seen := own, 0
	for _, a := range pairs {
		for ; seen < a.index; seen++ {
			child := n.Children[seen]
			if child.form != inline && child.form != dotted {
				continue
			}
			s := w.doc.statementAt(child.Span.End)
			isLater := after == nil || s.span.Start > after.span.Start
			if s.table == table && isLater {
				after = s
			}
		}
		offset, indent := w.doc.top(), ""
		if after != nil {
			offset = nextLine(text, after.span.End)
			indent, _ = w.doc.lead(after.span.Start)
		}
		w.lines = append(w.lines, newLines{offset, pairRank, w.pairLines([]addition{a}, indent, prefix)})
	}
	if top := w.doc.top(); after == nil && len(pairs) > 0 && !atLineEnd(text, top) && w.doc.statements[0].isHeader() {
		w.lines = append(w.lines, newLines{top, pairRank - 1, w.doc.Style().Newline})
	}
}

// top is where a first pair goes: above the first statement and the comments that lead it.
func (d *Document) top() int {
	if len(d.statements) == 0 {
		return len(d.Text)
	}
	offset := blanksBefore(d.Text, d.statements[0].span.Start)
	for i := d.commentFrom(offset) - 1; i >= 0; i-- {
		comment := d.Comments[i]
		if nextLine(d.Text, comment.End) != offset || strings.HasPrefix(d.slice(comment), "#:") { // #:schema stays first
			break
		}
		offset = blanksBefore(d.Text, comment.Start)
	}
	return d.blankLinesBefore(offset)
}

// blankLinesBefore returns the start of the blank lines above the line that starts at offset.
func (d *Document) blankLinesBefore(offset int) int {
	if end := trimmedEnd(d.Text, offset); end > d.begin() {
		return nextLine(d.Text, end)
	}
	return d.begin()
}

// addSections puts tables after the last one that holds a part of n.
func (w *writer) addSections(n *Node, text string) {
	if text == "" {
		return
	}
	d := w.doc
	offset := len(d.Text)
	if n.Parent != nil {
		last := 0
		for _, s := range d.statementsOf(n, nil) {
			last = max(last, s.span.Start)
		}
		next := d.statementAfter(last)
		for next < len(d.statements) && !d.statements[next].isHeader() {
			next++
		}
		offset = nextLine(d.Text, d.statements[next-1].span.End)
		// Comments right below the table stay with it, unless they lead the next one.
		end := offset
		for d.HasComments(Span{end, skipBlanks(d.Text, end) + 1}) {
			end = nextLine(d.Text, end)
		}
		if atLineEnd(d.Text, skipBlanks(d.Text, end)) {
			offset = end
		}
	}
	w.lines = append(w.lines, newLines{offset, n.depth(), text})
}

// cutStatements deletes the lines of n, except for their comments.
func (w *writer) cutStatements(n *Node) {
	d := w.doc
	for _, s := range d.statementsOf(n, nil) {
		if w.cuts[s] {
			continue
		}
		w.cuts[s] = true
		indent, _ := d.lead(s.span.Start)
		lines := Span{s.span.Start - len(indent), nextLine(d.Text, s.span.End)}
		var kept strings.Builder
		for _, comment := range w.commentsLostWith(lines) {
			kept.WriteString(indent + comment + d.Style().Newline)
		}
		if s.table.Within(n) && kept.Len() == 0 {
			lines.Start = d.blankLinesBefore(lines.Start)
		}
		w.replace(lines, kept.String())
	}
}

// finishTOML turns the new lines into edits, with one blank line before each header.
func (w *writer) finishTOML() {
	slices.SortStableFunc(w.lines, func(a, b newLines) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(b.rank, a.rank))
	})
	for i, lines := range w.lines {
		if firstHere := i == 0 || w.lines[i-1].offset < lines.offset; firstHere {
			lines.text = w.afterLine(lines.offset, lines.text)
		}
		w.leading = append(w.leading, insertion(lines.offset, lines.text))
	}
}

// afterLine fits text to what stands above offset: a blank line, or a line without its end.
func (w *writer) afterLine(offset int, text string) string {
	d, newline := w.doc, w.doc.Style().Newline
	if s := d.statementAt(offset - 1); s != nil && w.cuts[s] && nextLine(d.Text, s.span.End) == offset {
		return text
	}
	switch {
	case offset > d.begin() && !isLineBreak(d.Text[offset-1]):
		return newline + text
	case offset == d.begin() || d.blankLinesBefore(offset) < offset:
		return strings.TrimPrefix(text, newline)
	}
	return text
}

// trimTop keeps a file from starting with the blank line that followed its first table.
func (d *Document) trimTop(edits []Edit) {
	if len(edits) == 0 || edits[0].Span.Start != d.begin() || edits[0].Span.End == d.begin() {
		return
	}
	first := &edits[0]
	first.Text = strings.TrimLeft(first.Text, "\r\n")
	next := nextLine(d.Text, first.Span.End)
	blank := atLineEnd(d.Text, first.Span.End) && d.Text[first.Span.End-1] == '\n'
	touchesNextEdit := len(edits) > 1 && edits[1].Span.Start <= next
	if first.Text == "" && blank && !touchesNextEdit {
		first.Span.End = next
	}
}
