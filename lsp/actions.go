package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// A menu holds the code actions for one selection, in the order in which they are shown.
type menu struct {
	fixes, generate, ignores, others []protocol.CodeAction
}

const (
	// mostRows bounds what a menu has after its fixes.
	mostRows    = 8
	mostIgnores = 2
)

// rows cuts neither a fix nor a way to generate.
func (m menu) rows() []protocol.CodeAction {
	rest := slices.Concat(m.ignores[:min(len(m.ignores), mostIgnores)], m.others)
	room := max(mostRows-len(m.generate), 0)
	return slices.Concat(m.fixes, m.generate, rest[:min(len(rest), room)])
}

// codeActions is asked on every move of the cursor, so whatever takes planning is offered as a command.
func (s *server) codeActions(d *document, params *protocol.CodeActionParams) (any, error) {
	only := params.Context.Only
	var m menu
	if wants(only, protocol.CodeActionKindQuickFix) {
		m.fixes, m.ignores = s.quickFixes(d, params.Range)
	}
	if wants(only, protocol.CodeActionKindSourceFixAll) && slices.ContainsFunc(d.findings, hasSafeFix) {
		action, err := s.fixAllAction(d, len(only) > 0 || !s.client.Workspace.ApplyEdit)
		if err != nil {
			return nil, requestFailed(err)
		}
		m.fixes = append(m.fixes, action)
	}
	file := s.workspace.config(d)
	if file == nil || !file.TakesServers() || !wants(only, protocol.CodeActionKindRefactor) {
		return m.rows(), nil
	}

	// Offered unasked on every line, the rest would keep the light bulb on for good.
	// Only our plug-ins' editors are known to tell the two apart: LSP4IJ calls every request automatic.
	selection := d.span(params.Range)
	unasked := params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic && s.client.PlugIn.Save
	hasFinding := len(m.fixes)+len(m.ignores) > 0
	if unasked && !hasFinding && !touches(selection, file.RootKey()) {
		return m.rows(), nil
	}
	for _, o := range s.generateOffers(d, file, "Generate config for...") {
		m.generate = append(m.generate, o.action(d))
	}
	for _, o := range s.serverOffers(d, file, selection.Start) {
		m.others = append(m.others, o.action(d))
	}
	if sync := s.syncState(d, file); sync.stale {
		m.addUpdate(sync.offer().action(d), sync.isTarget() && wants(only, protocol.CodeActionKindQuickFix))
	}
	return m.rows(), nil
}

// addUpdate places the action of a sync. In a target it is the complete fix for what is out of sync,
// so it stands before the fixes for one server.
func (m *menu) addUpdate(update protocol.CodeAction, isFix bool) {
	if !isFix {
		m.others = slices.Insert(m.others, 0, update)
		return
	}
	update.Kind = new(protocol.CodeActionKindQuickFix)
	at := slices.IndexFunc(m.fixes, func(a protocol.CodeAction) bool {
		return len(a.Diagnostics) > 0 && a.Diagnostics[0].Code == protocol.String("out-of-sync")
	})
	if at < 0 {
		m.fixes = append(m.fixes, update)
		return
	}
	update.Diagnostics = m.fixes[at].Diagnostics
	m.fixes = slices.Insert(m.fixes, at, update)
}

// wants applies a client's filter, in which "source" stands for "source.fixAll" too.
func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(prefix)+".")
	})
}

// An offer is a command about a document, for a menu or a lens. Nothing is offered that would be refused,
// or that would fail for want of a question.
type offer struct {
	title, command string
	args           arguments
}

func (o offer) action(d *document) protocol.CodeAction {
	o.args.URI = d.uri
	return commandAction(protocol.CodeActionKindRefactor, o.title, o.command, o.args)
}

// generateOffers is one offer, with this title, that asks for the host.
// A client that cannot be asked gets one for each main host, and for each other host that has a file.
func (s *server) generateOffers(d *document, file *project.Document, title string) []offer {
	if len(file.Servers) == 0 || !d.faults().none() {
		return nil
	}
	if s.client.canBeAsked() {
		return []offer{{title, commandGenerate, arguments{}}}
	}
	source := s.workspace.files().SyncSource(s.workspace.folder(d))
	var offers []offer
	for _, to := range s.workspace.destinations(d, false) {
		needsConsent := to.User || to.Path == source
		if rank(to) != otherHost && !needsConsent {
			offers = append(offers, offer{"Generate " + to.Name + " config", commandGenerate, arguments{Hosts: []string{to.Host}}})
		}
	}
	return offers
}

// serverOffers are about the entry at an offset or, outside the entries, about the whole file.
func (s *server) serverOffers(d *document, file *project.Document, offset int) []offer {
	faults := d.faults()
	if faults.file {
		return nil
	}
	at := slices.IndexFunc(file.Servers, func(entry *model.Server) bool {
		return touches(file.Tree.Extent(entry.Node), syntax.Span{Start: offset, End: offset})
	})
	aboutAll := at < 0 && len(file.Servers) > 0 && faults.none()

	var offers []offer
	if s.client.canBeAsked() {
		if at >= 0 {
			offers = entryOffers(file.Servers[at].Name, faults)
		}
		offers = append(offers, offer{"Add server...", commandAdd, arguments{}})
		if aboutAll && len(file.Servers) > 1 {
			offers = append(offers, offer{"Test all servers", commandTest, arguments{}})
		}
	}
	if aboutAll && s.workspace.files().SyncSource(file.Root) == "" && inProject(s.workspace.destinations(d, false)) {
		offers = append(offers, offer{"Set up sync from this file", commandSetUpSync, arguments{}})
	}
	return offers
}

func entryOffers(name string, faults faults) []offer {
	args := arguments{Server: &name}
	turnOff := offer{"Disable or remove " + name + "...", commandTurnOff, args}
	if faults.in(name) {
		return []offer{turnOff}
	}
	return []offer{
		{"Test server " + name, commandTest, args},
		{"Copy server " + name + " to...", commandGenerate, args},
		turnOff,
	}
}

func commandAction(kind protocol.CodeActionKind, title, name string, args arguments) protocol.CodeAction {
	command := newCommand(title, name, args)
	return protocol.CodeAction{Title: command.Title, Kind: &kind, Command: command}
}
