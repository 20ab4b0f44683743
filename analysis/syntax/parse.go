package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const maxProblems = 1000

// ParseJSON reads JSON, with or without comments and trailing commas.
func ParseJSON(text string) *Document { return parse(text, false) }

// ParseTOML reads TOML 1.0 or 1.1.
func ParseTOML(text string) *Document { return parse(text, true) }

func parse(text string, toml bool) *Document {
	if len(text) > MaxSize {
		return unread(text, toml, tooLarge)
	}
	if problem, ok := utf16Problem(text); ok {
		return unread(text, toml, problem)
	}
	read := readJSON
	if toml {
		read = readTOML
	}
	d := read(text)
	if len(d.Problems) > 0 && d.Root != nil {
		d = readUnwrapped(d, read)
	}
	d.checkUTF8()
	slices.SortStableFunc(d.Problems, byStart)
	d.detectStyle()
	return d
}

func byStart(a, b Problem) int { return cmp.Compare(a.Span.Start, b.Span.Start) }

var (
	tooLarge       = Problem{Kind: Limit, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	tooManyValues  = Problem{Kind: Limit, Message: "the file has more values and variables than the limit of 1,000,000"}
	tooManyServers = Problem{Kind: Limit, Message: "the file has more servers than the limit of 10,000"}
)

func tooDeep(span Span) *Problem {
	return &Problem{Kind: Limit, Span: span, Message: fmt.Sprintf("values are nested deeper than the limit of %d levels", MaxDepth)}
}

// LimitVariables returns d, or a refusal if its values and variables together pass MaxValues.
func (d *Document) LimitVariables(variablesIn func(text string) int) *Document {
	if len(d.Text) <= MaxValues {
		return d // each takes a byte at least
	}
	total := d.values
	for n := range d.Root.All() {
		total += variablesIn(n.Key) + variablesIn(n.Text)
		if total > MaxValues {
			return unread(d.Text, d.TOML, tooManyValues)
		}
	}
	return d
}

// LimitServers returns d, or a refusal if it holds more than MaxServers. Only the file's host can count them.
func (d *Document) LimitServers(count int) *Document {
	if count > MaxServers {
		return unread(d.Text, d.TOML, tooManyServers)
	}
	return d
}

func newDocument(text string, toml bool) *Document {
	return &Document{
		Text: text, TOML: toml, BOM: strings.HasPrefix(text, bom),
		lineStarts: sync.OnceValue(func() []int { return LineStarts(text) }), escapes: new(sync.Map),
		style: Style{Indent: defaultStyle.Indent, Newline: newlineOf(text)},
	}
}

func unread(text string, toml bool, why Problem) *Document {
	d := newDocument(text, toml)
	d.BOM, d.Problems = false, []Problem{why}
	return d
}

// builder is what the two parsers share: it allocates nodes and collects problems.
type builder struct {
	doc      *Document
	slab     []Node
	repeated map[string]int // the index in Problems, by repair
	exceeded *Problem       // the limit that ends the parsing
}

func (b *builder) node(parent *Node) *Node {
	b.doc.values++
	if b.doc.values > MaxValues {
		b.exceeded = &tooManyValues
	}
	if len(b.slab) == 0 {
		b.slab = make([]Node, min(8+len(b.doc.Text)/32, 256))
	}
	n := &b.slab[0]
	b.slab = b.slab[1:]
	n.Parent = parent
	return n
}

func (b *builder) finish() *Document {
	if b.exceeded != nil {
		return unread(b.doc.Text, b.doc.TOML, *b.exceeded)
	}
	return b.doc
}

func (b *builder) full() bool { return len(b.doc.Problems) >= maxProblems }

func (b *builder) report(problem Problem) {
	problem.Node.markBroken()
	if !b.full() {
		b.doc.Problems = append(b.doc.Problems, problem)
	}
}

// reportOnce is for a mistake that repeats all through a file. Only the first
// place is reported, and its repair covers the others.
func (b *builder) reportOnce(problem Problem) {
	if i, ok := b.repeated[problem.Repair]; ok {
		problem.Node.markBroken()
		first := &b.doc.Problems[i]
		first.Edits = append(first.Edits, problem.Edits...)
		first.Safe = first.Safe && problem.Safe
		return
	}
	if b.repeated == nil {
		b.repeated = map[string]int{}
	}
	if !b.full() {
		b.repeated[problem.Repair] = len(b.doc.Problems)
	}
	b.report(problem)
}

func malformed(n *Node, span Span, message string) Problem {
	return Problem{Node: n, Span: span, Message: message}
}

func (p Problem) repaired(title string, safe bool, edits ...Edit) Problem {
	p.Repair, p.Safe, p.Edits = title, safe, edits
	return p
}

func insertion(offset int, text string) Edit { return Edit{Span{offset, offset}, text} }

// label names n for a message. What a broken file has in a key's place may be a
// value, and so a secret: only a short, plain key that has a value is quoted.
func label(n *Node) string {
	switch {
	case !n.IsMember():
		return "this value"
	case len(n.Key) > 32 || !isPlainKey(n.Key):
		return "this key"
	case n.Kind == Missing && n.Span.Start == n.KeySpan.End:
		return "this key"
	}
	return Quote(n.Key)
}

func isPlainKey(key string) bool {
	odd := func(r rune) bool { return !isBareKeyChar(r) && !strings.ContainsRune("$.@/", r) }
	return key != "" && !strings.ContainsFunc(key, odd)
}

func noValue(n *Node) Problem { return malformed(n, n.KeySpan, label(n)+" has no value") }

const (
	doubleQuotes = "\"“”„"
	singleQuotes = "'‘’"
)

func isQuote(r rune) bool { return strings.ContainsRune(doubleQuotes+singleQuotes, r) }

// closersOf returns the quotes that may end a string, the straight one first.
func closersOf(opener rune) string {
	if strings.ContainsRune(singleQuotes, opener) {
		return singleQuotes
	}
	return doubleQuotes
}

func curlyQuotes(n *Node, span Span, edits ...Edit) Problem {
	return malformed(n, span, "curly quotes stand in place of straight ones").
		repaired("Straighten the quotes", true, edits...)
}

var pythonWords = map[string]string{"True": "true", "False": "false", "None": "null"}

func pythonWord(n *Node, span Span, word string) Problem {
	return malformed(n, span, fmt.Sprintf("%s is Python's spelling of %s", word, pythonWords[word])).
		repaired("Replace Python's spellings", true, Edit{span, pythonWords[word]})
}

// isOddSpace reports whether r is invisible, but is not a space, tab or line end.
func isOddSpace(r rune) bool {
	invisible := unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
	return invisible && !strings.ContainsRune(whitespace, r)
}

func oddSpace(n *Node, span Span, r rune) Problem {
	name, replacement := "an unusual space", " "
	switch {
	case r == 0xa0 || r == 0x202f:
		name = "a no-break space"
	case r == 0x200b:
		name, replacement = "a zero-width space", ""
	case !unicode.IsSpace(r):
		name, replacement = "an invisible character", ""
	}
	return malformed(n, span, fmt.Sprintf("%s (%U) stands outside a string", name, r)).
		repaired("Replace the invisible characters", true, Edit{span, replacement})
}
