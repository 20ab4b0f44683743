package syntax

import (
	"fmt"
	"strings"
)

// jsonParser descends through JSON and recovers from what it cannot read.
type jsonParser struct {
	builder
	cursor
	text     string
	current  *Node   // the innermost open list
	depth    int     // how many lists are open
	pending  []*Node // the children of the open lists
	pointers []*Node // a slab for Children

	last  int // the end of the last value or bracket
	comma int // a comma read since then, or -1
	seen  int // comments and odd spaces before this offset are recorded

	byIndent   bool // trust the indentation over the brackets
	unbalanced bool
	faults     int // also counts those that are not reported
	garbledAt  int // the end of the last text that made no sense, or -1
	unclosedAt int // where the last problem found a list unclosed, or -1
}

func newJSONParser(text string, byIndent bool) *jsonParser {
	p := &jsonParser{builder: builder{doc: newDocument(text, false)}, text: text, byIndent: byIndent, comma: -1, garbledAt: -1, unclosedAt: -1}
	p.startLine(p.doc.begin())
	return p
}

// readJSON trusts the brackets first. If they do not add up, the indentation
// tells which one is wrong, unless that gives more problems.
func readJSON(text string) *Document {
	p := newJSONParser(text, false)
	p.document()
	if p.unbalanced && p.exceeded == nil {
		second := newJSONParser(text, true)
		second.document()
		if second.faults <= p.faults && second.exceeded == nil {
			p = second
		}
	}
	return p.finish()
}

// fault reports a problem, unless an earlier one on the line probably caused it.
func (p *jsonParser) fault(problem Problem) {
	p.faults++
	if p.garbledAt >= p.first {
		problem.Node.markBroken()
		return
	}
	p.unclosedAt = -1
	p.report(problem)
}

// garbled reports a problem after which the rest of the line cannot be trusted.
func (p *jsonParser) garbled(problem Problem) {
	p.fault(problem)
	p.garbledAt = max(p.pos, p.first)
}

func (p *jsonParser) document() {
	p.skip()
	if p.atEnd() {
		return
	}
	root := p.node(nil)
	p.doc.Root = root
	if p.atQuotedKey() {
		p.bareMembers(root)
	} else {
		p.value(root)
	}
	if root.Kind == Missing {
		p.doc.Problems = []Problem{malformed(root, root.Span, "the file does not start with a JSON value")}
		return
	}
	p.skip()
	if !p.atEnd() && p.exceeded == nil {
		p.afterRoot(root)
	}
}

func (p *jsonParser) value(n *Node) {
	p.comma = -1
	n.Span.Start = p.pos
	switch c := p.peek(); {
	case c == '{' && p.placeholder(n):
	case c == '{':
		p.pos++
		p.list(n, Object, '}', p.indent)
		return
	case c == '[':
		p.pos++
		p.list(n, Array, ']', p.indent)
		return
	case p.atQuote():
		n.Kind = String
		n.Text = p.quoted(n, false)
	default:
		p.word(n)
	}
	n.Span.End, p.last = p.pos, p.pos
}

// openList is an object or array while it is read.
type openList struct {
	node     *Node
	closer   byte // 0 for members without braces around them
	indent   int  // of the line that opens it
	previous *Node
}

// list reads the inside of an object or array, and its closing bracket.
func (p *jsonParser) list(n *Node, kind Kind, closer byte, indent int) {
	n.Kind, n.Span.End = kind, p.pos
	if p.depth == MaxDepth {
		p.exceeded = tooDeep(Span{n.Span.Start, p.pos})
		return
	}
	outer, base := p.current, len(p.pending)
	p.current, p.last, p.comma = n, p.pos, -1
	p.depth++
	l := openList{node: n, closer: closer, indent: indent}
	for more := true; more && p.exceeded == nil; {
		more = p.step(&l)
	}
	p.depth--
	p.current = outer
	n.Span.End = p.pos
	n.setChildren(p.keep(p.pending[base:]), 0)
	p.pending = p.pending[:base]
	if n.Kind == Object {
		p.markDuplicates(n.Children)
	}
}

// step reads the next thing in a list, and reports whether the list goes on.
func (p *jsonParser) step(l *openList) bool {
	p.skip()
	c := p.peek()
	listInPlaceOfKey := l.node.Kind == Object && isOpener(c)
	switch {
	case p.atEnd(), p.byIndent && p.outdented(l):
		p.unclosed(l)
		return false
	case isCloser(c):
		return !p.close(l)
	case c == ',' || c == ';':
		p.separator(l)
	case c == ':' || listInPlaceOfKey:
		p.keyless(l.node)
	case l.node.Kind == Array && p.atQuotedKey():
		return p.keyInArray(l)
	default:
		p.item(l)
	}
	return true
}

func (p *jsonParser) separator(l *openList) {
	span := Span{p.pos, p.pos + 1}
	switch {
	case p.comma < 0 && l.previous == nil && p.byIndent && p.outdentedAfter(l): // the parent's comma
		p.comma = p.pos
	case p.comma >= 0 || l.previous == nil:
		p.fault(malformed(l.node, span, "there is one separator too many").repaired("Remove it", true, Edit{Span: span}))
	case p.peek() == ';':
		p.reportOnce(malformed(l.node, span, "a semicolon stands in place of a comma").
			repaired("Replace the semicolons with commas", true, Edit{span, ","}))
		fallthrough
	default:
		p.comma = p.pos
	}
	p.pos++
}

func (p *jsonParser) item(l *openList) {
	n, previous, gap := p.node(l.node), l.previous, Span{p.last, p.pos}
	needsComma := previous != nil && p.comma < 0 && previous.Kind != Missing && p.garbledAt < gap.Start
	if needsComma && p.unclosedAt == p.pos {
		p.doc.Problems[len(p.doc.Problems)-1].Edits[0].Text += ","
		needsComma = false
	}
	if l.node.Kind == Object {
		p.member(n, previous)
	} else {
		p.value(n)
	}
	// A half-typed item is one mistake, with or without its comma.
	if needsComma && n.Kind != Missing {
		p.faults++
		p.unclosedAt = -1
		standsApart := gap.End > gap.Start || n.IsMember() // ["a""b"] may be one string with quotes in it
		problem := malformed(l.node, p.lastChar(gap.Start), "a comma is missing after "+label(previous))
		problem.Reach = Span{previous.start(), n.Span.End} // either may have been pasted
		p.report(problem.repaired("Insert a comma", !n.Broken && standsApart, insertion(gap.Start, ",")))
	}
	p.pending = append(p.pending, n)
	l.previous = n
}

func (p *jsonParser) member(n, previous *Node) {
	start, indent := p.pos, p.indent
	separated := previous == nil || p.comma >= 0 // if not, "a": "b" "c" "d" may be a list
	p.comma = -1
	bare := !p.atQuote()
	if bare {
		n.Key = p.bareKey()
	} else {
		n.Key = p.quoted(n, true)
	}
	n.KeySpan = Span{start, p.pos}
	n.Span, p.last = Span{p.pos, p.pos}, p.pos
	p.skip()
	colon := p.peek() == ':' || p.peek() == '='
	lacksOnlyColon := !colon && !bare && p.atMembersValue()
	if !colon && !lacksOnlyColon {
		p.valueless(n, previous, bare)
		return
	}
	if bare {
		sure := isPlainKey(n.Key) && !strings.HasPrefix(p.text[p.pos:], "://")
		p.reportOnce(malformed(n, n.KeySpan, "a key is not in double quotes").
			repaired("Put the keys in quotes", sure, Edit{n.KeySpan, Quote(n.Key)}))
	}
	if lacksOnlyColon {
		p.value(n)
		p.fault(malformed(n, n.KeySpan, "a colon is missing after "+label(n)).
			repaired("Insert a colon", separated && n.Kind != Missing, insertion(n.KeySpan.End, ":")))
		return
	}
	if span := (Span{p.pos, p.pos + 1}); p.peek() == '=' {
		p.reportOnce(malformed(n, span, `"=" stands in place of a colon`).repaired(`Replace "=" with a colon`, true, Edit{span, ":"}))
	}
	p.pos++
	p.afterColon(n, indent)
}

// atMembersValue reports whether what follows a key without a colon can be its value.
func (p *jsonParser) atMembersValue() bool {
	wellPlaced := !p.startsLine() || p.peek() == '{'
	return wellPlaced && p.atValue() && !p.atQuotedKey()
}

func (p *jsonParser) afterColon(n *Node, indent int) {
	after := p.pos
	p.skip()
	keyNext := p.startsLine() && p.atQuotedKey()
	switch {
	case p.byIndent && p.startsLine() && p.indent > indent && p.peek() == '"':
		kind, brackets := Array, "[]"
		if keyNext {
			kind, brackets = Object, "{}"
		}
		n.Span.Start = after
		p.fault(malformed(n, n.KeySpan, fmt.Sprintf(`"%c" is missing after %s`, brackets[0], label(n))).
			repaired(fmt.Sprintf(`Insert "%c"`, brackets[0]), false, insertion(after, " "+brackets[:1])))
		p.list(n, kind, brackets[1], indent)
	case keyNext || !p.atValue():
		n.Span, p.last = Span{after, skipBlanks(p.text, after)}, after
		p.fault(noValue(n))
		p.garbledAt = after
		if p.atEnd() {
			p.garbledAt = p.pos
		}
	default:
		p.value(n)
	}
}

func (p *jsonParser) valueless(n, previous *Node, bare bool) {
	problem := noValue(n)
	if bare {
		problem.Message = "a key in double quotes is expected here"
	}
	if previous != nil && previous.Kind == Missing && previous.Span.Start == previous.KeySpan.End {
		n.markBroken() // a list of words is one mistake
	} else {
		p.fault(problem)
	}
	p.garbledAt = n.KeySpan.End
	if p.atEnd() {
		p.garbledAt = p.pos
	}
}

func (p *jsonParser) keep(children []*Node) []*Node {
	if len(children) == 0 {
		return nil
	}
	if len(children) > len(p.pointers) {
		p.pointers = make([]*Node, max(len(children), min(len(p.text)/16, 1024)))
	}
	kept := p.pointers[:len(children):len(children)]
	p.pointers = p.pointers[copy(kept, children):]
	return kept
}

func (p *jsonParser) markDuplicates(members []*Node) {
	for _, member := range members {
		winner := member.Parent.member(member.Key)
		member.Shadowed = winner != member
		if member.Shadowed && winner.Kind != Missing && member.Kind != Missing {
			p.doc.Duplicates = append(p.doc.Duplicates, member)
		}
	}
}
