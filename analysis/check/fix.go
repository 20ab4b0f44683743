package check

import (
	"cmp"
	"maps"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// A fix can uncover the next mistake, as a renamed root key does with the servers under it, and fixes that
// touch take a round each. The rounds end when they have read this much, though never before the third.
const (
	mostBytesFixed = 32 << 20
	mostRounds     = 1000
)

// Fixed is a file after its fixes. It has no edits when there was nothing to fix.
type Fixed struct {
	plan.Change
	// Variables are those that the user now has to set.
	Variables []string
	// Refusal says what harm the fixes would do. There are no edits then.
	Refusal string
}

// Fix applies the safe fixes of a file, or all of them, until none is left.
func (c Checker) Fix(path string, unsafe bool) (Fixed, error) {
	d, err := c.Files.Open(path)
	if err != nil {
		return Fixed{}, err
	}
	original := d
	before := d.Tree.Text
	var variables []string
	isOurs := c.Files.Installer(path) == nil
	for round := 0; isOurs && mayGoOn(round, d); round++ {
		var fixes [][]syntax.Edit
		for _, f := range c.findings(d, rule.Options{Local: c.Local, ForFixing: true}) {
			if i := slices.IndexFunc(f.Fixes, func(fix diag.Fix) bool { return fix.Safe || unsafe }); i >= 0 {
				fixes = append(fixes, f.Fixes[i].Edits)
				variables = append(variables, f.Fixes[i].Variables...)
			}
		}
		fixed := c.apply(d, fixes)
		if fixed.Tree.Text == d.Tree.Text {
			break
		}
		d = fixed
	}
	slices.Sort(variables)
	change := plan.Change{Path: path, Before: before, After: d.Tree.Text, Edits: difference(before, d.Tree.Text)}
	planner := plan.Planner{Files: c.Files, User: c.User}
	if harm := planner.HarmOfFixing(original, change); harm != "" {
		return Fixed{Change: plan.Change{Path: path, Before: before, After: before}, Refusal: harm}, nil
	}
	return Fixed{Change: change, Variables: slices.Compact(variables)}, nil
}

// HarmOf says what one fix of a finding would do to the host, or returns "". Taking a secret out is always the user's to ask.
func (c Checker) HarmOf(d *project.Document, finding diag.Finding, fix diag.Fix) string {
	if finding.Secret != nil || !plan.FixMayHarm(d) {
		return ""
	}
	change := plan.Change{Path: d.Path, Before: d.Tree.Text, After: syntax.Apply(d.Tree.Text, fix.Edits), Edits: fix.Edits}
	return plan.Planner{Files: c.Files, User: c.User}.HarmOfFixing(d, change)
}

func mayGoOn(round int, d *project.Document) bool {
	isAffordable := round < mostRounds && round*len(d.Tree.Text) < mostBytesFixed
	return round < 3 || isAffordable
}

// apply returns the document after one round of fixes, or as it is when they would break its syntax or take it past a limit.
func (c Checker) apply(d *project.Document, fixes [][]syntax.Edit) *project.Document {
	if len(fixes) == 0 {
		return d
	}
	breaks := func(fixed *project.Document) bool { return len(d.Tree.Problems) == 0 && len(fixed.Tree.Problems) > 0 }
	fixed := c.Files.Parse(d.Path, applyFixes(d.Tree.Text, fixes), c.Files.Host)
	if breaks(fixed) { // two fixes have each taken a comma that the other counted on
		fixed = c.Files.Parse(d.Path, applyFixes(d.Tree.Text, fixes[:1]), c.Files.Host)
	}
	if breaks(fixed) || fixed.Tree.PastLimit() {
		return d
	}
	return fixed
}

// applyFixes leaves out the fixes that come near an earlier one.
func applyFixes(text string, fixes [][]syntax.Edit) string {
	slices.SortStableFunc(fixes, func(a, b []syntax.Edit) int { return cmp.Compare(a[0].Span.Start, b[0].Span.Start) })
	var edits []syntax.Edit
	for _, fix := range fixes {
		if len(edits) == 0 || edits[len(edits)-1].Span.End < fix[0].Span.Start {
			edits = append(edits, fix...)
		}
	}
	return syntax.Apply(text, edits)
}

// difference returns the edits, of whole lines, that turn one text into another.
func difference(before, after string) []syntax.Edit {
	if before == after {
		return nil
	}
	if !utf8.ValidString(before) {
		return []syntax.Edit{{Span: syntax.Span{End: len(before)}, Text: after}}
	}
	var edits []syntax.Edit
	for _, edit := range udiff.Lines(before, after) {
		edits = append(edits, syntax.Edit{Span: syntax.Span{Start: edit.Start, End: edit.End}, Text: edit.New})
	}
	return edits
}

// faults weighs what is wrong with a file for its host. One error outweighs all warnings.
func faults(files *project.Project, d *project.Document) (weight int) {
	for _, f := range rule.CheckFile(files, d, rule.Options{AsHost: true, ForFixing: true}) {
		switch f.Severity {
		case diag.Error:
			weight += rule.MostFindings
		case diag.Warning:
			weight++
		}
	}
	return weight
}

// dropFixesThatHarmLinked takes away the fixes that would make the file wrong for another host, which reads it through a link.
// The fixes of one rule are tried together, to keep the cost in proportion.
func (p *pass) dropFixesThatHarmLinked(findings []diag.Finding) {
	type linkedKey struct{ path string }
	files := p.Files
	d := p.Document
	hasFixes := slices.ContainsFunc(findings, func(f diag.Finding) bool { return len(f.Fixes) > 0 })
	if !hasFixes || !project.Remember(p.lasting(), linkedKey{d.Path}, func() bool { return len(files.Linked(d)) > 0 }) {
		return
	}
	type group struct {
		rule   string
		choice int
	}
	for _, other := range files.Linked(d) {
		if other.Host.ID == d.Host.ID || len(d.Tree.Problems) > 0 {
			continue
		}
		before := faults(files, other)
		groups := map[group][][]syntax.Edit{}
		for _, f := range findings {
			for i, fix := range f.Fixes {
				groups[group{f.Rule, i}] = append(groups[group{f.Rule, i}], fix.Edits)
			}
		}
		maps.DeleteFunc(groups, func(_ group, fixes [][]syntax.Edit) bool {
			return faults(files, files.Parse(other.Path, applyFixes(d.Tree.Text, fixes), nil)) <= before
		})
		for i := range findings {
			f := &findings[i]
			fixes := f.Fixes
			f.Fixes = nil
			for choice, fix := range fixes {
				if groups[group{f.Rule, choice}] == nil {
					f.Fixes = append(f.Fixes, fix)
				}
			}
			if len(f.Fixes) == 0 && len(fixes) > 0 {
				f.Advise("but " + other.Host.Name + " reads the same file through a link, so give each host its own")
			}
		}
	}
}
