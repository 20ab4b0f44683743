package assist

import (
	"cmp"
	"strconv"
	"strings"

	"mcpconf/analysis/syntax"
)

// Completion is one thing that can be written at the cursor.
type Completion struct {
	Label string
	// Kind is "key", "value", "variable" or "snippet".
	Kind   string
	Detail string
	// Documentation is Markdown.
	Documentation string
	// Span is the text to replace. It lies on one line and holds the cursor.
	Span syntax.Span
	// Filter is what the text of Span before the cursor is matched against.
	Filter string
	// Snippet is the new text in the snippet syntax of LSP, and Text the same without tab stops.
	// Both are already indented for their place.
	Snippet, Text string
	// Also holds edits elsewhere, such as a comma after the member before.
	Also []syntax.Edit
}

// An offer is a completion before it is fitted to its site. Its key and value may hold tab stops.
type offer struct {
	label, kind, detail, documentation string
	// key is written at a key's place, and value after it or in a value's place.
	key   string
	value any
}

func (o offer) completion(span syntax.Span, filter, marked string) Completion {
	c := Completion{Label: o.label, Kind: o.kind, Detail: o.detail, Documentation: o.documentation, Span: span, Filter: filter}
	c.Snippet, c.Text = render(marked)
	return c
}

// fit writes offers out with the quotes, commas and indentation that the site needs.
func (s *site) fit(offers []offer) []Completion {
	if len(offers) == 0 {
		return nil
	}
	frame := s.frame()
	quote := quoteOf(s.text(s.span))
	completions := make([]Completion, len(offers))
	for i, o := range offers {
		text := s.print(o, frame.indent)
		if frame.alone && strings.ContainsAny(text, "\r\n") {
			style := s.tree.Style()
			inner := frame.indent + style.Indent
			text = style.Newline + inner + s.print(o, inner) + style.Newline + frame.indent
		}
		completions[i] = o.completion(s.span, quote+o.label+quote, frame.before+text+frame.after)
		completions[i].Also = frame.also
	}
	return completions
}

func (s *site) print(o offer, indent string) string {
	if s.slot != atKey {
		return s.tree.Print(o.value, indent)
	}
	key := syntax.Quote(o.key)
	sign := ": "
	if s.tree.TOML {
		sign = " = "
		if name := unmarked(o.key); syntax.QuoteTOMLKey(name) == name {
			key = o.key
		}
	}
	if s.keyOnly {
		return key
	}
	return key + sign + s.tree.Print(o.value, indent)
}

// A frame is what goes around any new text at a site.
type frame struct {
	before, after string
	also          []syntax.Edit
	// indent is that of the line on which the text starts.
	indent string
	// alone is set when the text will be all there is between two brackets on one line.
	alone bool
}

func (s *site) frame() frame {
	f := frame{indent: s.tree.IndentAt(s.span.Start)}
	previous, end := s.previous(s.span.Start)
	if isSign(previous) && end == s.span.Start {
		f.before = " "
	}
	if s.slot == blankFile || !s.inBrackets(s.parent) {
		return f
	}
	lead := s.lineBefore(s.span.Start)
	startsLine := strings.TrimSpace(lead) == ""
	if startsLine {
		f.indent = lead
		if missing, ok := strings.CutPrefix(s.childIndent(), lead); ok && s.node == nil {
			f.before = missing
			f.indent += missing
		}
	}
	if strings.IndexByte("{[,:=.", previous) < 0 {
		if end == s.span.Start {
			f.before = ", "
		} else {
			f.also = []syntax.Edit{{Span: syntax.Span{Start: end, End: end}, Text: ","}}
		}
	}
	next := s.next(s.span.End)
	rest := s.lineAfter(s.span.End)
	if !s.keyOnly && next != 0 && strings.IndexByte(",}]", next) < 0 {
		f.after = ","
		switch {
		case rest == "" || rest[0] != next:
		case startsLine:
			f.after += s.tree.Style().Newline + f.indent
		default:
			f.after += " "
		}
	}
	afterOpener := previous == '{' || previous == '['
	beforeCloser := strings.IndexAny(rest, "}]") == 0
	f.alone = !startsLine && afterOpener && beforeCloser
	return f
}

// childIndent is the indentation of the parent's children: the first one's, or one step in.
func (s *site) childIndent() string {
	if len(s.parent.Children) > 0 {
		first := s.parent.Children[0]
		if lead := s.lineBefore(cmp.Or(first.KeySpan.Start, first.Span.Start)); strings.TrimSpace(lead) == "" {
			return lead
		}
	}
	return s.tree.IndentAt(s.parent.Span.Start) + s.tree.Style().Indent
}

// splice offers text in place of a part of the string under the cursor, and closes the string if that ends it.
func (s *site) splice(o offer, span syntax.Span, filter, marked string) (Completion, bool) {
	escaped, ok := s.tree.Escape(s.node, marked)
	if token := s.text(s.span); !isClosed(token) && span.End == s.span.End {
		escaped += quoteOf(token) + s.frame().after
	}
	return o.completion(span, filter, escaped), ok
}

// around returns the text of the string under the cursor, as written, before and after it.
func (s *site) around() (before, after string) {
	return s.tree.Text[s.span.Start:s.offset], s.tree.Text[s.offset:s.span.End]
}

// Tab stops are marked with noncharacters, which pass through quoting and printing unchanged.
const (
	stopStart = "\ufdd0"
	stopOr    = "\ufdd1"
	stopEnd   = "\ufdd2"
)

// stop marks a tab stop that holds a text, or a choice between several.
func stop(texts ...string) string { return stopStart + strings.Join(texts, stopOr) + stopEnd }

var (
	snippetEscaper = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)
	choiceEscaper  = strings.NewReplacer(`\`, `\\`, ",", `\,`, "|", `\|`, stopOr, ",")
)

// render turns marked text into a snippet, and into plain text with the first of each choice.
func render(marked string) (snippet, text string) {
	for number := 1; ; number++ {
		before, rest, _ := strings.Cut(marked, stopStart)
		inside, after, found := strings.Cut(rest, stopEnd)
		if !found {
			return snippet + snippetEscaper.Replace(marked), text + marked
		}
		first, _, isChoice := strings.Cut(inside, stopOr)
		snippet += snippetEscaper.Replace(before) + "${" + strconv.Itoa(number)
		switch {
		case isChoice:
			snippet += "|" + choiceEscaper.Replace(inside) + "|"
		case inside != "":
			snippet += ":" + snippetEscaper.Replace(inside)
		}
		snippet += "}"
		text += before + first
		marked = after
	}
}

func unmarked(marked string) string {
	_, text := render(marked)
	return text
}
