package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

const byteOrderMark = "\ufeff"

// position counts from 1. A column counts code points.
type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

type region struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// locate finds every span in one pass, since a file can be one long line with a thousand findings.
func locate(text string, spans []syntax.Span) func(syntax.Span) region {
	var offsets []int
	for _, span := range spans {
		offsets = append(offsets, span.Start, span.End)
	}
	slices.Sort(offsets)

	positions := make([]position, len(offsets))
	lineStarts := syntax.LineStarts(text)
	here := position{1, 1}
	counted := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	for i, offset := range offsets {
		for here.Line < len(lineStarts) && lineStarts[here.Line] <= offset {
			counted = lineStarts[here.Line]
			here = position{here.Line + 1, 1}
		}
		if end := min(offset, len(text)); end > counted {
			here.Column += utf8.RuneCountInString(text[counted:end])
			counted = end
		}
		positions[i] = here
	}
	return func(span syntax.Span) region {
		start, _ := slices.BinarySearch(offsets, span.Start)
		end, _ := slices.BinarySearch(offsets, span.End)
		return region{positions[start], positions[end]}
	}
}

const (
	excerptLength = 120 // characters shown of a longer line
	excerptLead   = 40  // of which this many come before the fault
	ellipsis      = "..."
)

// excerpt returns the line on which a span starts, and the carets that go under it.
// Its cost does not depend on the length of the line.
func excerpt(text string, span syntax.Span) (line, carets string) {
	first := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	start := min(max(span.Start, first), len(text))

	from, before := walkBack(text, first, start, excerptLength)
	to, after := walkForward(text, start, excerptLength)
	if before+after > excerptLength {
		from, before = walkBack(text, first, start, max(excerptLead, excerptLength-after))
		to, _ = walkForward(text, start, excerptLength-before)
	}
	end := min(max(span.End, start), to)

	lead, fault, rest := shown(text[from:start]), shown(text[start:end]), shown(text[end:to])
	if from > first && !isLineEnd(text[from-1]) {
		lead = ellipsis + lead
	}
	if to < len(text) && !isLineEnd(text[to]) {
		rest += ellipsis
	}
	indent := width(defuse(lead))
	return defuse(lead + fault + rest), strings.Repeat(" ", indent) + strings.Repeat("^", max(1, width(fault)))
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

func walkBack(text string, first, offset, limit int) (reached, characters int) {
	for ; characters < limit && offset > first && !isLineEnd(text[offset-1]); characters++ {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		offset -= size
	}
	return offset, characters
}

func walkForward(text string, offset, limit int) (reached, characters int) {
	for ; characters < limit && offset < len(text) && !isLineEnd(text[offset]); characters++ {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset, characters
}

func shown(source string) string {
	return diag.Escape(strings.ReplaceAll(source, "\t", "    "), diag.Invisible)
}

// width returns the number of terminal cells that printable text takes.
func width(text string) int {
	cells := 0
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case unicode.Is(wide, r):
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

// wide holds the main blocks of East Asian and emoji characters. One that it misses moves a caret by a cell.
var wide = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x1100, Hi: 0x115f, Stride: 1},
		{Lo: 0x2e80, Hi: 0xa4cf, Stride: 1},
		{Lo: 0xac00, Hi: 0xd7a3, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
		{Lo: 0xfe30, Hi: 0xfe6f, Stride: 1},
		{Lo: 0xff01, Hi: 0xff60, Stride: 1},
		{Lo: 0xffe0, Hi: 0xffe6, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x1f300, Hi: 0x1f64f, Stride: 1},
		{Lo: 0x1f680, Hi: 0x1f6ff, Stride: 1},
		{Lo: 0x1f900, Hi: 0x1faff, Stride: 1},
		{Lo: 0x20000, Hi: 0x3fffd, Stride: 1},
	},
}
