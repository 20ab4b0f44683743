package rule

import (
	"fmt"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Report is a finding that can still be added to.
type Report struct {
	finding *diag.Finding
	// pass is nil when the finding is dropped, so that no time goes into its fixes.
	pass *Pass
}

// Report adds a finding on a value. The message goes on with what the host does about it.
func (p *Pass) Report(n *syntax.Node, effect diag.Effect, format string, args ...any) *Report {
	if s := p.entry.server; s != nil && p.Host.On.BadServerIn != nil {
		effect = p.Host.On.BadServerIn(s, effect)
	}
	return p.reportAsIs(n, effect, format, args...)
}

// reportAsIs is Report for a fault that the host meets before it looks at the entry.
func (p *Pass) reportAsIs(n *syntax.Node, effect diag.Effect, format string, args ...any) *Report {
	if s := p.entry.server; s != nil {
		// A switch with a finding of its own may not work.
		isSwitchedOff := !s.Excluded && s.Disabled() && !p.Claimed(s.Field(model.Enabled).Node)
		isOff := isSwitchedOff || s.Excluded
		if effect == diag.FailsToStart && isOff {
			return p.Warn(n, "%s, so %s will fail once it is enabled", fmt.Sprintf(format, args...), p.subject())
		}
	}
	r := p.add(n, effect.Severity(), p.word(format, args...))
	r.finding.Effect = effect
	if !p.options.ForFixing {
		r.finding.Outcome = p.Outcome(effect, p.subject())
	}
	return r
}

// subject names what a finding's effect falls on.
func (p *Pass) subject() string {
	if s := p.entry.server; s != nil {
		return "server " + diag.Quote(s.Name)
	}
	return "the servers that use it"
}

// Outcome words what the host does to a subject, such as `server "db"`.
func (p *Pass) Outcome(effect diag.Effect, subject string) string {
	isStartedByOthers := p.Host == host.Generic || p.Host.Process.Start == host.ByOthers
	switch s := p.entry.server; {
	case p.Host == host.Generic && effect.LosesFile():
		return "no host can read this file"
	case p.Host == host.Settings && effect.LosesFile():
		return "some settings may be lost"
	case p.Host.IsSettingsFile() && effect == diag.RejectsFile:
		return p.Host.Name + " ignores every setting in this file"
	case p.Host.IsSettingsFile() && effect == diag.LoadsNothing:
		return p.Host.Name + " cannot read this file"
	case effect == diag.FailsToStart && isStartedByOthers:
		effect = diag.Unusable
	case effect == diag.FailsToStart && s != nil && s.Transport.Remote():
		return p.Host.Name + " cannot connect to " + subject
	}
	return effect.Outcome(p.Host.Name, subject)
}

// Error adds an error whose message is complete.
func (p *Pass) Error(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Error, p.word(format, args...))
}

// Warn adds a warning whose message is complete.
func (p *Pass) Warn(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Warning, p.word(format, args...))
}

// Note adds advice whose message is complete.
func (p *Pass) Note(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Info, p.word(format, args...))
}

// Hint adds the mildest advice.
func (p *Pass) Hint(n *syntax.Node, format string, args ...any) *Report {
	return p.add(n, diag.Hint, p.word(format, args...))
}

func (p *Pass) add(n *syntax.Node, severity diag.Severity, fault string) *Report {
	f := &diag.Finding{Severity: severity, Fault: fault, Node: n, Span: spanOf(n)}
	if s := p.entry.server; s != nil {
		f.Server = s.Name
	}
	return p.Keep(f)
}

// Keep adds a finding of the rule in hand, as far as the settings and the limit allow. Its Message is composed later.
func (p *Pass) Keep(f *diag.Finding) *Report {
	f.Rule = p.rule.ID
	p.raised++
	if severity := p.settings.Severity(f.Rule); severity != "" {
		f.Severity = severity
	}
	switch {
	case f.Severity == diag.Off || p.settings.Ignores(f.Rule, p.Path, f.Server):
	case p.IsFull():
		p.omitted = diag.Worse(p.omitted, f.Severity)
	default:
		p.joinLastFixes()
		p.findings = append(p.findings, f)
		return &Report{f, p}
	}
	return &Report{finding: f}
}

// joinLastFixes makes one finding of the last two, if they are past those that are shown and mend items of one list alike.
// A list may have a million wrong items, and a finding for each would fill the memory.
func (p *Pass) joinLastFixes() {
	count := len(p.findings)
	if count <= MostFindings {
		return
	}
	earlier := p.findings[count-2]
	later := p.findings[count-1]
	if earlier.Rule != later.Rule || !mendsItem(earlier) || !mendsItem(later) || earlier.Node.Parent != later.Node.Parent {
		return
	}
	fix := &earlier.Fixes[0]
	next := later.Fixes[0]
	if fix.Safe == next.Safe && fix.Edits[len(fix.Edits)-1].Span.End < next.Edits[0].Span.Start {
		fix.Edits = append(fix.Edits, next.Edits...)
		p.findings = p.findings[:count-1]
	}
}

// mendsItem reports whether a finding's one fix rewrites a list's item that is a number, and so holds no secret.
func mendsItem(f *diag.Finding) bool {
	isNumber := f.Node.Is(syntax.Number) && f.Node.Parent.Is(syntax.Array)
	return isNumber && len(f.Fixes) == 1 && f.Fixes[0].Edits[0].Span == f.Node.Span
}

// IsFull reports whether further findings are only counted.
func (p *Pass) IsFull() bool { return len(p.findings) >= MostFindings && !p.options.ForFixing }

// isDone reports whether no further finding can change the result.
func (p *Pass) isDone() bool { return p.omitted == diag.Error }

// word formats a message, unless nobody will read it.
func (p *Pass) word(format string, args ...any) string {
	if p.options.ForFixing || p.IsFull() {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// isDropped reports whether the settings or the limit have left the finding out.
func (r *Report) isDropped() bool { return r.pass == nil }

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
	if !r.isDropped() {
		r.finding.Span = r.pass.Tree.Inner(r.finding.Node, start, end)
	}
	return r
}

// Advise ends the message with what to do.
func (r *Report) Advise(format string, args ...any) *Report {
	if r.finding.Fault != "" { // otherwise nobody will read it
		r.finding.Advise(fmt.Sprintf(format, args...))
	}
	return r
}

// See links another place in the same file.
func (r *Report) See(span syntax.Span, message string) *Report {
	if !r.isDropped() {
		r.SeeIn(r.pass.Path, span, message)
	}
	return r
}

// SeeIn links a place in any file.
func (r *Report) SeeIn(path string, span syntax.Span, message string) *Report {
	r.finding.Related = append(r.finding.Related, diag.Related{Path: path, Span: span, Message: message})
	return r
}

// spanOf is the smallest span that stands for a value: a list or object is shown by its key or its opening bracket.
func spanOf(n *syntax.Node) syntax.Span {
	switch {
	case n == nil:
		return syntax.Span{}
	case !n.IsCollection():
		return n.Span
	case n.IsMember():
		return n.KeySpan
	}
	return syntax.Span{Start: n.Span.Start, End: min(n.Span.Start+1, n.Span.End)}
}
