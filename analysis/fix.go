package analysis

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/rule"
	"mcpconf/analysis/internal/syntax"
)

// A fix can uncover the next mistake, as a renamed root key does with the servers under it.
const mostRounds = 10

// Working through more findings than one check reports is progress, and counts for a tenth of a round.
const passesInRound = 10

// Fix applies the safe fixes, or all of them, until none is left. The change has no edits when there is nothing to fix.
func (p *Project) Fix(path string, unsafe bool) (Change, error) {
	d, err := p.load(path)
	if err != nil {
		return Change{}, err
	}
	chosen, _ := p.chosenHost() // load has reported the error
	change := Change{Path: path, Before: d.Tree.Text, After: d.Tree.Text}
	for passes := 0; passes < mostRounds*passesInRound; passes++ {
		findings := p.findings(d)
		edits := compatibleEdits(findings, unsafe)
		fixed := p.files.Parse(path, syntax.Apply(change.After, edits), chosen)
		if len(d.Tree.Problems) == 0 && len(fixed.Tree.Problems) > 0 {
			// Two fixes have each taken a comma that the other counted on.
			first := slices.IndexFunc(findings, func(f diag.Finding) bool { return chosenFix(f, unsafe) != nil })
			fixed = p.files.Parse(path, syntax.Apply(change.After, chosenFix(findings[first], unsafe).Edits), chosen)
		}
		if fixed.Tree.Text == change.After || len(d.Tree.Problems) == 0 && len(fixed.Tree.Problems) > 0 {
			break
		}
		if len(findings) < rule.MostFindings || len(edits) < rule.MostFindings/2 {
			passes += passesInRound - 1
		}
		d, change.After = fixed, fixed.Tree.Text
	}
	change.Edits = difference(change.Before, change.After)
	return change, nil
}

func chosenFix(f diag.Finding, unsafe bool) *diag.Fix {
	// Advice is not worth a change that may alter the meaning.
	unsafe = unsafe && (f.Severity == diag.Error || f.Severity == diag.Warning)
	if i := slices.IndexFunc(f.Fixes, func(fix diag.Fix) bool { return fix.Safe || unsafe }); i >= 0 {
		return &f.Fixes[i]
	}
	return nil
}

// compatibleEdits takes one fix from each finding, leaving for the next round those that come near an earlier one.
func compatibleEdits(findings []diag.Finding, unsafe bool) []syntax.Edit {
	var fixes [][]syntax.Edit
	for _, f := range findings {
		if fix := chosenFix(f, unsafe); fix != nil && len(fix.Edits) > 0 {
			fixes = append(fixes, fix.Edits)
		}
	}
	slices.SortStableFunc(fixes, func(a, b []syntax.Edit) int { return cmp.Compare(a[0].Span.Start, b[0].Span.Start) })
	var edits []syntax.Edit
	for _, fix := range fixes {
		if len(edits) == 0 || edits[len(edits)-1].Span.End < fix[0].Span.Start {
			edits = append(edits, fix...)
		}
	}
	return edits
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

// Ignore returns the change to the settings that silences a diagnostic of the file.
func (p *Project) Ignore(name string, diagnostic Diagnostic) (Change, error) {
	d, err := p.load(name)
	if err != nil {
		return Change{}, err
	}
	return p.changeSettings(d, func(e *syntax.Editor, root *syntax.Node, folder string) {
		entry := syntax.Members{{Key: "rule", Value: diagnostic.Rule}, {Key: "path", Value: project.EscapeGlob(project.Relative(folder, name))}}
		if diagnostic.Server != "" {
			entry = append(entry, syntax.Member{Key: "server", Value: diagnostic.Server})
		}
		switch list := root.Get("ignore"); {
		case list.Is(syntax.Array):
			e.Add(list, "", entry)
		case list != nil:
			e.Set(list, []any{entry})
		default:
			e.Add(root, "ignore", []any{entry})
		}
	})
}

// changeSettings edits the settings that hold for a document, or starts new ones in its project's root.
func (p *Project) changeSettings(d *project.Document, edit func(e *syntax.Editor, root *syntax.Node, folder string)) (Change, error) {
	change, tree := Change{Path: d.Settings.Path}, d.Settings.Tree
	if tree == nil {
		change, tree = Change{Path: path.Join(d.Root, project.SettingsName), Create: true}, syntax.ParseJSON("")
	}
	if len(tree.Problems) > 0 || tree.Root != nil && tree.Root.Kind != syntax.Object {
		return Change{}, errors.New(project.SettingsName + " does not parse; repair it first")
	}
	e := tree.Edit()
	edit(e, tree.Root, path.Dir(change.Path))
	edits, err := e.Edits()
	change.Before, change.After, change.Edits = tree.Text, syntax.Apply(tree.Text, edits), exportEdits(edits)
	return change, err
}
