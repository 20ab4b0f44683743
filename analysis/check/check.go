// Package check judges a config in its project. To the findings of package rule it adds
// those that take other files to see, and it applies the fixes.
package check

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/secret"
)

// Checker checks and fixes over one view of the files.
type Checker struct {
	Files *project.Project
	// User is the view that the user's files are read from, when they count. With Local they always do.
	// It may be older than Files, and may be nil.
	User *project.Project
	// Local turns on the rules about this machine.
	Local bool
	// Rules limits findings and fixes to the rules with these ids, if there are any.
	Rules []string
}

// Check returns the findings of a file in its project, in the order of the text.
func (c Checker) Check(path string) ([]diag.Finding, error) {
	d, err := c.Files.Open(path)
	if err != nil {
		return nil, err
	}
	findings := c.dropInherited(d, c.findings(d, rule.Options{Local: c.Local}))
	for i, f := range findings {
		findings[i].Pointer = secret.Pointer(f.Node)
	}
	return findings, nil
}

// Diagnose returns the findings that say what becomes of a file's servers on this machine, without the fixes that need a plan.
func (c Checker) Diagnose(d *project.Document) []diag.Finding {
	if d.Silent() {
		return nil
	}
	_, findings := c.run(d, rule.OnThisMachine)
	return findings
}

func (c Checker) findings(d *project.Document, options rule.Options) []diag.Finding {
	if d.Silent() {
		return nil
	}
	options.OffRules = len(c.Rules) > 0
	p, findings := c.run(d, options)
	planner := plan.Planner{Files: c.Files}
	offerEntries(planner, d, findings)
	if !options.ForFixing && d.Stray == nil {
		offerConversions(planner, d, findings)
	}
	p.dropFixesThatHarmLinked(findings)
	if options.ForFixing || !c.Files.InEditor { // whoever picks a quick fix has the secret before their eyes
		dropFixesThatDiscardSecrets(planner, d, findings)
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return !c.wants(f) })
}

func dropFixesThatDiscardSecrets(planner plan.Planner, d *project.Document, findings []diag.Finding) {
	if !slices.ContainsFunc(findings, func(f diag.Finding) bool { return len(f.Fixes) > 0 }) {
		return
	}
	secrets := planner.PrivateSecrets(d)
	discards := func(fix diag.Fix) bool { return secrets.AreDiscardedBy(fix.Edits) }
	for i, f := range findings {
		if slices.ContainsFunc(f.Fixes, discards) {
			findings[i].Fixes = slices.DeleteFunc(slices.Clone(f.Fixes), discards)
		}
	}
}

func (c Checker) run(d *project.Document, options rule.Options) (*pass, []diag.Finding) {
	p := &pass{Pass: rule.NewPass(c.Files, d, options), checker: c, own: rule.CheckFile(c.Files, d, options), ruleIDs: ruleIDs}
	for _, r := range projectRules {
		if p.Begin(&rule.Rule{ID: r.ID, Local: r.Local}) {
			r.Run(p)
		}
	}
	findings := p.own
	if !options.ForFixing { // those for fixing are not shared with other callers, and may be a million
		findings = slices.Clone(findings)
	}
	return p, rule.InOrder(append(findings, p.Results()...))
}

// wants reports whether a finding is of one of the rules asked for. A file past a limit may hide theirs, so that always counts.
func (c Checker) wants(f diag.Finding) bool {
	return len(c.Rules) == 0 || f.Rule == rule.LimitExceeded || slices.Contains(c.Rules, f.Rule)
}
