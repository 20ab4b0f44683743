package rule

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

// Report is a finding that can still be added to.
type Report struct {
	finding *diag.Finding
	// pass is nil when the finding is dropped, so that no time goes into its fixes.
	pass *Pass
}

// At moves the finding to a span.
func (r *Report) At(span syntax.Span) *Report {
	r.finding.Span = span
	return r
}

// OnKey moves the finding from a member's value to its key.
func (r *Report) OnKey() *Report {
	if r.finding.Node.IsMember() {
		r.finding.Span = r.finding.Node.KeySpan
	}
	return r
}

// Within moves the finding to a part of its string.
func (r *Report) Within(start, end int) *Report {
	if r.pass != nil {
		r.finding.Span = r.pass.Tree.Inner(r.finding.Node, start, end)
	}
	return r
}

// Advise ends the message with what to do.
func (r *Report) Advise(format string, args ...any) *Report {
	if r.finding.Message != "" {
		r.finding.Message += "; " + fmt.Sprintf(format, args...)
	}
	return r
}

// See links another place in the same file.
func (r *Report) See(span syntax.Span, message string) *Report {
	if r.pass != nil {
		r.SeeIn(r.pass.Path, span, message)
	}
	return r
}

// SeeIn links a place in any file.
func (r *Report) SeeIn(path string, span syntax.Span, message string) *Report {
	r.finding.Related = append(r.finding.Related, diag.Related{Path: path, Span: span, Message: message})
	return r
}

// Safety says whether a fix is certainly what was meant, and loses nothing.
type Safety bool

// The two kinds of fix.
const (
	Safe   Safety = true
	Unsafe Safety = false
)

// Fix offers a repair. One that the editor cannot make, or that would cost a comment, is not offered.
func (r *Report) Fix(safety Safety, title string, edit func(e *syntax.Editor)) *Report {
	if r.pass == nil {
		return r
	}
	e := r.pass.Tree.Edit()
	edit(e)
	return r.offer(safety, title, e)
}

func (r *Report) offer(safety Safety, title string, e *syntax.Editor) *Report {
	if edits, err := e.Edits(); err == nil && !losesComment(r.pass.Tree, edits) {
		r.Edits(safety, title, edits...)
	}
	return r
}

// Edits offers a repair that is already worked out.
func (r *Report) Edits(safety Safety, title string, edits ...syntax.Edit) *Report {
	if len(edits) > 0 && r.pass != nil {
		// The mistake may be all that keeps the host from starting a server that is meant to be off.
		if s := r.pass.entry.server; s != nil && r.finding.Effect.Fatal() && !s.Disabled() && codec.IsMeantOff(s) && !isSwitch(r.finding.Node) {
			safety = Unsafe
		}
		r.finding.Fixes = append(r.finding.Fixes, diag.Fix{Title: title, Safe: bool(safety), Edits: edits})
	}
	return r
}

func isSwitch(n *syntax.Node) bool { return n != nil && (n.Key == "enabled" || n.Key == "disabled") }

// Project offers a repair that changes other files too. It is planned only when an editor asks, after the pass has ended.
func (r *Report) Project(plan func() (diag.ProjectFix, bool)) *Report {
	r.finding.ProjectFix = plan
	return r
}

// Set offers another value for the node at fault.
func (r *Report) Set(safety Safety, title string, value any) *Report {
	return r.Fix(safety, title, func(e *syntax.Editor) { e.Set(r.finding.Node, value) })
}

// Replace offers other text for the part of a string that the finding is on. See [Report.Within].
func (r *Report) Replace(safety Safety, title, text string) *Report {
	if r.pass == nil {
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
