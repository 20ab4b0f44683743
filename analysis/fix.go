package analysis

import (
	"errors"
	"path"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/rule"
	"mcpconf/analysis/internal/syntax"
)

// Fix applies the safe fixes, or all of them, until none is left. The change has no edits when there is nothing to fix.
func (p *Project) Fix(path string, unsafe bool) (Change, error) {
	d, err := p.load(path)
	if err != nil {
		return Change{}, err
	}
	after := rule.Fix(p.files, d, host.ByID(p.options.Host), rule.Options{Local: p.options.Local}, unsafe)
	return Change{Path: path, Before: d.Tree.Text, After: after, Edits: difference(d.Tree.Text, after)}, nil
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
