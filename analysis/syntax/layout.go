package syntax

import (
	"sort"
	"strings"
)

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
	switch i := strings.IndexByte(text, '\n'); {
	case i > 0 && text[i-1] == '\r':
		return "\r\n"
	case i < 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}

// LineStarts returns the offset at which each line starts. A line ends with LF, CRLF or CR.
func LineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	if !strings.Contains(text, "\r") { // most files, and much the quicker
		for line := range strings.Lines(text) {
			if line[len(line)-1] == '\n' {
				starts = append(starts, starts[len(starts)-1]+len(line))
			}
		}
		return starts
	}
	for end := lineEnd(text, 0); end < len(text); {
		start := nextLine(text, end)
		starts = append(starts, start)
		end = lineEnd(text, start)
	}
	return starts
}

// Line returns the number of the line that holds offset, counting from 1.
func (d *Document) Line(offset int) int { return sort.SearchInts(d.lineStarts(), max(offset, 0)+1) }

func hasLineBreak(text string) bool { return strings.ContainsAny(text, "\r\n") }

func (d *Document) detectStyle() {
	if d.Root == nil {
		return
	}
	if !d.TOML && len(d.Root.Children) > 0 && !hasLineBreak(d.Raw(d.Root)) {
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
			// Unlike IndentAt, this needs no table of all the lines.
			start := max(strings.LastIndexAny(d.Text[:n.Span.Start], "\r\n")+1, d.begin())
			if step, ok := strings.CutPrefix(inner, d.Text[start:skipBlanks(d.Text, start)]); ok && step != "" {
				d.style.Indent = step
				return
			}
		}
	}
}

// IndentAt returns the indentation of the line that holds offset.
func (d *Document) IndentAt(offset int) string {
	start := max(d.lineStarts()[d.Line(offset)-1], d.begin())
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
func isOpener(c byte) bool    { return c == '{' || c == '[' }
func isCloser(c byte) bool    { return c == '}' || c == ']' }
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
