package check

import (
	"fmt"
	"maps"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
	"slices"
)

// dropFixesThatHarmLinked takes away the fixes that would make the file wrong for another host, which reads it through a link.
// The fixes of one rule are tried together, to keep the cost in proportion.
func (p *pass) dropFixesThatHarmLinked(findings []diag.Finding) {
	type linkedKey struct{ path string }
	files, d := p.Files, p.Document
	hasFixes := slices.ContainsFunc(findings, func(f diag.Finding) bool { return len(f.Fixes) > 0 })
	if !hasFixes || !project.Remember(p.lasting(), linkedKey{d.Path}, func() bool { return len(files.Linked(d)) > 0 }) {
		return
	}
	faults := func(d *project.Document) (n int) {
		for _, f := range rule.CheckFile(files, d, rule.Options{AsHost: true, ForFixing: true}) {
			n += map[diag.Severity]int{diag.Error: rule.MostFindings, diag.Warning: 1}[f.Severity]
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
