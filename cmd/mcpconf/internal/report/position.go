package report

import (
	"slices"
	"strings"
	"unicode/utf8"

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
