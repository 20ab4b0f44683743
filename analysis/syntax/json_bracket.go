package syntax

import (
	"fmt"
	"strings"
)

// outdented reports whether the next token is indented too little to be in the list.
func (p *jsonParser) outdented(l *openList) bool {
	switch c := p.peek(); {
	case !p.startsLine() || l.node.Parent == nil || c == ',':
		return false
	case isCloser(c):
		return p.indent < l.indent
	}
	return p.indent <= l.indent
}

func (p *jsonParser) outdentedAfter(l *openList) bool {
	defer func(saved cursor) { p.cursor = saved }(p.cursor)
	p.pos++
	p.skip()
	return p.outdented(l) && p.peek() != l.closer
}

// continues reports whether the line after the closing bracket at hand is indented as a part of the list.
func (p *jsonParser) continues(l *openList) bool {
	alignedWithOpener := p.startsLine() && p.indent <= l.indent
	if p.first <= l.node.Span.Start || alignedWithOpener {
		return false
	}
	defer func(saved cursor) { p.cursor = saved }(p.cursor)
	p.pos++
	p.skip()
	if p.peek() == ',' {
		p.pos++
		p.skip()
	}
	if p.atEnd() || !p.startsLine() {
		return false
	}
	closesList := p.indent == l.indent && p.peek() == l.closer
	return p.indent > l.indent || closesList
}

// close reads a closing bracket, and reports whether the list has ended.
func (p *jsonParser) close(l *openList) bool {
	n, found, span := l.node, p.peek(), Span{p.pos, p.pos + 1}
	switch {
	case p.byIndent && p.continues(l):
		p.extraCloser(n)
		return false
	case found == l.closer, l.closer == 0 && found == '}':
	case p.byIndent && l.closer != 0:
		p.fault(malformed(n, span, fmt.Sprintf(`"%c" stands in place of "%c"`, found, l.closer)).
			repaired(fmt.Sprintf(`Replace it with "%c"`, l.closer), false, Edit{span, string(l.closer)}))
	case closesAncestor(n, found):
		p.unclosed(l)
		return true
	default:
		p.extraCloser(n)
		return false
	}
	if p.comma >= 0 && p.text[p.comma] == ',' {
		p.doc.TrailingCommas = append(p.doc.TrailingCommas, Span{p.comma, p.comma + 1})
	}
	p.pos++
	p.last, p.comma = p.pos, -1
	if n.Kind == Object && l.closer == ']' {
		p.faults++
		opener := Span{n.Span.Start, n.Span.Start + 1}
		p.report(malformed(n, opener, "keys stand between square brackets, not braces").
			repaired("Replace the brackets with braces", false, Edit{opener, "{"}, Edit{span, "}"}))
	}
	return true
}

func closesAncestor(n *Node, closer byte) bool {
	for n = n.Parent; n != nil; n = n.Parent {
		if (n.Kind == Object) == (closer == '}') {
			return true
		}
	}
	return false
}

func (p *jsonParser) extraCloser(n *Node) {
	span := Span{p.pos, p.pos + 1}
	removed := span
	if after := skipBlanks(p.text, span.End); p.startsLine() && atLineEnd(p.text, after) {
		removed = Span{blanksBefore(p.text, p.pos), nextLine(p.text, after)}
	}
	p.unbalanced = true
	p.fault(malformed(n, span, fmt.Sprintf(`there is one "%c" too many`, p.peek())).repaired("Remove it", false, Edit{Span: removed}))
	p.pos++
}

// unclosed reports a list that ends without its bracket. All that end in one place are one problem.
func (p *jsonParser) unclosed(l *openList) {
	n := l.node
	if l.closer == 0 {
		return
	}
	p.unbalanced = true
	p.faults++
	garbledNearby := p.atEnd() || p.garbledAt >= p.first
	explained := p.garbledAt >= p.last && garbledNearby
	if p.full() || explained {
		n.markBroken()
		return
	}
	closer := string(l.closer)
	if hasLineBreak(p.text[n.Span.Start:max(p.last, n.Span.Start)]) {
		closer = p.doc.style.Newline + p.doc.IndentAt(n.Span.Start) + closer
	}
	if p.unclosedAt == p.pos {
		problem := &p.doc.Problems[len(p.doc.Problems)-1]
		problem.Repair = "Insert the closing brackets"
		problem.Edits[0].Text += closer
		return
	}
	message := fmt.Sprintf(`the closing "%c" is missing`, l.closer)
	if n.IsMember() {
		message = fmt.Sprintf(`the closing "%c" of %s is missing`, l.closer, label(n))
	}
	p.report(malformed(n, Span{n.Span.Start, n.Span.Start + 1}, message).
		repaired(fmt.Sprintf(`Insert "%c"`, l.closer), false, insertion(p.last, closer)))
	p.unclosedAt = p.pos
}

// keyInArray decides what a key means between square brackets, and reports whether the list goes on.
func (p *jsonParser) keyInArray(l *openList) bool {
	switch {
	case l.previous == nil:
		l.node.Kind = Object
	case l.node.IsMember():
		p.unclosed(l)
		return false
	default:
		p.item(l)
	}
	return true
}

// keyless passes over a colon, or a list where a key belongs.
func (p *jsonParser) keyless(parent *Node) {
	span, message := Span{p.pos, p.pos + 1}, "a key is missing before this value"
	if p.peek() == ':' {
		message = "a colon is not expected here"
		p.pos++
	}
	p.garbled(malformed(parent, span, message))
	comma := p.comma
	p.skip()
	if p.atValue() && !p.atQuotedKey() {
		p.value(p.node(parent))
	}
	p.comma = -1
	p.garbledAt = max(p.garbledAt, p.last)
	if comma >= 0 && p.last < comma {
		p.comma = comma
	}
}

// bareMembers reads members that were pasted without the braces around them.
func (p *jsonParser) bareMembers(root *Node) {
	start, indented := p.pos, p.indent > 0
	root.Span.Start = start
	p.list(root, Object, 0, -1)
	newline := p.doc.style.Newline
	edits := []Edit{insertion(blanksBefore(p.text, start), "{"+newline)}
	problem := malformed(root, Span{start, start + 1}, `the opening "{" of the file is missing`)
	if len(root.Children) > 0 {
		problem.Span = root.Children[0].KeySpan
		if p.last > root.Children[len(root.Children)-1].Span.End {
			p.report(problem.repaired(`Insert "{"`, !root.Broken, edits...))
			return
		}
	}
	end := max(start, trimmedEnd(p.text, p.pos))
	for line := start; !indented && line < end; line = nextLine(p.text, line) {
		if !atLineEnd(p.text, line) {
			edits = append(edits, insertion(line, defaultStyle.Indent))
		}
	}
	if p.comma >= 0 {
		edits = append(edits, Edit{Span: Span{p.comma, p.comma + 1}})
	}
	edits, _ = join(append(edits, insertion(end, newline+"}")))
	problem.Message = "the braces around the whole file are missing"
	p.report(problem.repaired("Put the file in braces", !root.Broken, edits...))
}

// afterRoot reports whatever follows the file's value as one problem.
func (p *jsonParser) afterRoot(root *Node) {
	p.unbalanced = true
	rest := Span{p.pos, max(p.pos+1, trimmedEnd(p.text, len(p.text)))}
	if c := p.peek(); c == ',' || c == ';' {
		p.pos++
		p.skip()
		if p.atEnd() {
			stray := Span{rest.Start, rest.Start + 1}
			p.fault(malformed(root, stray, fmt.Sprintf(`a "%c" follows the end of the document`, c)).
				repaired("Remove it", true, Edit{Span: stray}))
			return
		}
	}
	line := Span{p.pos, lineEnd(p.text, p.pos)}
	switch c := p.peek(); {
	case c == '{':
		p.fault(p.secondDocument(root))
	case isCloser(c) && strings.Trim(p.doc.slice(rest), "}],"+whitespace) == "":
		p.faults += strings.Count(p.doc.slice(rest), string(c)) - 1
		rest.Start = max(trimmedEnd(p.text, rest.Start), p.last) // the white space before it goes too
		p.fault(malformed(root, Span{p.pos, p.pos + 1}, fmt.Sprintf(`there is one "%c" too many`, c)).
			repaired("Remove it", false, Edit{Span: rest}))
	default:
		p.faults++ // it may hide any number of them
		p.fault(malformed(root, line, "text follows the end of the document"))
	}
}

func (p *jsonParser) secondDocument(root *Node) Problem {
	problem := malformed(root, Span{p.pos, p.pos + 1}, "a second JSON document starts here")
	other := newJSONParser(p.text, false)
	other.cursor = p.cursor
	second := other.node(nil)
	other.value(second)
	if root.Broken || second.Broken || other.exceeded != nil || root.Kind != Object || second.Kind != Object {
		return problem
	}
	p.doc.detectStyle()
	e := p.doc.Edit()
	removed := Span{root.Span.End, second.Span.End}
	e.Splice(removed, "")
	if !merge(e, root, second) {
		return problem
	}
	if edits, err := e.Edits(); err == nil {
		safe := !p.doc.HasComments(removed) && len(other.doc.Comments)+len(other.doc.Duplicates) == 0
		return problem.repaired("Merge the two documents", safe, edits...)
	}
	return problem
}

// merge adds the members of from to into, going one level down, and reports whether none clash.
func merge(e *Editor, into, from *Node) bool {
	for member := range from.Members() {
		switch old := into.member(member.Key); {
		case old == nil:
			e.Add(into, member.Key, member)
		case into.Parent == nil && old.Kind == Object && member.Kind == Object:
			if !merge(e, old, member) {
				return false
			}
		case e.doc.Print(old, "") != e.doc.Print(member, ""):
			return false
		}
	}
	return true
}
