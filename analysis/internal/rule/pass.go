package rule

import (
	"fmt"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/shape"
	"mcpconf/analysis/internal/syntax"
)

// Pass is one check of one file.
type Pass struct {
	*project.Document
	Files   *project.Project
	options Options

	rule     *Rule
	entry    entry
	findings []*diag.Finding
	// claimed holds the nodes that already have a finding, so that one mistake gives one.
	claimed      map[*syntax.Node]bool
	omitted      int
	worstOmitted diag.Severity

	// What several rules need to know about the part of the file outside the servers.
	outside survey
}

// entry is what the rules have learnt so far about the server in hand.
type entry struct {
	server *model.Server
	// settled is set once a finding accounts for the whole entry.
	settled bool
	// targetExplained is set once a finding accounts for a missing command or URL.
	targetExplained bool
	survey
}

// Claim keeps later rules away from a node, and reports whether it was free.
func (p *Pass) Claim(n *syntax.Node) bool {
	if p.claimed[n] {
		return false
	}
	if p.claimed == nil {
		p.claimed = map[*syntax.Node]bool{}
	}
	p.claimed[n] = true
	return true
}

// Claimed reports whether a finding accounts for n, or for a value around it.
func (p *Pass) Claimed(n *syntax.Node) bool {
	for ; n != nil && len(p.claimed) > 0; n = n.Parent {
		if p.claimed[n] {
			return true
		}
	}
	return false
}

// Variant returns the schema of the server in hand.
func (p *Pass) Variant() *shape.Schema { return codec.Variant(p.Host, p.entry.server.Variant) }

// Report adds a finding on a value. The message goes on with what the host does about it.
func (p *Pass) Report(n *syntax.Node, effect diag.Effect, format string, args ...any) *Report {
	subject := "this server"
	if s := p.entry.server; s != nil {
		subject = "server " + diag.Quote(s.Name)
		if p.Host.On.BadServerIn != nil {
			effect = p.Host.On.BadServerIn(s, effect)
		}
	}
	return p.add(n, effect.Severity(), fmt.Sprintf(format, args...)+effect.Consequence(p.Host.Name, subject))
}

// Warn adds a warning whose message is complete.
func (p *Pass) Warn(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Warning, fmt.Sprintf(format, args...))
}

// Note adds advice whose message is complete.
func (p *Pass) Note(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Info, fmt.Sprintf(format, args...))
}

// Hint adds the mildest advice.
func (p *Pass) Hint(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Hint, fmt.Sprintf(format, args...))
}

func (p *Pass) add(n *syntax.Node, severity diag.Severity, message string) *Report {
	f := &diag.Finding{Rule: p.rule.ID, Severity: severity, Message: message, Node: n, Span: p.spanOf(n)}
	if s := p.entry.server; s != nil {
		f.Server = s.Name
	}
	return p.keep(f)
}

// keep applies the settings and the limit to a finding.
func (p *Pass) keep(f *diag.Finding) *Report {
	if severity := p.Settings.Severity(f.Rule); severity != "" {
		f.Severity = severity
	}
	switch {
	case f.Severity == diag.Off || p.Settings.Ignores(f.Rule, p.Path, f.Server):
	case len(p.findings) >= MostFindings:
		p.omitted++
		if p.worstOmitted != diag.Error && (p.worstOmitted != diag.Warning || f.Severity == diag.Error) {
			p.worstOmitted = f.Severity
		}
	default:
		p.findings = append(p.findings, f)
		return &Report{f, p}
	}
	return &Report{finding: f}
}

// spanOf is the smallest span that stands for a value: a list or object is shown by its key or its opening bracket.
func (p *Pass) spanOf(n *syntax.Node) syntax.Span {
	switch {
	case n == nil:
		return syntax.Span{}
	case n.Kind != syntax.Object && n.Kind != syntax.Array:
		return n.Span
	case n.IsMember():
		return n.KeySpan
	}
	return syntax.Span{Start: n.Span.Start, End: min(n.Span.Start+1, n.Span.End)}
}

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
	r.finding.Message += "; " + fmt.Sprintf(format, args...)
	return r
}

// See links another place in the same file.
func (r *Report) See(span syntax.Span, message string) *Report {
	if r.pass != nil {
		r.finding.Related = append(r.finding.Related, diag.Related{Path: r.pass.Path, Span: span, Message: message})
	}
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
	if edits, err := e.Edits(); err == nil && !losesComment(r.pass.Tree, edits) {
		r.Edits(safety, title, edits...)
	}
	return r
}

// Edits offers a repair that is already worked out.
func (r *Report) Edits(safety Safety, title string, edits ...syntax.Edit) *Report {
	if len(edits) > 0 {
		r.finding.Fixes = append(r.finding.Fixes, diag.Fix{Title: title, Safe: bool(safety), Edits: edits})
	}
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
	return r.Fix(safety, "Remove "+label(n), func(e *syntax.Editor) { e.Remove(n) })
}

// Rename offers another key for the node at fault.
func (r *Report) Rename(safety Safety, key string) *Report {
	return r.Fix(safety, "Rename to "+diag.Quote(key), func(e *syntax.Editor) { e.Rename(r.finding.Node, key) })
}

// label names a value in a message, without repeating it.
func label(n *syntax.Node) string {
	switch {
	case n == nil || n.Parent == nil:
		return "the file"
	case n.IsMember():
		return diag.Quote(n.Key)
	}
	return fmt.Sprintf("item %d of %s", n.Index()+1, label(n.Parent))
}
