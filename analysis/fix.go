package analysis

import (
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/rule"
)

// Fix applies the safe fixes, or all of them, until none is left. The change has no edits when there is nothing to fix.
func (p *Project) Fix(path string, unsafe bool) (Change, error) {
	d, err := p.load(path)
	if err != nil {
		return Change{}, err
	}
	after := rule.Fix(p.files, d, host.ByID(p.options.Host), p.ruleOptions(), unsafe)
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
