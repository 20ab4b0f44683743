package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis"
)

// settingsHost is what analysis calls the reader of .mcpconf.json.
const settingsHost = "mcpconf"

// codeActions is asked on every move of the cursor, so whatever takes planning is offered as a command.
func (s *server) codeActions(d *document, params *protocol.CodeActionParams) (any, error) {
	only := params.Context.Only
	selection := d.span(params.Range)
	actions := []protocol.CodeAction{}
	if wants(only, protocol.CodeActionKindQuickFix) {
		actions = append(actions, s.quickFixes(d, params.Range)...)
	}
	if file, ok := s.workspace.describe(d); ok && file.Host != settingsHost && wants(only, protocol.CodeActionKindRefactor) {
		// Offered unasked on every line, these would keep the editor's light bulb on for good.
		asked := params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic
		if asked || len(actions) > 0 || touches(selection, file.RootKey) {
			actions = append(actions, s.projectActions(d, file, selection)...)
		}
	}
	if wants(only, protocol.CodeActionKindSourceFixAll) && slices.ContainsFunc(d.findings, hasSafeFix) {
		action, err := s.fixAllAction(d, len(only) > 0 || !s.client.Workspace.ApplyEdit)
		if err != nil {
			return nil, requestFailed(err)
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// wants applies a client's filter, in which "source" stands for "source.fixAll" too.
func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(prefix)+".")
	})
}

func hasSafeFix(finding analysis.Diagnostic) bool {
	return slices.ContainsFunc(finding.Fixes, func(fix analysis.Fix) bool { return fix.Safe })
}

func (s *server) quickFixes(d *document, selection protocol.Range) []protocol.CodeAction {
	var fixes, ignores []protocol.CodeAction
	for _, i := range d.findingsAt(selection) {
		finding, published := d.findings[i], d.published[i:i+1]
		if len(fixes) < mostPlanned {
			fixes = append(fixes, s.projectFix(d, finding, published)...)
		}
		for _, fix := range s.fixesOf(d, finding) {
			fixes = append(fixes, protocol.CodeAction{
				Title:       plain(fix.Title),
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: published,
				IsPreferred: new(fix.Safe),
				Edit:        s.editOf(d, fix.Edits),
			})
		}
		if finding.Rule != testRule {
			ignore := commandAction(protocol.CodeActionKindQuickFix, fmt.Sprintf("Ignore %s here", finding.Rule),
				commandIgnore, arguments{URI: d.uri, Rule: finding.Rule, Pointer: finding.Pointer})
			ignore.Diagnostics = published
			if !slices.ContainsFunc(ignores, func(a protocol.CodeAction) bool { return a.Title == ignore.Title }) {
				ignores = append(ignores, ignore)
			}
		}
	}
	return append(fixes, ignores...)
}

// mostPlanned bounds the fixes to other files that are planned for one selection.
const mostPlanned = 20

// projectFix is a command, since the server writes new files itself, and the edits may hold a secret.
func (s *server) projectFix(d *document, finding analysis.Diagnostic, published []protocol.Diagnostic) []protocol.CodeAction {
	fix, ok := s.workspace.project(d).ProjectFix(d.path, finding)
	if !ok || !s.client.Workspace.ApplyEdit {
		return nil
	}
	action := commandAction(protocol.CodeActionKindQuickFix, fix.Title, commandFix,
		arguments{URI: d.uri, Rule: finding.Rule, Pointer: finding.Pointer, Offset: finding.Span.Start})
	action.Diagnostics = published
	return []protocol.CodeAction{action}
}

// findingsAt returns the indexes of the findings in a selection, or else of those on its lines.
func (d *document) findingsAt(selection protocol.Range) []int {
	lines := analysis.Span{Start: d.line(selection.Start.Line).Start, End: d.line(selection.End.Line).End}
	var indexes []int
	for _, span := range []analysis.Span{d.span(selection), lines} {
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

func (s *server) fixesOf(d *document, finding analysis.Diagnostic) []analysis.Fix {
	if finding.Rule != testRule {
		return finding.Fixes
	}
	if transport := d.tests[finding.Server].workingTransport; transport != "" {
		if fix, ok := s.workspace.project(d).SwitchTransport(d.path, finding.Server, transport); ok {
			return []analysis.Fix{fix}
		}
	}
	return nil
}

// fixAllAction carries its edit only when asked for by kind, as it is on save, or when no command could apply it.
func (s *server) fixAllAction(d *document, withEdit bool) (protocol.CodeAction, error) {
	const title, kind = "Apply all safe fixes", protocol.CodeActionKindSourceFixAll
	if !withEdit {
		return commandAction(kind, title, commandFixAll, arguments{URI: d.uri}), nil
	}
	change, err := s.workspace.project(d).Fix(d.path, false)
	return protocol.CodeAction{Title: title, Kind: new(kind), Edit: s.editOf(d, change.Edits)}, err
}

func (s *server) projectActions(d *document, file analysis.File, selection analysis.Span) []protocol.CodeAction {
	if len(file.Servers) == 0 {
		return nil
	}
	var actions []protocol.CodeAction
	offer := func(title, name string, args arguments) {
		args.URI = d.uri
		actions = append(actions, commandAction(protocol.CodeActionKindRefactor, title, name, args))
	}
	project := s.workspace.project(d)
	destinations := project.Destinations(d.path)
	usual := usualDestinations(destinations)

	var mainHosts, mainNames []string
	for _, to := range usual {
		offer(fmt.Sprintf("Generate %s config (%s)", to.Name, to.Label), commandGenerate, arguments{Hosts: []string{to.Host}})
		if to.Main {
			mainHosts, mainNames = append(mainHosts, to.Host), append(mainNames, to.Name)
		}
	}
	if len(mainHosts) > 1 {
		offer(fmt.Sprintf("Generate all main configs (%s)", strings.Join(mainNames, ", ")), commandGenerate, arguments{Hosts: mainHosts})
	}
	if len(destinations) > 0 {
		offer("Generate config for other host...", commandGenerate, arguments{})
	}
	if i := slices.IndexFunc(file.Servers, func(entry analysis.Server) bool {
		return touches(entry.Span, analysis.Span{Start: selection.Start, End: selection.Start})
	}); i >= 0 {
		name := file.Servers[i].Name
		for _, to := range usual {
			offer(fmt.Sprintf("Copy server %s to %s", name, to.Name), commandGenerate, arguments{Hosts: []string{to.Host}, Server: &name})
		}
		offer("Test server "+name, commandTest, arguments{Server: &name})
	}
	if inProject(destinations) && project.SyncSource(file.Root) == "" {
		offer("Set up sync from this file", commandSetUpSync, arguments{})
	}
	return actions
}

func commandAction(kind protocol.CodeActionKind, title, name string, args arguments) protocol.CodeAction {
	command := newCommand(title, name, args)
	return protocol.CodeAction{Title: command.Title, Kind: &kind, Command: command}
}
