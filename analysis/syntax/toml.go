package syntax

import (
	"errors"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// statement is a TOML header, or a pair that is not inside another.
type statement struct {
	span  Span
	node  *Node
	table *Node // the table that the last header opened
}

func (s *statement) isHeader() bool { return s.node == s.table }

// keyPart is one part of a dotted key, and the node it names.
type keyPart struct {
	span Span
	name string
	node *Node
}

// statementAt returns the last statement that starts at or before offset, or nil.
func (d *Document) statementAt(offset int) *statement {
	if i := d.statementAfter(offset); i > 0 {
		return &d.statements[i-1]
	}
	return nil
}

func (d *Document) statementAfter(offset int) int {
	return sort.Search(len(d.statements), func(i int) bool { return d.statements[i].span.Start > offset })
}

// tomlParser builds the tree from go-toml's expressions. That parser stops at
// the first error, so it is started again after each one.
type tomlParser struct {
	builder
	text   string
	data   []byte
	parser unstable.Parser
	base   int // the offset at which parser was started
	pos    int // the end of what is in the tree
	table  *Node
	failed *Node // the last pair that could not be read
}

func readTOML(text string) *Document {
	p := &tomlParser{builder: builder{doc: newDocument(text, true)}, text: text, data: []byte(text)}
	if !utf8.ValidString(text) { // reported once, for the whole file
		for i := range text {
			if isInvalidAt(text, i) {
				p.data[i] = '?'
			}
		}
	}
	p.table = p.node(nil)
	*p.table = Node{Kind: Object, form: headed, Span: Span{0, len(text)}}
	p.doc.Root = p.table
	// Most lines are one statement with one key or two. Growing these lists would take a fifth of a large file's time.
	lines := min(strings.Count(text, "\n")+1, MaxValues)
	p.doc.statements = make([]statement, 0, lines)
	p.doc.keys = make([]keyPart, 0, 2*lines)
	p.exceeded = p.farPastLimit()
	for p.pos = p.doc.begin(); p.pos < len(text) && p.exceeded == nil && !p.full(); {
		p.base = p.pos
		p.parser.Reset(p.data[p.base:])
		for p.exceeded == nil && p.parser.NextExpression() {
			p.expression(p.parser.Expression())
		}
		var failure *unstable.ParserError
		if !errors.As(p.parser.Error(), &failure) {
			p.skip("")
			break
		}
		p.salvage(min(len(text), cap(p.data)-cap(failure.Highlight)), failure.Message)
	}
	return p.finish()
}

// farPastLimit counts the punctuation of a large file, because go-toml reads a whole
// statement before its values can be counted. A value has at most a bracket and a comma.
func (p *tomlParser) farPastLimit() *Problem {
	if len(p.text) <= MaxValues {
		return nil
	}
	for i, marks, dots := 0, 0, 0; i < len(p.text); i++ {
		switch p.text[i] {
		case '"', '\'':
			end, _ := p.stringEnd(i)
			i = end - 1
		case '#':
			i = lineEnd(p.text, i) - 1
		case ',', '[', '{':
			marks++
			dots = 0
			if marks > 2*MaxValues {
				return &tooManyValues
			}
		case '=', '\n':
			dots = 0
		case '.':
			dots++
			if dots > MaxValues {
				return tooDeep(p.charAt(i))
			}
		}
	}
	return nil
}

// skip passes over white space, comments and the punctuation given.
func (p *tomlParser) skip(punctuation string) {
	for p.pos < len(p.text) {
		switch c := p.text[p.pos]; {
		case c == '#':
			p.doc.Comments = append(p.doc.Comments, Span{p.pos, lineEnd(p.text, p.pos)})
			p.pos = lineEnd(p.text, p.pos)
		case isBlank(c) || isLineBreak(c) || strings.IndexByte(punctuation, c) >= 0:
			p.pos++
		default:
			return
		}
	}
}

func (p *tomlParser) expression(e *unstable.Node) {
	p.skip("")
	start := p.pos
	if e.Kind == unstable.KeyValue {
		p.endStatement(start, p.pair(p.table, e))
		return
	}
	keys := p.keys(e)
	p.pos = skipBlanks(p.text, p.pos) + len("]")
	if e.Kind == unstable.ArrayTable {
		p.pos++
	}
	p.header(keys, Span{start, p.pos}, e.Kind == unstable.ArrayTable)
}

func (p *tomlParser) span(e *unstable.Node) Span {
	start := p.base + int(e.Raw.Offset)
	return Span{start, start + int(e.Raw.Length)}
}

// keys records the parts of a dotted key, and returns them.
func (p *tomlParser) keys(e *unstable.Node) []keyPart {
	first := len(p.doc.keys)
	for parts := e.Key(); parts.Next(); {
		span := p.span(parts.Node())
		p.doc.keys = append(p.doc.keys, keyPart{span: span, name: p.content(span, parts.Node().Data)})
		p.pos = span.End
	}
	return p.doc.keys[first:]
}

// content returns a decoded key or string, without a copy if it has no escapes.
func (p *tomlParser) content(span Span, data []byte) string {
	switch raw := p.doc.slice(span); len(raw) - len(data) {
	case 0:
		return raw
	case 2:
		return raw[1 : len(raw)-1]
	}
	return string(data)
}

func (p *tomlParser) pair(table *Node, e *unstable.Node) *Node {
	n := p.define(table, p.keys(e))
	p.skip("=")
	p.value(n, e.Value())
	for t := n.Parent; t.form == dottedInline; t = t.Parent {
		t.Span.End = p.pos
		t.Parent.hasDottedKeys = true
	}
	return n
}

func (p *tomlParser) value(n *Node, e *unstable.Node) {
	if e.Kind != unstable.Array && e.Kind != unstable.InlineTable {
		n.Span = p.span(e)
		p.pos = n.Span.End
		p.scalar(n, e)
		return
	}
	n.Kind, n.Span.Start = Object, p.pos
	if e.Kind == unstable.Array {
		n.Kind = Array
	}
	p.pos++
	p.checkDepth(n, Span{n.Span.Start, p.pos})
	for items := e.Children(); p.exceeded == nil && items.Next(); {
		p.skip(",")
		if n.Kind == Object {
			p.pair(n, items.Node())
		} else {
			p.value(p.child(n, ""), items.Node())
		}
	}
	p.skip(",")
	p.pos++
	n.Span.End = p.pos
}

func (p *tomlParser) scalar(n *Node, e *unstable.Node) {
	n.Text = p.doc.Raw(n)
	switch e.Kind {
	case unstable.String:
		n.Kind, n.Text = String, p.content(n.Span, e.Data)
	case unstable.Bool:
		n.Kind = Bool
	case unstable.Integer:
		number, err := strconv.ParseInt(n.Text, 0, 64)
		n.Kind, n.Text = Number, strconv.FormatInt(number, 10)
		if err != nil {
			p.report(malformed(n, n.Span, "this number is too large for TOML"))
		}
	case unstable.Float:
		n.Kind, n.Text = Number, strings.TrimPrefix(strings.ReplaceAll(n.Text, "_", ""), "+")
	default:
		n.Kind = Date
		var decoded map[string]any
		if toml.Unmarshal([]byte("date="+n.Text), &decoded) != nil {
			p.report(malformed(n, n.Span, "this is not a valid date or time"))
		}
	}
}

func (p *tomlParser) checkDepth(n *Node, span Span) {
	if p.exceeded == nil && n.depth() >= MaxDepth {
		p.exceeded = tooDeep(span)
	}
}

func (p *tomlParser) child(parent *Node, key string) *Node {
	n := p.node(parent)
	n.Key = key
	parent.setChildren(append(parent.Children, n), len(parent.Children))
	return n
}

// member adds a member to a table. It takes the place of one that has its key.
func (p *tomlParser) member(parent *Node, key *keyPart) *Node {
	old := parent.member(key.name)
	n := p.child(parent, key.name)
	n.KeySpan = key.span
	key.node = n
	if old != nil {
		old.Shadowed = true
		old.markBroken()
		p.report(malformed(n, key.span, label(n)+" is defined twice"))
	}
	return n
}

func (p *tomlParser) newTable(parent *Node, key *keyPart, how form, span Span) *Node {
	n := p.member(parent, key)
	n.Kind, n.form, n.Span = Object, how, span
	p.checkDepth(n, key.span)
	return n
}

// define creates the member that a pair's dotted key names.
func (p *tomlParser) define(table *Node, keys []keyPart) *Node {
	how := dotted
	if !table.isBlock() {
		how = dottedInline
	}
	for i := 0; i < len(keys)-1 && p.exceeded == nil; i++ {
		next := table.member(keys[i].name)
		if next == nil || next.form != how {
			next = p.newTable(table, &keys[i], how, keys[i].span)
		}
		keys[i].node = next
		table = next
	}
	return p.member(table, &keys[len(keys)-1])
}

// header opens the table that a [header] or [[header]] names.
func (p *tomlParser) header(keys []keyPart, span Span, isArray bool) {
	table := p.doc.Root
	for i := 0; i < len(keys) && p.exceeded == nil; i++ {
		key, last := &keys[i], i == len(keys)-1
		next := table.member(key.name)
		switch {
		case last && isArray:
			if next == nil || next.form != tableArray {
				next = p.newTable(table, key, tableArray, span)
				next.Kind = Array
			}
			item := p.child(next, "")
			item.Kind, item.form, item.Span = Object, headed, span
			p.checkDepth(item, span)
		case last && next != nil && next.form == implied:
			next.form, next.Span, next.KeySpan = headed, span, key.span
		case last:
			next = p.newTable(table, key, headed, span)
		case !next.isBlock():
			next = p.newTable(table, key, implied, span)
		}
		key.node = next
		table = next
		if table.form == tableArray {
			table = table.Children[len(table.Children)-1]
		}
	}
	p.table = table
	p.endStatement(span.Start, table)
}

// endStatement records a statement that ends here, and stretches the tables around it.
func (p *tomlParser) endStatement(start int, n *Node) {
	p.doc.statements = append(p.doc.statements, statement{Span{start, p.pos}, n, p.table})
	above := false
	for ; n.Parent != nil; n = n.Parent {
		grows := !above || n.form == implied || n.form == tableArray
		if n.isBlock() && grows {
			n.Span.End = p.pos
		}
		above = above || n == p.table
	}
}
