package rule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// A fix can uncover the next mistake, as a renamed root key does with the servers under it, and fixes that
// touch take a round each. The rounds end when they have read this much, though never before the third.
const (
	mostBytesFixed = 32 << 20
	mostRounds     = 1000
)

// Fix applies the safe fixes of a file, or all of them, until none is left, and returns the text
// and the variables that now have to be set.
func Fix(files *project.Project, d *project.Document, as *host.Host, options Options, rules []string, unsafe bool) (text string, variables []string) {
	options.forFixing = true
	for round := 0; round < 3 || round < mostRounds && round*len(d.Tree.Text) < mostBytesFixed; round++ {
		var fixes [][]syntax.Edit
		for _, f := range Check(files, d, options) {
			if i := slices.IndexFunc(f.Fixes, func(fix diag.Fix) bool { return fix.Safe || unsafe }); i >= 0 && IsAmong(rules, f) {
				fixes, variables = append(fixes, f.Fixes[i].Edits), append(variables, f.Fixes[i].Variables...)
			}
		}
		if len(fixes) == 0 {
			break
		}
		breaks := func(fixed *project.Document) bool { return len(d.Tree.Problems) == 0 && len(fixed.Tree.Problems) > 0 }
		fixed := files.Parse(d.Path, applyFixes(d.Tree.Text, fixes), as)
		if breaks(fixed) { // two fixes have each taken a comma that the other counted on
			fixed = files.Parse(d.Path, applyFixes(d.Tree.Text, fixes[:1]), as)
		}
		if breaks(fixed) || fixed.Tree.PastLimit() || fixed.Tree.Text == d.Tree.Text {
			break
		}
		d = fixed
	}
	slices.Sort(variables)
	return d.Tree.Text, slices.Compact(variables)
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

// dropFixesThatHarmLinked takes away the fixes that would make the file wrong for another host, which reads it through a link.
// The fixes of one rule are tried together, to keep the cost in proportion.
func (p *Pass) dropFixesThatHarmLinked(findings []diag.Finding) {
	type linkedKey struct{ path string }
	files, d := p.Files, p.Document
	hasFixes := slices.ContainsFunc(findings, func(f diag.Finding) bool { return len(f.Fixes) > 0 })
	if !hasFixes || !project.Remember(p.lasting(), linkedKey{d.Path}, func() bool { return len(files.Linked(d)) > 0 }) {
		return
	}
	faults := func(d *project.Document) (n int) {
		for _, f := range CheckFile(files, d, Options{AsHost: true, forFixing: true}) {
			n += map[diag.Severity]int{diag.Error: MostFindings, diag.Warning: 1}[f.Severity]
		}
		return n
	}
	type group struct {
		rule   string
		choice int
	}
	for _, other := range files.Linked(d) {
		if other.Host.ID == d.Host.ID || len(d.Tree.Problems) > 0 {
			continue
		}
		groups, before := map[group][][]syntax.Edit{}, faults(other)
		for _, f := range findings {
			for i, fix := range f.Fixes {
				groups[group{f.Rule, i}] = append(groups[group{f.Rule, i}], fix.Edits)
			}
		}
		maps.DeleteFunc(groups, func(_ group, fixes [][]syntax.Edit) bool {
			return faults(files.Parse(other.Path, applyFixes(d.Tree.Text, fixes), nil)) <= before
		})
		for i := range findings {
			f, fixes := &findings[i], findings[i].Fixes
			f.Fixes = nil
			for choice, fix := range fixes {
				if groups[group{f.Rule, choice}] == nil {
					f.Fixes = append(f.Fixes, fix)
				}
			}
			if len(f.Fixes) == 0 && len(fixes) > 0 {
				f.Message += fmt.Sprintf("; but %s reads the same file through a link, so give each host its own", other.Host.Name)
			}
		}
	}
}
