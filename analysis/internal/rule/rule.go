// Package rule finds the mistakes in a config. A rule has no state and names no
// host: what the host does about a mistake sets the severity and words the consequence.
package rule

import (
	"cmp"
	"fmt"
	"slices"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/secret"
	"mcpconf/analysis/internal/syntax"
)

// Rule is one kind of mistake. Its example, examples/<ID>.txtar, is both a test and its page.
type Rule struct {
	ID, Summary string
	// Off is set on a rule that runs only when the settings give it a severity.
	Off bool
	// Local is set on a rule about this machine.
	Local bool
	// Unloaded is set on a rule that also looks at the servers that the host does not load.
	Unloaded bool

	// File runs once. Server runs for each entry that parses, in the order of the list of rules.
	File   func(p *Pass)
	Server func(p *Pass, s *model.Server)
}

// MostFindings is how many findings of one file are reported.
const MostFindings = 1000

// Counting the rest stops in a file this large, once it has this many.
const (
	largeFile   = 256 << 10
	mostCounted = 100 * MostFindings
)

// Options add to what [Check] can see in the file.
type Options struct {
	// Local turns on the rules about this machine.
	Local bool
	// Drift holds the findings of the rule "out-of-sync", which need a plan for generating.
	Drift []diag.Finding
}

// Check returns the findings of a file that has a host, in the order of the text.
func Check(files *project.Project, d *project.Document, options Options) []diag.Finding {
	p := &Pass{Document: d, Files: files, options: options, known: All()}
	rules := slices.DeleteFunc(All(), func(r *Rule) bool {
		return r.Local && !options.Local || r.Off && d.Settings.Severity(r.ID) == "" || d.Stray != nil && r != unreadFile && !r.Unloaded
	})
	for _, p.rule = range rules {
		if p.rule.File != nil {
			p.rule.File(p)
		}
	}
	for _, s := range d.Servers {
		if p.hasCountedEnough() {
			break
		}
		id, known := p.fingerprint(s, len(rules))
		if known && isKnownClean(id) {
			continue
		}
		before := p.raised
		if p.checkServer(s, rules, true); known && p.raised == before && !p.Claimed(s.Node) {
			rememberClean(id)
		}
	}
	for _, s := range d.Unloaded {
		p.checkServer(s, rules, false)
	}
	return p.results()
}

func (p *Pass) hasCountedEnough() bool {
	return p.omitted >= mostCounted && p.worstOmitted == diag.Error && len(p.Tree.Text) > largeFile
}

func (p *Pass) checkServer(s *model.Server, rules []*Rule, loaded bool) {
	p.entry = entry{server: s, variant: codec.Variant(p.Host, s.Variant), run: s.Invocation()}
	p.entry.pkg, _ = p.entry.run.Package()
	p.entry.settled = !loaded || s.Node.Broken || s.Node.Kind == syntax.Missing
	for _, p.rule = range rules {
		if p.rule.Server != nil && !p.hasCountedEnough() && (!p.entry.settled || p.rule.Unloaded && !s.Node.Broken) {
			p.rule.Server(p, s)
		}
	}
	p.entry = entry{}
}

func (p *Pass) results() []diag.Finding {
	findings := make([]diag.Finding, len(p.findings))
	for i, f := range p.findings {
		findings[i] = *f
		findings[i].Message = secret.Redact(f.Message)
		for j := range f.Fixes {
			f.Fixes[j].Title = secret.Redact(f.Fixes[j].Title)
		}
	}
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	if p.omitted > 0 {
		end := syntax.Span{Start: len(p.Tree.Text), End: len(p.Tree.Text)}
		message := fmt.Sprintf("%d more findings are not shown", p.omitted)
		if len(p.Tree.Text) > largeFile {
			message = "at least " + message
		}
		findings = append(findings, diag.Finding{Rule: limitExceeded.ID, Severity: p.worstOmitted, Message: message, Span: end})
	}
	return findings
}
