package rule

import (
	"fmt"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// Pass is one check of one file.
type Pass struct {
	*project.Document
	Files    *project.Project
	options  Options
	settings *project.Settings

	// rules holds those that run.
	rules    []*Rule
	rule     *Rule
	entry    entry
	findings []*diag.Finding
	// claimed holds the nodes that already have a finding, so that one mistake gives one.
	claimed map[*syntax.Node]bool
	// raised counts the findings, whether kept or not.
	raised int
	// omitted is the worst severity among those past the limit.
	omitted diag.Severity

	// Worked out once, when a rule first asks.
	outside    validation
	usedInputs map[string]bool
	asked      map[[2]string]bool
	variables  *codec.Variables
	sharing    sharing
}

// entry is what the rules have learnt so far about the server in hand.
type entry struct {
	server  *model.Server
	variant *shape.Schema
	line    model.Line
	// launch is the well-known server that line starts, once a rule has asked, and words are those that have a finding.
	launch *launch
	words  map[*model.Value]bool
	// explained is set once a finding accounts for the whole entry.
	explained bool
	// targetExplained is set once a finding accounts for a missing command or URL.
	targetExplained bool
	validation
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

// IsFirst reports whether this is the first time that the rule in hand asks about a name: one missing program is one finding.
func (p *Pass) IsFirst(name string) bool {
	key := [2]string{p.rule.ID, name}
	if p.asked == nil {
		p.asked = map[[2]string]bool{}
	}
	first := !p.asked[key]
	p.asked[key] = true
	return first
}

// SetServer names the server that the findings from here on are about. Nil stands for none.
func (p *Pass) SetServer(s *model.Server) { p.entry.server = s }

// Variant returns the schema of the server in hand.
func (p *Pass) Variant() *shape.Schema { return p.entry.variant }

// Report adds a finding on a value. The message goes on with what the host does about it.
func (p *Pass) Report(n *syntax.Node, effect diag.Effect, format string, args ...any) *Report {
	if s := p.entry.server; s != nil && p.Host.On.BadServerIn != nil {
		effect = p.Host.On.BadServerIn(s, effect)
	}
	return p.reportAsIs(n, effect, format, args...)
}

// reportAsIs is Report for a fault that the host meets before it looks at the entry.
func (p *Pass) reportAsIs(n *syntax.Node, effect diag.Effect, format string, args ...any) *Report {
	subject := "the servers that use it"
	if s := p.entry.server; s != nil {
		subject = "server " + diag.Quote(s.Name)
		// A switch with a finding of its own may not work.
		if effect == diag.FailsToStart && s.Disabled() && (s.Excluded || !p.Claimed(s.Field(model.Enabled).Node)) {
			return p.Warn(n, "%s, so %s will fail once it is enabled", fmt.Sprintf(format, args...), subject)
		}
	}
	consequence := p.Consequence(effect, subject)
	r := p.add(n, effect.Severity(), p.word(format+"%s", append(args, consequence)...))
	r.finding.Effect, r.finding.Consequence = effect, consequence
	return r
}

// Consequence words what the host does to a subject, such as `server "db"`.
func (p *Pass) Consequence(effect diag.Effect, subject string) string {
	switch s := p.entry.server; {
	case p.Host == host.Generic && effect.LosesFile():
		return ", so no host can read this file"
	case p.Host == host.Settings && effect.LosesFile():
		return ", so some settings may be lost"
	case p.Host.IsSettingsFile() && effect == diag.RejectsFile:
		return ", so " + p.Host.Name + " ignores every setting in this file"
	case p.Host.IsSettingsFile() && effect == diag.LoadsNothing:
		return ", so " + p.Host.Name + " cannot read this file"
	case effect == diag.FailsToStart && (p.Host == host.Generic || p.Host.Process.Start == host.ByOthers):
		effect = diag.Unusable
	case effect == diag.FailsToStart && s != nil && s.Transport.Remote():
		return ", so " + p.Host.Name + " cannot connect to " + subject
	}
	return effect.Consequence(p.Host.Name, subject)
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

func (p *Pass) add(n *syntax.Node, severity diag.Severity, message string) *Report {
	f := &diag.Finding{Severity: severity, Message: message, Node: n, Span: p.spanOf(n)}
	if s := p.entry.server; s != nil {
		f.Server = s.Name
	}
	return p.Keep(f)
}

// Keep adds a finding of the rule in hand, as far as the settings and the limit allow.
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
		p.findings = append(p.findings, f)
		return &Report{f, p}
	}
	return &Report{finding: f}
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

// failure is the effect of an entry that passes the host's checks and cannot work.
func (p *Pass) failure() diag.Effect { return p.Host.Process.Start.Failure() }

// neverStarts reports whether the file only describes its servers.
func (p *Pass) neverStarts() bool { return p.Host.Process.Start == host.Never }

// spanOf is the smallest span that stands for a value: a list or object is shown by its key or its opening bracket.
func (p *Pass) spanOf(n *syntax.Node) syntax.Span {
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
