package syntax

// Growth is how much longer an edit makes a text.
func (e Edit) Growth() int { return len(e.Text) - (e.Span.End - e.Span.Start) }

// Compose returns the edits to a text that do what first does, and then second to the result of that. Both are in order.
func Compose(text string, first, second []Edit) (edits []Edit) {
	between := Apply(text, first)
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
		var inner []Edit
		for more := true; more; {
			switch {
			case len(first) > 0 && first[0].Span.Start+shift <= end:
				shift += first[0].Growth()
				end = max(end, first[0].Span.End+shift)
				first = first[1:]
			case len(second) > 0 && second[0].Span.Start <= end:
				edit := second[0]
				inner = append(inner, Edit{Span: Span{Start: edit.Span.Start - start, End: edit.Span.End - start}, Text: edit.Text})
				end = max(end, edit.Span.End)
				second = second[1:]
			default:
				more = false
			}
		}
		edits = append(edits, Edit{Span: Span{Start: from, End: end - shift}, Text: Apply(between[start:end], inner)})
	}
	return edits
}
