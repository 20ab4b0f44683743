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
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// A menu holds the code actions for one selection, in the order in which they are shown.
type menu struct {
	fixes, generate, ignores, others []protocol.CodeAction
}

const (
	// mostRows bounds what a menu has after its fixes.
	mostRows    = 10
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
	if file == nil || !file.TakesServers() {
		return m.rows(), nil
	}
	if !wants(only, protocol.CodeActionKindRefactor) {
		return s.withUpdate(m, d, file, params).rows(), nil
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
		m.generate = append(m.generate, o.action(d, protocol.CodeActionKindRefactor))
	}
	for _, o := range s.serverOffers(d, file, selection.Start) {
		m.others = append(m.others, o.action(d, protocol.CodeActionKindRefactor))
	}
	return s.withUpdate(m, d, file, params).rows(), nil
}

// withUpdate places the action of a sync. It is the complete fix for what is out of sync, so it stands before the fixes for one server.
func (s *server) withUpdate(m menu, d *document, file *project.Document, params *protocol.CodeActionParams) menu {
	only := params.Context.Only
	solves := func(a protocol.CodeAction) bool { return slices.ContainsFunc(a.Diagnostics, isAboutSync) }
	var findings []protocol.Diagnostic
	for _, i := range d.findingsAt(params.Range) {
		if isAboutSync(d.published[i]) && wants(only, protocol.CodeActionKindQuickFix) {
			findings = append(findings, d.published[i])
		}
	}
	if findings == nil && !wants(only, protocol.CodeActionKindRefactor) {
		return m
	}
	switch sync := s.syncState(d, file); {
	case !sync.stale:
	case findings != nil:
		update := sync.offer().action(d, protocol.CodeActionKindQuickFix, findings...)
		m.fixes = slices.Insert(m.fixes, max(slices.IndexFunc(m.fixes, solves), 0), update)
	case sync.isTarget() && wants(only, protocol.CodeActionKindQuickFix):
		m.fixes = append(m.fixes, sync.offer().action(d, protocol.CodeActionKindQuickFix))
	default:
		m.others = slices.Insert(m.others, 0, sync.offer().action(d, protocol.CodeActionKindRefactor))
	}
	return m
}

// wants applies a client's filter, in which "source" stands for "source.fixAll" too.
func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(prefix)+".")
	})
}

// An offer is a command about a document, for a menu or a lens. Nothing is offered that would fail for want of a question.
type offer struct {
	title, command string
	args           arguments
}

func (o offer) commandOn(d *document) protocol.Command {
	o.args.URI = d.uri
	return protocol.Command{Title: plain(o.title), Command: o.command, Arguments: []protocol.LSPAny{encode(o.args)}}
}

func (o offer) action(d *document, kind protocol.CodeActionKind, solves ...protocol.Diagnostic) protocol.CodeAction {
	command := o.commandOn(d)
	return protocol.CodeAction{Title: command.Title, Kind: &kind, Command: command, Diagnostics: solves}
}

// generateOffers is one offer, with this title, that asks for the host.
// A client that cannot be asked gets one for each main host, and for each other host that has a file.
// One bad entry does not hide it: the command then says which.
func (s *server) generateOffers(d *document, file *project.Document, title string) []offer {
	if len(file.Servers) == 0 || d.faults().file {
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
		return file.Tree.Extent(entry.Node).Contains(offset)
	})
	aboutAll := at < 0 && len(file.Servers) > 0 && faults.none()

	var offers []offer
	if at >= 0 {
		offers = s.entryOffers(file, file.Servers[at], faults)
	}
	if s.client.canBeAsked() {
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

func (s *server) entryOffers(file *project.Document, entry *model.Server, faults faults) []offer {
	args := arguments{Server: &entry.Name}
	offers := s.workspace.changeOffers(file, entry, false)
	if !faults.in(entry.Name) {
		offers = append([]offer{{"Test server " + entry.Name, commandTest, args}, {"Copy server " + entry.Name + " to...", commandGenerate, args}}, offers...)
	}
	return slices.DeleteFunc(offers, func(o offer) bool {
		pins := o.command == commandPin || o.command == commandUpdate
		if pins && faults.in(entry.Name) {
			return true
		}
		mayAsk := !pins && o.command != commandEnable
		needsQuestion := mayAsk || file.User
		return needsQuestion && !s.client.canBeAsked()
	})
}

// changeOffers are those that change a server: Enable or Disable, Pin, and Remove.
func (w *workspace) changeOffers(file *project.Document, entry *model.Server, isOff bool) []offer {
	args := arguments{Server: &entry.Name}
	toggle := offer{"Disable server " + entry.Name, commandDisable, args}
	if isOff || w.planner().IsDisabled(file, entry) {
		toggle = offer{"Enable server " + entry.Name, commandEnable, args}
	}
	return slices.Concat([]offer{toggle}, w.pinOffers(file, entry), []offer{{"Remove server " + entry.Name, commandRemove, args}})
}

func hasSafeFix(finding diag.Finding) bool {
	return slices.ContainsFunc(finding.Fixes, func(fix diag.Fix) bool { return fix.Safe })
}

func (s *server) quickFixes(d *document, selection protocol.Range) (fixes, ignores []protocol.CodeAction) {
	const quickFix = protocol.CodeActionKindQuickFix
	offered := map[string]int{} // the index of each fix, by its edits
	add := func(i int, fix diag.Fix, isPreferred bool) {
		edits := fmt.Sprint(fix.Edits)
		if _, ok := offered[edits]; !ok {
			offered[edits] = len(fixes)
			fixes = append(fixes, s.fixAction(d, i, fix, len(fixes) < mostPlanned))
		}
		if action := &fixes[offered[edits]]; isPreferred && action.Edit != nil {
			action.IsPreferred = new(true)
		}
	}
	for i, finding := range d.findings {
		if len(finding.Fixes) > 0 && reaches(finding.Fixes[0], d.lines(selection)) {
			add(i, finding.Fixes[0], finding.Fixes[0].Safe)
		}
	}
	mayPrefer := len(fixes) == 0 // editors sort a preferred fix to the top, though it mends only a part
	for _, i := range d.findingsAt(selection) {
		finding := d.findings[i]
		published := d.published[i : i+1]
		if len(fixes) < mostPlanned && check.MayHaveProjectFix(finding) && s.client.Workspace.ApplyEdit {
			// This is a command, since the server writes new files itself, and the edits may hold a secret.
			if fix, ok := s.workspace.checker().ProjectFix(d.path, finding); ok {
				args := arguments{Rule: finding.Rule, Pointer: finding.Pointer, Offset: finding.Span.Start}
				fixes = append(fixes, offer{fix.Title, commandFix, args}.action(d, quickFix, published...))
			}
		}
		for _, o := range s.lookUpOffers(d, finding) {
			fixes = append(fixes, o.action(d, quickFix, published...))
		}
		for _, fix := range s.fixesOf(d, finding) {
			add(i, fix, fix.Safe && mayPrefer)
		}
		if finding.Rule == testRule {
			for _, o := range s.workspace.tests[d.path][finding.Server].outputOffers(finding.Server) {
				fixes = append(fixes, o.action(d, quickFix, published...))
			}
			continue
		}
		title := "Ignore " + finding.Rule + " here"
		isOffered := slices.ContainsFunc(ignores, func(a protocol.CodeAction) bool { return a.Title == title })
		isOnSource := finding.Rule == syncRule && finding.Node == nil // it goes with its targets' findings
		if !isOnSource && !isUnparsed(finding) && !isOffered {
			args := arguments{Rule: finding.Rule, Pointer: finding.Pointer}
			ignores = append(ignores, offer{title, commandIgnore, args}.action(d, quickFix, published...))
		}
	}
	return fixes, ignores
}

// fixAction carries the edit of a fix that does no harm. Any other is a command, which judges the fix, and says why it is not made.
func (s *server) fixAction(d *document, index int, fix diag.Fix, mayJudge bool) protocol.CodeAction {
	const kind = protocol.CodeActionKindQuickFix
	finding := d.findings[index]
	solves := d.published[index : index+1]
	file := s.workspace.config(d)
	isUnjudged := !mayJudge && plan.FixMayHarm(file)
	if isUnjudged || s.workspace.checker().HarmOf(file, finding, fix) != "" {
		args := arguments{Rule: finding.Rule, Pointer: finding.Pointer, Offset: finding.Span.Start, Title: fix.Title}
		return offer{fix.Title, commandFix, args}.action(d, kind, solves...)
	}
	return protocol.CodeAction{Title: plain(fix.Title), Kind: new(kind), Diagnostics: solves, IsPreferred: new(false), Edit: s.editOf(d, fix.Edits)}
}

func reaches(fix diag.Fix, span syntax.Span) bool {
	return fix.Reach.End > 0 && touches(fix.Reach, span)
}

func (d *document) lines(selection protocol.Range) syntax.Span {
	return syntax.Span{Start: d.line(selection.Start.Line).Start, End: d.line(selection.End.Line).End}
}

// mostPlanned bounds the fixes that are planned or judged with other files, for one selection.
const mostPlanned = 20

// findingsAt returns the indexes of the findings in a selection, or else of those on its lines.
func (d *document) findingsAt(selection protocol.Range) []int {
	var indexes []int
	for _, span := range []syntax.Span{d.span(selection), d.lines(selection)} {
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
	command := offer{title, commandFixAll, arguments{}}.action(d, kind)
	if !withEdit {
		return command, nil
	}
	change, err := s.workspace.checker().Fix(d.path, false)
	if change.Refusal != "" {
		return command, nil // which says why
	}
	return protocol.CodeAction{Title: title, Kind: new(kind), Edit: s.editOf(d, change.Edits)}, err
}
