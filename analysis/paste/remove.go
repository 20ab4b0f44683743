package paste

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

// removals returns the edits that take the pieces out of a file, in order, and where each piece was in the result.
func (found Found) removals(tree *syntax.Document) (edits []syntax.Edit, places []int) {
	for _, piece := range found.Pieces {
		edits = append(edits, piece.removal(tree))
	}
	all := append(slices.Clone(found.commas), edits...)
	slices.SortStableFunc(all, func(a, b syntax.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for i, edit := range edits {
		place := edit.Span.Start
		for _, earlier := range all[:slices.Index(all, edit)] {
			place += growth(earlier)
		}
		if found.Pieces[i].isValue {
			place++ // between the braces
		}
		places = append(places, place)
	}
	return all, places
}

func growth(edit syntax.Edit) int { return len(edit.Text) - (edit.Span.End - edit.Span.Start) }

// removal takes a piece away, with its lines if it has them to itself. Its comments stay, in the file's own syntax.
func (p Piece) removal(tree *syntax.Document) syntax.Edit {
	text, span := tree.Text, p.Span
	newline, indent, marker := tree.Style().Newline, tree.IndentAt(span.Start), "// "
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
		if after = strings.TrimPrefix(after, newline); comments == "" && strings.HasSuffix(before, newline+newline) {
			after = strings.TrimPrefix(after, newline) // one blank line is enough
		}
		return syntax.Edit{Span: syntax.Span{Start: len(before), End: len(text) - len(after)}, Text: comments}
	}
	if comments != "" {
		comments = newline + comments + indent
	}
	switch {
	case p.isValue:
		comments = "{" + comments + "}"
	case !startsLine && (lineLength(after) == 0 || after[0] == '}'):
		span.Start = len(before)
	default:
		span.End = len(text) - len(after)
	}
	return syntax.Edit{Span: span, Text: comments}
}

// compose returns the edits to a text that do what first does, and then second to the result of that. Both are in order.
func compose(text string, first, second []syntax.Edit) (edits []syntax.Edit) {
	between := syntax.Apply(text, first)
	shift := 0 // from text to between, after the edits of first so far
	for len(first)+len(second) > 0 {
		start := len(between)
		if len(first) > 0 {
			start = first[0].Span.Start + shift
		}
		if len(second) > 0 {
			start = min(start, second[0].Span.Start)
		}
		// Edits that touch in between become one.
		from, end := start-shift, start
		var inner []syntax.Edit
		for more := true; more; {
			switch {
			case len(first) > 0 && first[0].Span.Start+shift <= end:
				shift += growth(first[0])
				end, first = max(end, first[0].Span.End+shift), first[1:]
			case len(second) > 0 && second[0].Span.Start <= end:
				edit := second[0]
				inner = append(inner, syntax.Edit{Span: syntax.Span{Start: edit.Span.Start - start, End: edit.Span.End - start}, Text: edit.Text})
				end, second = max(end, edit.Span.End), second[1:]
			default:
				more = false
			}
		}
		edits = append(edits, syntax.Edit{Span: syntax.Span{Start: from, End: end - shift}, Text: syntax.Apply(between[start:end], inner)})
	}
	return edits
}
