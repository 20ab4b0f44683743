package paste

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

// Removals returns the edits that take the pieces out of a file, in order, and where each piece was in the result.
func (found Found) Removals(tree *syntax.Document) (edits []syntax.Edit, offsets []int) {
	for _, piece := range found.Pieces {
		edits = append(edits, piece.removal(tree))
	}
	all := append(slices.Clone(found.commas), edits...)
	slices.SortStableFunc(all, func(a, b syntax.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for i, edit := range edits {
		offset := edit.Span.Start
		for _, earlier := range all[:slices.Index(all, edit)] {
			offset += earlier.Growth()
		}
		if found.Pieces[i].isValue {
			offset++ // between the braces
		}
		offsets = append(offsets, offset)
	}
	return all, offsets
}

// removal takes a piece away, with its lines if it has them to itself. Its comments stay, in the file's own syntax.
func (p Piece) removal(tree *syntax.Document) syntax.Edit {
	text := tree.Text
	span := p.Span
	newline := tree.Style().Newline
	indent := tree.IndentAt(span.Start)
	marker := "// "
	if tree.TOML {
		marker = "# "
	}
	var comments string
	for _, comment := range p.comments {
		comments += indent + marker + comment + newline
	}
	before, after := strings.TrimRight(text[:span.Start], " \t"), strings.TrimLeft(text[span.End:], " \t")
	startsLine := strings.TrimPrefix(before, "\ufeff") == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")
	if startsLine && !p.isValue && lineLength(after) == 0 {
		after = strings.TrimPrefix(after, newline)
		if comments == "" && strings.HasSuffix(before, newline+newline) {
			after = strings.TrimPrefix(after, newline) // one blank line is enough
		}
		return syntax.Edit{Span: syntax.Span{Start: len(before), End: len(text) - len(after)}, Text: comments}
	}
	if comments != "" {
		comments = newline + comments + indent
	}
	isLast := lineLength(after) == 0 || after[0] == '}'
	switch {
	case p.isValue:
		comments = "{" + comments + "}"
	case !startsLine && isLast:
		span.Start = len(before)
	default:
		span.End = len(text) - len(after)
	}
	return syntax.Edit{Span: span, Text: comments}
}
