package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/syntax"
)

func hasSafeFix(finding diag.Finding) bool {
	return slices.ContainsFunc(finding.Fixes, func(fix diag.Fix) bool { return fix.Safe })
}

func (s *server) quickFixes(d *document, selection protocol.Range) (fixes, ignores []protocol.CodeAction) {
	offered := map[string]int{} // the index of each fix, by its edits
	for _, i := range d.findingsAt(selection) {
		finding := d.findings[i]
		published := d.published[i : i+1]
		if len(fixes) < mostPlanned {
			fixes = append(fixes, s.projectFix(d, finding, published)...)
		}
		for _, fix := range s.fixesOf(d, finding) {
			edits := fmt.Sprint(fix.Edits)
			if same, ok := offered[edits]; ok {
				*fixes[same].IsPreferred = *fixes[same].IsPreferred || fix.Safe
				continue
			}
			offered[edits] = len(fixes)
			fixes = append(fixes, protocol.CodeAction{
				Title:       plain(fix.Title),
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: published,
				IsPreferred: new(fix.Safe),
				Edit:        s.editOf(d, fix.Edits),
			})
		}
		if finding.Rule != testRule && !isUnparsed(finding) {
			ignore := commandAction(protocol.CodeActionKindQuickFix, fmt.Sprintf("Ignore %s here", finding.Rule),
				commandIgnore, arguments{URI: d.uri, Rule: finding.Rule, Pointer: finding.Pointer})
			ignore.Diagnostics = published
			if !slices.ContainsFunc(ignores, func(a protocol.CodeAction) bool { return a.Title == ignore.Title }) {
				ignores = append(ignores, ignore)
			}
		}
	}
	return fixes, ignores
}

// mostPlanned bounds the fixes to other files that are planned for one selection.
const mostPlanned = 20

// projectFix is a command, since the server writes new files itself, and the edits may hold a secret.
func (s *server) projectFix(d *document, finding diag.Finding, published []protocol.Diagnostic) []protocol.CodeAction {
	if !check.MayHaveProjectFix(finding) || !s.client.Workspace.ApplyEdit {
		return nil
	}
	fix, ok := s.workspace.checker().ProjectFix(d.path, finding)
	if !ok {
		return nil
	}
	action := commandAction(protocol.CodeActionKindQuickFix, fix.Title, commandFix,
		arguments{URI: d.uri, Rule: finding.Rule, Pointer: finding.Pointer, Offset: finding.Span.Start})
	action.Diagnostics = published
	return []protocol.CodeAction{action}
}

// findingsAt returns the indexes of the findings in a selection, or else of those on its lines.
func (d *document) findingsAt(selection protocol.Range) []int {
	lines := syntax.Span{Start: d.line(selection.Start.Line).Start, End: d.line(selection.End.Line).End}
	var indexes []int
	for _, span := range []syntax.Span{d.span(selection), lines} {
		for i, finding := range d.findings {
			if touches(finding.Span, span) {
				indexes = append(indexes, i)
			}
		}
		if indexes != nil {
			break
		}
	}
	return indexes
}

func (s *server) fixesOf(d *document, finding diag.Finding) []diag.Fix {
	if finding.Rule != testRule {
		return finding.Fixes
	}
	config, err := s.workspace.files().Open(d.path)
	if err != nil {
		return nil
	}
	edits, title := launch.Switch(config, finding.Server, s.workspace.tests[d.path][finding.Server].workingTransport)
	if len(edits) == 0 {
		return nil
	}
	return []diag.Fix{{Title: title, Edits: edits}}
}

// fixAllAction carries its edit only when asked for by kind, as it is on save, or when no command could apply it.
func (s *server) fixAllAction(d *document, withEdit bool) (protocol.CodeAction, error) {
	const title = "Apply all safe fixes"
	const kind = protocol.CodeActionKindSourceFixAll
	if !withEdit {
		return commandAction(kind, title, commandFixAll, arguments{URI: d.uri}), nil
	}
	change, err := s.workspace.checker().Fix(d.path, false)
	return protocol.CodeAction{Title: title, Kind: new(kind), Edit: s.editOf(d, change.Edits)}, err
}
