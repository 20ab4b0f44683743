package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var unsupportedComment = &Rule{
	ID:      "unsupported-comment",
	Summary: "The file has a comment, and the host reads strict JSON.",
	File: func(p *Pass) {
		if p.Host.Syntax.Comments == diag.Accepts {
			return
		}
		// Lines that are commented out together are one mistake.
		for comments := p.Tree.Comments; len(comments) > 0; {
			n := 1
			for n < len(comments) && strings.TrimSpace(p.Tree.Text[comments[n-1].End:comments[n].Start]) == "" {
				n++
			}
			var edits []syntax.Edit
			for _, comment := range comments[:n] {
				if edit, last := p.Tree.RemoveComment(comment), len(edits)-1; last >= 0 && edit.Span.Start <= edits[last].Span.End {
					edits[last].Span.End = edit.Span.End
				} else {
					edits = append(edits, edit)
				}
			}
			p.reportLeniency(syntax.Span{Start: comments[0].Start, End: comments[n-1].End}, p.Host.Syntax.Comments, "a comment").
				Edits(Unsafe, "Remove the comment", edits...)
			comments = comments[n:]
		}
	},
}
