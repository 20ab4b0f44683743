package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// codeActions is asked on every move of the cursor, so whatever takes planning is offered as a command.
func (s *server) codeActions(d *document, params *protocol.CodeActionParams) (any, error) {
	only := params.Context.Only
	selection := d.span(params.Range)
	var actions, ignores []protocol.CodeAction
	if wants(only, protocol.CodeActionKindQuickFix) {
		actions, ignores = s.quickFixes(d, params.Range)
	}
	if wants(only, protocol.CodeActionKindSourceFixAll) && slices.ContainsFunc(d.findings, hasSafeFix) {
		action, err := s.fixAllAction(d, len(only) > 0 || !s.client.Workspace.ApplyEdit)
		if err != nil {
			return nil, requestFailed(err)
		}
		actions = append(actions, action)
	}
	others := ignores[:min(len(ignores), 2)]
	if file := s.workspace.config(d); file != nil && file.TakesServers() && wants(only, protocol.CodeActionKindRefactor) {
		// Offered unasked on every line, these would keep the light bulb on for good.
		// Only our plug-ins' editors are known to tell the two apart: LSP4IJ calls every request automatic.
		unasked := params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic && s.client.PlugIn.Save
		if !unasked || len(actions)+len(ignores) > 0 || touches(selection, file.RootKey()) {
			if sync := s.syncState(d, file); sync.stale {
				update := commandAction(protocol.CodeActionKindRefactor, sync.title, commandSync, arguments{URI: d.uri, Hosts: sync.hosts})
				// In a target it is the complete fix for what is out of sync, so it stands before those for one server.
				at := slices.IndexFunc(actions, func(a protocol.CodeAction) bool {
					return len(a.Diagnostics) > 0 && a.Diagnostics[0].Code == protocol.String("out-of-sync")
				})
				if at < 0 {
					others = slices.Insert(others, 0, update)
				} else {
					update.Kind, update.Diagnostics = actions[at].Kind, actions[at].Diagnostics
					actions = slices.Insert(actions, at, update)
				}
			}
			others = append(others, s.projectActions(d, file, selection)...)
		}
	}
	return append(actions, others[:min(len(others), mostRows)]...), nil
}

// mostRows bounds what a menu has after its fixes.
const mostRows = 6

// wants applies a client's filter, in which "source" stands for "source.fixAll" too.
func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(prefix)+".")
	})
}

func hasSafeFix(finding diag.Finding) bool {
	return slices.ContainsFunc(finding.Fixes, func(fix diag.Fix) bool { return fix.Safe })
}

func (s *server) quickFixes(d *document, selection protocol.Range) (fixes, ignores []protocol.CodeAction) {
	offered := map[string]int{} // the index of each fix, by its edits
	for _, i := range d.findingsAt(selection) {
		finding, published := d.findings[i], d.published[i:i+1]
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
	fix, ok := s.workspace.checker(d).ProjectFix(d.path, finding)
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
	config, err := s.workspace.files(d).Open(d.path)
	if err != nil {
		return nil
	}
	edits, title := launch.Switch(config, finding.Server, s.workspace.tests[d.name()][finding.Server].workingTransport)
	if len(edits) == 0 {
		return nil
	}
	return []diag.Fix{{Title: title, Edits: edits}}
}

// fixAllAction carries its edit only when asked for by kind, as it is on save, or when no command could apply it.
func (s *server) fixAllAction(d *document, withEdit bool) (protocol.CodeAction, error) {
	const title, kind = "Apply all safe fixes", protocol.CodeActionKindSourceFixAll
	if !withEdit {
		return commandAction(kind, title, commandFixAll, arguments{URI: d.uri}), nil
	}
	change, err := s.workspace.checker(d).Fix(d.path, false)
	return protocol.CodeAction{Title: title, Kind: new(kind), Edit: s.editOf(d, change.Edits)}, err
}

// projectActions leaves out what would be refused.
func (s *server) projectActions(d *document, file *project.Document, selection syntax.Span) []protocol.CodeAction {
	faults := d.faults()
	if faults.file {
		return nil
	}
	var actions []protocol.CodeAction
	offer := func(title, name string, args arguments) {
		args.URI = d.uri
		if !s.noQuestions || !strings.HasSuffix(title, "...") {
			actions = append(actions, commandAction(protocol.CodeActionKindRefactor, title, name, args))
		}
	}
	i := slices.IndexFunc(file.Servers, func(entry *model.Server) bool {
		return touches(file.Tree.Extent(entry.Node), syntax.Span{Start: selection.Start, End: selection.Start})
	})
	if i >= 0 {
		name := file.Servers[i].Name
		if !faults.in(name) {
			offer("Test server "+name, commandTest, arguments{Server: &name})
			offer("Copy server "+name+" to...", commandGenerate, arguments{Server: &name})
		}
		offer("Disable or remove "+name+"...", commandTurnOff, arguments{Server: &name})
	}
	offer("Add server...", commandAdd, arguments{})
	if len(file.Servers) == 0 || !faults.none() {
		return actions
	}
	offer("Generate config for...", commandGenerate, arguments{})
	if s.noQuestions {
		for _, to := range s.workspace.destinations(d, false) {
			if to.Main && !to.User {
				offer("Generate "+to.Name+" config", commandGenerate, arguments{Hosts: []string{to.Host}})
			}
		}
	}
	if i < 0 && len(file.Servers) > 1 {
		offer("Test all servers", commandTest, arguments{})
	}
	if i < 0 && s.workspace.files(d).SyncSource(file.Root) == "" && inProject(s.workspace.destinations(d, false)) {
		offer("Set up sync from this file", commandSetUpSync, arguments{})
	}
	return actions
}

func commandAction(kind protocol.CodeActionKind, title, name string, args arguments) protocol.CodeAction {
	command := newCommand(title, name, args)
	return protocol.CodeAction{Title: command.Title, Kind: &kind, Command: command}
}
