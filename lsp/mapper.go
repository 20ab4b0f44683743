package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"mcpconf/analysis/syntax"

	"go.lsp.dev/protocol"
)

// mapper converts between the byte offsets of one text and the protocol's lines and UTF-16 columns.
type mapper struct {
	text       string
	lineStarts []int
	// last is the latest answer of position. Counting on from it keeps a file of one long line linear.
	last struct{ line, offset, column int }
}

func newMapper(text string) *mapper {
	return &mapper{text: text, lineStarts: syntax.LineStarts(text)}
}

// newDiskMapper is for a file that the editor has yet to load. Editors do not count a byte order mark as a column.
func newDiskMapper(text string) *mapper {
	const mark = "\uFEFF"
	m := newMapper(text)
	if strings.HasPrefix(text, mark) {
		m.lineStarts[0] = len(mark)
		m.last.offset = len(mark)
	}
	return m
}

// line returns the span of a line, without its line end.
func (m *mapper) line(number uint32) syntax.Span {
	if int64(number) >= int64(len(m.lineStarts)) {
		return syntax.Span{Start: len(m.text), End: len(m.text)}
	}
	start := m.lineStarts[number]
	end := len(m.text)
	if int(number)+1 < len(m.lineStarts) {
		end = m.lineStarts[number+1]
	}
	return syntax.Span{Start: start, End: start + len(strings.TrimRight(m.text[start:end], "\r\n"))}
}

// offset clamps a position to the end of its line, or of the text.
func (m *mapper) offset(p protocol.Position) int {
	line := m.line(p.Line)
	remaining := int64(p.Character)
	for i, r := range m.text[line.Start:line.End] {
		remaining -= int64(utf16.RuneLen(r))
		if remaining < 0 {
			return line.Start + i
		}
	}
	return line.End
}

func (m *mapper) position(offset int) protocol.Position {
	offset = max(min(offset, len(m.text)), m.lineStarts[0])
	line, exact := slices.BinarySearch(m.lineStarts, offset)
	if !exact {
		line--
	}
	bounds := m.line(uint32(line))
	offset = min(offset, bounds.End)
	for offset > bounds.Start && offset < bounds.End && !utf8.RuneStart(m.text[offset]) {
		offset--
	}

	last := &m.last
	if last.line != line {
		last.line = line
		last.offset = bounds.Start
		last.column = 0
	}
	if offset >= last.offset {
		last.column += utf16Length(m.text[last.offset:offset])
	} else {
		last.column -= utf16Length(m.text[offset:last.offset])
	}
	last.offset = offset
	return protocol.Position{Line: uint32(line), Character: uint32(last.column)}
}

func utf16Length(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

func (m *mapper) span(r protocol.Range) syntax.Span {
	start, end := m.offset(r.Start), m.offset(r.End)
	return syntax.Span{Start: min(start, end), End: max(start, end)}
}

func (m *mapper) rangeOf(span syntax.Span) protocol.Range {
	return protocol.Range{Start: m.position(span.Start), End: m.position(span.End)}
}

func (m *mapper) textEdits(edits []syntax.Edit) []protocol.TextEdit {
	var converted []protocol.TextEdit
	for _, edit := range edits {
		converted = append(converted, protocol.TextEdit{Range: m.rangeOf(edit.Span), NewText: edit.Text})
	}
	return converted
}

// touches also holds for spans that only meet, since a cursor at the end of a word is on that word.
func touches(a, b syntax.Span) bool { return a.Start <= b.End && b.Start <= a.End }
