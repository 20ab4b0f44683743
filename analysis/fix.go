package analysis

import (
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/host"
	"mcpconf/analysis/rule"
)

// Fix applies the safe fixes, or all of them, until none is left. The change has no edits when there is nothing to fix.
func (p *Project) Fix(path string, unsafe bool) (Change, error) {
	d, err := p.load(path)
	if err != nil {
		return Change{}, err
	}
	after, variables := rule.Fix(p.files, d, host.ByID(p.options.Host), p.ruleOptions(), p.options.Rules, unsafe)
	return Change{Path: path, Before: d.Tree.Text, After: after, Edits: difference(d.Tree.Text, after), Variables: variables}, nil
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
	d, err := p.load(path)
	if err != nil || !diagnostic.MayHaveProjectFix {
		return ProjectFix{}, false
	}
	for _, f := range rule.Check(p.files, d, p.ruleOptions()) {
		if f.Rule != diagnostic.Rule || Span(f.Span) != diagnostic.Span || f.ProjectFix == nil {
			continue
		}
		planned, ok := f.ProjectFix()
		changes, err := p.planner().Fix(d, planned)
		fix := ProjectFix{Title: planned.Title, Root: d.Root}
		for _, change := range changes {
			fix.Changes = append(fix.Changes, exportChange(change))
		}
		return fix, ok && err == nil
	}
	return ProjectFix{}, false
}

func difference(before, after string) []Edit {
	if before == after {
		return nil
	}
	if !utf8.ValidString(before) {
		return []Edit{{Span{0, len(before)}, after}}
	}
	var edits []Edit
	for _, edit := range udiff.Lines(before, after) {
		edits = append(edits, Edit{Span{edit.Start, edit.End}, edit.New})
	}
	return edits
}
