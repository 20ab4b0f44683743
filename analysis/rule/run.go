package rule

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
	"slices"
	"sync"
)

// MostFindings is how many findings of one file are reported.
const MostFindings = 1000

// Options change what a check looks at.
type Options struct {
	// Local turns on the rules about this machine.
	Local bool
	// AsHost leaves out our own settings, which change what is reported and not what the host does.
	AsHost bool
	// EachServer reports a missing program or variable for each server that needs it, and not once in a file.
	EachServer bool
	// OffRules also runs the rules that are off by default.
	OffRules bool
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
	p.claimed = map[*syntax.Node]bool{}
	p.claimedWords = map[*model.Value]bool{}
	p.asked = map[question]bool{}
	if options.AsHost {
		p.settings = &project.Settings{}
	}
	return p
}

func (p *Pass) runs(r *Rule) bool {
	isOnThisMachine := p.options.Local && !p.Host.Process.Elsewhere
	switch {
	case r.Local && !isOnThisMachine, r.Off && !p.options.OffRules && p.settings.Severity(r.ID) == "":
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
	context := p.cleanContext()
	for _, s := range p.Servers {
		p.checkUnlessClean(s, context)
	}
	for _, s := range p.Unloaded {
		p.checkServer(s, false)
	}
}

func (p *Pass) checkServer(s *model.Server, loaded bool) {
	if p.isDone() || s.Node.Broken {
		return
	}
	p.entry = entry{server: s, variant: codec.Variant(p.Host, s.Variant), line: s.Line()}
	if !loaded || s.Node.Kind == syntax.Missing {
		p.claimEntry()
	}
	for _, p.rule = range p.rules {
		isOpen := !p.entry.claimed || p.rule.Unloaded
		if p.rule.Server != nil && isOpen {
			p.rule.Server(p, s)
		}
	}
	p.entry = entry{}
}

// Results returns the findings, in the order of the text.
func (p *Pass) Results() []diag.Finding {
	findings := slices.Grow([]diag.Finding(nil), len(p.findings))
	for _, f := range p.findings {
		findings = append(findings, *f)
	}
	if p.omitted != "" {
		end := syntax.Span{Start: len(p.Tree.Text), End: len(p.Tree.Text)}
		fault := fmt.Sprintf("only the first %d findings are shown", MostFindings)
		findings = append(findings, diag.Finding{Rule: LimitExceeded, Severity: p.omitted, Span: end, Fault: fault})
	}
	if !p.options.ForFixing {
		for i := range findings {
			finish(&findings[i])
		}
	}
	return InOrder(findings)
}

// finish composes a finding's message, and hides any secret that its words repeat.
func finish(f *diag.Finding) {
	f.Fault = secret.Redact(f.Fault)
	f.Outcome = secret.Redact(f.Outcome)
	f.Advice = secret.Redact(f.Advice)
	f.Compose()
	for i := range f.Fixes {
		f.Fixes[i].Title = secret.Redact(f.Fixes[i].Title)
	}
}

// InOrder sorts findings by their place in the text.
func InOrder(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return findings
}

// A keystroke changes one entry, and most others have no finding. Remembering those spares each of them all the rules.
var knownClean struct {
	sync.Mutex
	entries map[cleanKey]bool
}

// mostCleanEntries keeps the memory to about a megabyte more than the file in hand needs.
const mostCleanEntries = 1 << 14

// cleanKey holds all that the rules can see of a file from one entry, other than the entries beside it.
type cleanKey struct {
	host           *host.Host
	context, entry uint64
}

var cleanSeed = maphash.MakeSeed()

// cleanContext hashes what surrounds the entries of the file. It is zero when none may be remembered.
func (p *Pass) cleanContext() uint64 {
	// A TOML entry may be spread over the file.
	if p.options.Local || p.options.OffRules || p.Tree.TOML || p.Container == nil || len(p.claimed) > 0 {
		return 0
	}
	var settings string
	if p.settings.Tree != nil {
		settings = p.settings.Tree.Text
	}
	text := p.Tree.Text
	servers := p.Container.Span
	context := [...]any{p.File.Path, p.User, p.IsSyncSource(), settings, text[:servers.Start], text[servers.End:]}
	return maphash.Comparable(cleanSeed, context)
}

// checkUnlessClean runs the rules on an entry unless it is known to be clean.
// One whose rules asked about another file is not remembered.
func (p *Pass) checkUnlessClean(s *model.Server, context uint64) {
	// What is no server, such as an "env" after a closing brace too many, may belong to the entry before it.
	if context == 0 || s.Node.Parent == nil || s.Node.Broken || s.Guessed || s.Transport == model.NoTransport {
		p.checkServer(s, true)
		return
	}
	extent := p.Tree.Extent(s.Node)
	key := cleanKey{p.Host, context, maphash.Comparable(cleanSeed, [...]string{s.Node.Parent.Key, p.Tree.Text[extent.Start:extent.End]})}
	knownClean.Lock()
	known := knownClean.entries[key]
	knownClean.Unlock()
	if known {
		return
	}
	raised := p.raised
	lookups := p.Files.Lookups()
	p.checkServer(s, true)
	if p.raised != raised || p.Files.Lookups() != lookups || p.omitted != "" {
		return
	}
	knownClean.Lock()
	defer knownClean.Unlock()
	if knownClean.entries == nil || len(knownClean.entries) >= mostCleanEntries+len(p.Servers) {
		knownClean.entries = map[cleanKey]bool{}
	}
	knownClean.entries[key] = true
}
