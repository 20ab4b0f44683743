package analysis

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

// Fix applies the safe fixes, or all of them, until none is left. The change has no edits when there is nothing to fix.
func (p *Project) Fix(path string, unsafe bool) (Change, error) {
	c, err := p.checker()
	if err != nil {
		return Change{}, err
	}
	fixed, err := c.Fix(path, unsafe)
	change := exportChange(fixed.Change)
	change.Variables = fixed.Variables
	return change, err
}

// ProjectFix is a repair that changes other files too. [Project.Fix] never applies one.
type ProjectFix struct {
	Title string
	// Root is the folder that no change leads out of.
	Root    string
	Changes []Change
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
		fix.Changes = append(fix.Changes, exportChange(change))
	}
	return fix, ok
}
