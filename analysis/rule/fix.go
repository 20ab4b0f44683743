package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Safety says whether a fix is certainly what was meant, and loses nothing.
type Safety bool

// The two kinds of fix.
const (
	Safe   Safety = true
	Unsafe Safety = false
)

// Fix offers a repair. One that the editor cannot make, or that would cost a comment, is not offered.
func (r *Report) Fix(safety Safety, title string, edit func(e *syntax.Editor)) *Report {
	if r.isDropped() {
		return r
	}
	e := r.pass.Tree.Edit()
	edit(e)
	return r.offer(safety, title, e)
}

func (r *Report) offer(safety Safety, title string, e *syntax.Editor) *Report {
	if edits, err := e.Edits(); err == nil && !LosesComment(r.pass.Tree, edits) {
		r.Edits(safety, title, edits...)
	}
	return r
}

// Edits offers a repair that is already worked out.
func (r *Report) Edits(safety Safety, title string, edits ...syntax.Edit) *Report {
	if len(edits) == 0 || r.isDropped() {
		return r
	}
	if keepsOff(r.finding, r.pass.entry.server) {
		safety = Unsafe
	}
	r.finding.Fixes = append(r.finding.Fixes, diag.Fix{Title: title, Safe: bool(safety), Edits: edits})
	return r
}

// keepsOff reports whether a mistake may be all that keeps the host from starting a server that is meant to be off.
func keepsOff(f *diag.Finding, s *model.Server) bool {
	if s == nil || !f.Effect.Fatal() || s.Disabled() || !codec.IsMeantOff(s) {
		return false
	}
	return f.Node == nil || !slices.Contains([]string{"enabled", "disabled"}, f.Node.Key)
}

// ChangeTo offers another string for the node at fault, under a title that repeats it.
func (r *Report) ChangeTo(safety Safety, text string) *Report {
	return r.Set(safety, "Change to "+diag.Quote(text), text)
}

// Set offers another value for the node at fault.
func (r *Report) Set(safety Safety, title string, value any) *Report {
	return r.Fix(safety, title, func(e *syntax.Editor) { e.Set(r.finding.Node, value) })
}

// Replace offers other text for the part of a string that the finding is on. See [Report.Within].
func (r *Report) Replace(safety Safety, title, text string) *Report {
	if r.isDropped() {
		return r
	}
	if escaped, ok := r.pass.Tree.Escape(r.finding.Node, text); ok {
		r.Edits(safety, title, syntax.Edit{Span: r.finding.Span, Text: escaped})
	}
	return r
}

// Remove offers to take the node at fault out of the file.
func (r *Report) Remove(safety Safety) *Report {
	n := r.finding.Node
	return r.Fix(safety, "Remove "+diag.Label(n), func(e *syntax.Editor) { e.Remove(n) })
}

// Rename offers another key for the node at fault.
func (r *Report) Rename(safety Safety, key string) *Report {
	return r.Fix(safety, "Rename to "+diag.Quote(key), func(e *syntax.Editor) { e.Rename(r.finding.Node, key) })
}

// LosesComment reports whether the edits remove a comment that they do not write again.
func LosesComment(tree *syntax.Document, edits []syntax.Edit) bool {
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
