package check

import (
	"maps"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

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
