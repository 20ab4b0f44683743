// Package rule finds the mistakes in one config by itself. A rule has no state and names no
// host: what the host does about a mistake sets the severity and words the consequence.
package rule

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Examples holds each rule's example, as examples/<ID>.txtar.
//
//go:embed examples
var Examples embed.FS

// LimitExceeded is the id of the finding that says that a file was not checked in full.
const LimitExceeded = "limit-exceeded"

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
}

// MostFindings is how many findings of one file are reported.
const MostFindings = 1000

// Options change what a check looks at.
type Options struct {
	// Local turns on the rules about this machine.
	Local bool
	// AsHost leaves out our own settings, which change what is reported and not what the host does.
	AsHost bool
	// ForFixing keeps every finding, and words none.
	ForFixing bool
}

// CheckFile returns the findings of a file by itself, in the order of the text. The result must not be changed.
func CheckFile(files *project.Project, d *project.Document, options Options) []diag.Finding {
	check := func() []diag.Finding {
		if len(d.Host.Versions) > 0 && d.Stray == nil {
			return checkVersions(files, d, options)
		}
		p := NewPass(files, d, options)
		p.checkFile()
		return p.Results()
	}
	if options != (Options{}) {
		return check()
	}
	return d.Findings(check)
}

// CheckAsHost returns the findings that say what the host does with a file, whatever our settings silence.
func CheckAsHost(files *project.Project, d *project.Document) []diag.Finding {
	if !d.Settings.ChangesFindings() {
		return CheckFile(files, d, Options{})
	}
	type key struct{ *project.Document }
	return project.Remember(files, key{d}, func() []diag.Finding { return CheckFile(files, d, Options{AsHost: true}) })
}

// NewPass starts a check of a file.
func NewPass(files *project.Project, d *project.Document, options Options) *Pass {
	p := &Pass{Document: d, Files: files, options: options, settings: d.Settings}
	if options.AsHost {
		p.settings = &project.Settings{}
	}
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

// Begin gives the findings from here on to a rule, and reports whether that rule applies to the file.
func (p *Pass) Begin(r *Rule) bool {
	p.rule = r
	return p.runs(r)
}

func (p *Pass) checkFile() {
	p.rules = slices.DeleteFunc(All(), func(r *Rule) bool { return !p.runs(r) })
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

// Results returns the findings, in the order of the text.
func (p *Pass) Results() []diag.Finding {
	findings := make([]diag.Finding, len(p.findings))
	for i, f := range p.findings {
		findings[i] = *f
		if p.options.ForFixing {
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
	return InOrder(findings)
}

// InOrder sorts findings by their place in the text.
func InOrder(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return findings
}

func listsOffers(h *host.Host) bool { return h.ListsOffers }
