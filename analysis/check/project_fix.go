package check

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/rule"
)

// ProjectFix is a repair that changes other files too. Only an editor offers one, and [Checker.Fix] never applies it.
type ProjectFix struct {
	Title string
	// Root is the folder that no change leads out of.
	Root    string
	Changes []plan.Change
}

// MayHaveProjectFix reports whether [Checker.ProjectFix] is worth asking about a finding.
func MayHaveProjectFix(f diag.Finding) bool { return f.Secret != nil }

// ProjectFix plans such a repair for the finding that a file has now with the same rule and span as this one.
// It fails when there is none that can be made.
func (c Checker) ProjectFix(path string, finding diag.Finding) (ProjectFix, bool) {
	d, err := c.Files.Open(path)
	if err != nil {
		return ProjectFix{}, false
	}
	for _, f := range rule.CheckFile(c.Files, d, rule.Options{Local: c.Local}) {
		if f.Rule != finding.Rule || f.Span != finding.Span || !MayHaveProjectFix(f) {
			continue
		}
		title, edits := moveSecret(c.Files, d, f)
		changes, err := plan.Planner{Files: c.Files}.Fix(d, edits)
		return ProjectFix{Title: title, Root: d.Root, Changes: changes}, len(edits) > 0 && err == nil
	}
	return ProjectFix{}, false
}
