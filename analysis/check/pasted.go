package check

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// offerEntries gives each finding about pasted text the fix that writes it as an entry, or else says why there is none.
func offerEntries(planner plan.Planner, d *project.Document, findings []diag.Finding) {
	var pieces, commands []*diag.Finding
	for i, f := range findings {
		isOnPiece := func(piece paste.Piece) bool { return piece.Span == f.Span }
		switch {
		case f.Rule != "pasted-text":
		case slices.ContainsFunc(d.Pasted.Pieces, isOnPiece):
			pieces = append(pieces, &findings[i])
		default:
			commands = append(commands, &findings[i])
		}
	}
	if len(pieces) > 0 {
		fix := planner.WritePieces(d, d.Pasted)
		for _, f := range pieces {
			offerEntry(f, fix)
		}
	}
	if len(commands) > 0 {
		entries := entriesOf(d)
		var chosen []*syntax.Node
		for _, f := range commands {
			chosen = append(chosen, enclosing(f.Node, entries))
		}
		fixes := planner.WriteCommands(d, chosen)
		for i, f := range commands {
			offerEntry(f, fixes[chosen[i]])
		}
	}
}

func offerEntry(f *diag.Finding, fix plan.PasteFix) {
	if fix.Refusal != "" {
		f.Message += "; " + secret.Redact(fix.Refusal)
		return
	}
	f.Message += "; write it as an entry"
	if len(fix.Edits) > 0 {
		f.Fixes = []diag.Fix{fix.Fix}
	}
}

// offerConversions adds a fix to the findings in what was pasted from another host's config: an entry, or the whole file.
// It goes before their own fixes, which each repair only a part.
func offerConversions(planner plan.Planner, d *project.Document, findings []diag.Finding) {
	if !slices.ContainsFunc(findings, suggestsPaste) {
		return // telling the other hosts apart means loading all their schemas
	}
	entries := entriesOf(d)
	var suspects []*syntax.Node
	for _, f := range findings {
		if entry := enclosing(f.Node, entries); entry != nil && suggestsPaste(f) {
			suspects = append(suspects, entry)
		}
	}
	fixes := planner.Convert(d, slices.Compact(suspects))
	for i, f := range findings {
		entry := enclosing(f.Node, entries)
		fix, ok := fixes[entry]
		if !ok || !f.Severity.Fails() || f.Rule == "out-of-sync" {
			continue
		}
		repairsFinding := f.Node == entry || touches(fix.Edits, d.Tree.Extent(f.Node))
		repeatsOwnFix := len(f.Fixes) > 0 && sameChange(d.Tree.Text, fix.Edits, f.Fixes[0].Edits)
		if repairsFinding && !repeatsOwnFix {
			fix.Reach = d.Tree.Extent(entry)
			findings[i].Fixes = append([]diag.Fix{fix}, f.Fixes...)
		}
	}
}

// entriesOf returns the nodes that may have been pasted: each entry, and a root key that is not the host's.
func entriesOf(d *project.Document) map[*syntax.Node]bool {
	entries := map[*syntax.Node]bool{d.Misplaced: true}
	for _, s := range d.Servers {
		entries[s.Node] = true
	}
	return entries
}

// suggestsPaste reports whether a finding is one that another host's spelling gives rise to.
func suggestsPaste(f diag.Finding) bool {
	switch f.Rule {
	case "wrong-root-key", "foreign-key", "foreign-variable", "wrong-transport", "missing-transport", "nested-transport", "unsupported-transport":
		return f.Severity.Fails()
	}
	return f.Rule == "wrong-type" && f.Node.Key == "command"
}

func enclosing(n *syntax.Node, entries map[*syntax.Node]bool) *syntax.Node {
	for n != nil && !entries[n] {
		n = n.Parent
	}
	return n
}

func touches(edits []syntax.Edit, span syntax.Span) bool {
	i, _ := slices.BinarySearchFunc(edits, span.Start, func(edit syntax.Edit, start int) int { return edit.Span.End - 1 - start })
	return i < len(edits) && edits[i].Span.Start < span.End
}

// sameChange reports whether two fixes are each one edit, the second inside the first, with the same result.
func sameChange(text string, wide, narrow []syntax.Edit) bool {
	if len(wide) != 1 || len(narrow) != 1 {
		return false
	}
	outer, inner := wide[0].Span, narrow[0].Span
	if inner.Start < outer.Start || inner.End > outer.End {
		return false
	}
	changed, keepsStart := strings.CutPrefix(wide[0].Text, text[outer.Start:inner.Start])
	changed, keepsEnd := strings.CutSuffix(changed, text[inner.End:outer.End])
	return keepsStart && keepsEnd && changed == narrow[0].Text
}
