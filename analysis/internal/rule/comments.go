package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/syntax"
)

// losesComment reports whether the edits remove a comment that they do not write again.
func losesComment(tree *syntax.Document, edits []syntax.Edit) bool {
	for _, edit := range edits {
		first, _ := slices.BinarySearchFunc(tree.Comments, edit.Span.Start, func(c syntax.Span, at int) int { return c.Start - at })
		for _, comment := range tree.Comments[first:] {
			if comment.End > edit.Span.End {
				break
			}
			line, _, _ := strings.Cut(tree.Text[comment.Start:comment.End], "\n")
			if !slices.ContainsFunc(edits, func(e syntax.Edit) bool { return strings.Contains(e.Text, strings.TrimSpace(line)) }) {
				return true
			}
		}
	}
	return false
}
