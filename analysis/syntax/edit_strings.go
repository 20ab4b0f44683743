package syntax

// SetStrings makes a list hold these strings, and leaves alone the items at either end that it already holds.
func (e *Editor) SetStrings(list *Node, texts []string) {
	items := list.Children
	same := func(n *Node, text string) bool { return n.Kind == String && n.Text == text }
	start, end := CommonEnds(items, texts, same)
	items, texts = items[start:len(items)-end], texts[start:len(texts)-end]
	for i := range max(len(items), len(texts)) {
		switch {
		case i >= len(texts):
			e.Remove(items[i])
		case i >= len(items):
			e.Insert(list, start+len(items), "", texts[i])
		case !same(items[i], texts[i]):
			e.Set(items[i], texts[i])
		}
	}
}

// CommonEnds counts the pairs that match at the start of two lists, and then at their end.
func CommonEnds[A, B any](a []A, b []B, match func(A, B) bool) (start, end int) {
	for start < min(len(a), len(b)) && match(a[start], b[start]) {
		start++
	}
	for start+end < min(len(a), len(b)) && match(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	return start, end
}
