package syntax

import "strings"

const (
	bom        = "\ufeff"
	whitespace = " \t\r\n"
)

// Style is how a file is laid out.
type Style struct{ Indent, Newline string }

var defaultStyle = Style{Indent: "  ", Newline: "\n"}

// Style returns the file's own indentation and line ends, or two spaces and "\n".
func (d *Document) Style() Style {
	if d.style == (Style{}) {
		return defaultStyle
	}
	return d.style
}

func newlineOf(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) detectStyle() {
	if d.Root == nil {
		return
	}
	if !d.TOML && len(d.Root.Children) > 0 && !strings.ContainsAny(d.Raw(d.Root), "\r\n") {
		first := d.Root.Children[0]
		d.oneLine = true
		d.compact = first.IsMember() && first.Kind != Missing && first.Span.Start == first.KeySpan.End+1
		return
	}
	for n := range d.Root.All() {
		if n.form != inline || len(n.Children) == 0 {
			continue
		}
		if inner, ok := d.lead(n.Children[0].start()); ok {
			if step, ok := strings.CutPrefix(inner, d.IndentAt(n.Span.Start)); ok && step != "" {
				d.style.Indent = step
				return
			}
		}
	}
}

// IndentAt returns the indentation of the line that holds offset.
func (d *Document) IndentAt(offset int) string {
	start := max(lineStart(d.Text, max(0, min(offset, len(d.Text)))), d.begin())
	return d.Text[start:skipBlanks(d.Text, start)]
}

// lead returns the blanks before offset, and whether nothing else precedes it on its line.
func (d *Document) lead(offset int) (string, bool) {
	start := blanksBefore(d.Text, offset)
	return d.Text[start:offset], start <= d.begin() || isLineBreak(d.Text[start-1])
}

// begin is the offset after the byte order mark.
func (d *Document) begin() int {
	if d.BOM {
		return len(bom)
	}
	return 0
}

func isBlank(c byte) bool     { return c == ' ' || c == '\t' }
func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

func atLineEnd(text string, i int) bool { return i >= len(text) || isLineBreak(text[i]) }

func skipBlanks(text string, i int) int {
	for i < len(text) && isBlank(text[i]) {
		i++
	}
	return i
}

func blanksBefore(text string, i int) int {
	for i > 0 && isBlank(text[i-1]) {
		i--
	}
	return i
}

// trimmedEnd is where the text before i ends, without white space.
func trimmedEnd(text string, i int) int { return len(strings.TrimRight(text[:i], whitespace)) }

func lineStart(text string, i int) int {
	for i > 0 && !isLineBreak(text[i-1]) {
		i--
	}
	return i
}

func lineEnd(text string, i int) int {
	for !atLineEnd(text, i) {
		i++
	}
	return i
}

func nextLine(text string, i int) int {
	i = lineEnd(text, i)
	if strings.HasPrefix(text[i:], "\r\n") {
		return i + 2
	}
	return min(i+1, len(text))
}
