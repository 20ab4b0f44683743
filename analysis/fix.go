package analysis

import (
	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"
)

// Fix applies the safe fixes, or all of them, until none is left. The change has no edits when there is nothing to fix.
func (p *Project) Fix(path string, unsafe bool) (check.Fixed, error) {
	c, err := p.checker()
	if err != nil {
		return check.Fixed{}, err
	}
	return c.Fix(path, unsafe)
}

// ProjectFix is a repair that changes other files too. [Project.Fix] never applies one.
type ProjectFix struct {
	Title string
	// Root is the folder that no change leads out of.
	Root    string
	Changes []plan.Change
}

// ProjectFix plans such a repair for a diagnostic of the file. It fails when there is none that can be made.
func (p *Project) ProjectFix(path string, diagnostic Diagnostic) (ProjectFix, bool) {
	c, err := p.checker()
	if err != nil || !diagnostic.MayHaveProjectFix {
		return ProjectFix{}, false
	}
	planned, ok := c.ProjectFix(path, diag.Finding{Rule: diagnostic.Rule, Span: syntax.Span(diagnostic.Span)})
	fix := ProjectFix{Title: planned.Title, Root: planned.Root}
	for _, change := range planned.Changes {
		fix.Changes = append(fix.Changes, change)
	}
	return fix, ok
}
