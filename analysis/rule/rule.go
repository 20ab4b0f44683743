// Package rule finds the mistakes in a config. A rule has no state and names no
// host: what the host does about a mistake sets the severity and words the consequence.
package rule

import (
	"cmp"
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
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
	// For limits the rule to the hosts with some trait.
	For func(*host.Host) bool

	// File runs once. Server runs for each entry that parses, in the order of the list of rules.
	File   func(p *Pass)
	Server func(p *Pass, s *model.Server)
	// Project runs after those, and may compare the file with others and use their findings.
	Project func(p *Pass)
}

// MostFindings is how many findings of one file are reported.
const MostFindings = 1000

// Options change what a check looks at.
type Options struct {
	// Local turns on the rules about this machine.
	Local bool
	// User is the view that the user's files are read from, when they count. With Local they always do.
	User *project.Project
	// AsHost leaves out our own settings, which change what is reported and not what the host does.
	AsHost bool
	// forFixing keeps every finding, and words none.
	forFixing bool
}

// CheckFile returns the findings of a file by itself, in the order of the text. The result must not be changed.
func CheckFile(files *project.Project, d *project.Document, options Options) []diag.Finding {
	check := func() []diag.Finding {
		if len(d.Host.Versions) > 0 && d.Stray == nil {
			return checkVersions(files, d, options)
		}
		p := newPass(files, d, options)
		p.checkFile()
		return p.results()
	}
	if options != (Options{}) {
		return check()
	}
	return d.Findings(check)
}

// Check returns the findings of a file in its project, in the order of the text.
func Check(files *project.Project, d *project.Document, options Options) []diag.Finding {
	if d.Silent() {
		return nil
	}
	p := newPass(files, d, options)
	p.planner = Planner(files)
	options.User = nil // only the rules about the project use it
	for _, p.rule = range p.rules {
		if p.rule.Project != nil {
			p.rule.Project(p)
		}
	}
	findings := CheckFile(files, d, options)
	if len(p.findings) > 0 || !options.forFixing { // those that are remembered must not be changed
		findings = inOrder(slices.Concat(findings, p.results()))
	}
	if !options.forFixing && d.Stray == nil {
		paste.OfferConversion(d.PasteFile(), findings)
	}
	p.dropFixesThatHarmLinked(findings)
	return findings
}

// Planner plans with the rules as its judge.
func Planner(files *project.Project) plan.Planner {
	return plan.Planner{Files: files, Check: func(d *project.Document) []diag.Finding { return CheckFile(files, d, Options{}) }}
}

func newPass(files *project.Project, d *project.Document, options Options) *Pass {
	p := &Pass{Document: d, Files: files, options: options, settings: d.Settings, known: All, loader: Loader(files, nil)}
	if options.AsHost {
		p.settings = &project.Settings{}
	}
	p.rules = slices.DeleteFunc(All(), func(r *Rule) bool { return !p.runs(r) })
	return p
}

func (p *Pass) runs(r *Rule) bool {
	switch {
	case r.Local && (!p.options.Local || p.Host.Process.Elsewhere), r.Off && p.settings.Severity(r.ID) == "":
		return false
	case p.Stray != nil:
		return r.Unloaded
	}
	return r.For == nil || r.For(p.Host)
}

func (p *Pass) checkFile() {
	for _, p.rule = range p.rules {
		if p.rule.File != nil {
			p.rule.File(p)
		}
	}
	clean := p.cleanEntries()
	for _, s := range p.Servers {
		clean.check(s, func() { p.checkServer(s, true) })
	}
	for _, s := range p.Unloaded {
		p.checkServer(s, false)
	}
}

func (p *Pass) checkServer(s *model.Server, loaded bool) {
	if p.isDone() {
		return
	}
	p.entry = entry{server: s, variant: codec.Variant(p.Host, s.Variant), line: s.Line()}
	p.entry.explained = !loaded || s.Node.Kind == syntax.Missing
	for _, p.rule = range p.rules {
		if p.rule.Server != nil && !s.Node.Broken && (!p.entry.explained || p.rule.Unloaded) {
			p.rule.Server(p, s)
		}
	}
	p.entry = entry{}
}

func (p *Pass) results() []diag.Finding {
	findings := make([]diag.Finding, len(p.findings))
	for i, f := range p.findings {
		findings[i] = *f
		if p.options.forFixing {
			continue
		}
		findings[i].Message, findings[i].Consequence = secret.Redact(f.Message), secret.Redact(f.Consequence)
		for j := range f.Fixes {
			f.Fixes[j].Title = secret.Redact(f.Fixes[j].Title)
		}
	}
	if p.omitted != "" {
		findings = append(findings, diag.Finding{
			Rule: limitExceeded.ID, Severity: p.omitted, Span: syntax.Span{Start: len(p.Tree.Text), End: len(p.Tree.Text)},
			Message: fmt.Sprintf("only the first %d findings are shown", MostFindings),
		})
	}
	return inOrder(findings)
}

func inOrder(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return findings
}

func listsOffers(h *host.Host) bool { return h.ListsOffers }

// IsAmong reports whether a finding is of one of some rules, if any are named. A file past a limit may hide theirs, so that always counts.
func IsAmong(rules []string, f diag.Finding) bool {
	return len(rules) == 0 || f.Rule == limitExceeded.ID || slices.Contains(rules, f.Rule)
}
