package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// widestLens leaves room for the others of its row, in 100 columns.
const widestLens = 55

func (s *server) codeLenses(d *document, _ *protocol.CodeLensParams) (any, error) {
	file := s.workspace.config(d)
	if file == nil || !file.TakesServers() || s.noLenses {
		return nil, nil
	}
	var lenses []protocol.CodeLens
	add := func(at syntax.Span, o offer) {
		o.title = shorten(plain(o.title), widestLens)
		lenses = append(lenses, protocol.CodeLens{Range: d.rangeOf(at), Command: o.commandOn(d)})
	}
	faults := d.faults()
	for _, o := range s.rootLenses(d, file, faults) {
		add(file.RootKey(), o)
	}
	states := s.states(d, file)
	for _, entry := range file.Servers {
		if s.client.canBeAsked() {
			add(entry.NameSpan, s.testLens(file, entry.Name, faults))
		}
		tested, _ := s.workspace.testOf(file, entry.Name)
		for _, o := range tested.outputOffers(entry.Name) {
			add(entry.NameSpan, o)
		}
		if state, ok := states[entry.NameSpan]; ok && !faults.in(entry.Name) {
			add(entry.NameSpan, offer{describeState(state), commandExplain, arguments{Server: &entry.Name}})
		}
	}
	return lenses, nil
}

func (s *server) rootLenses(d *document, file *project.Document, faults faults) []offer {
	var offers []offer
	if sync := s.syncState(d, file); sync.title != "" {
		offers = append(offers, sync.offer())
	}
	// A row keeps a lens while the text is broken, or the lines would jump as one types.
	if faults.file {
		return append(offers, offer{"Has an error", commandExplain, arguments{}})
	}
	offers = append(offers, s.generateOffers(d, file, "Generate...")...)
	if !s.client.canBeAsked() {
		return offers
	}
	offers = append(offers, offer{"Add server...", commandAdd, arguments{}})
	if len(file.Servers) > 1 && faults.none() {
		offers = append(offers, offer{"Test all", commandTest, arguments{}})
	}
	return offers
}

func (s *server) testLens(file *project.Document, server string, faults faults) offer {
	args := arguments{Server: &server}
	if faults.in(server) {
		return offer{"Cannot test", commandExplain, args}
	}
	if tested, ok := s.workspace.testOf(file, server); ok {
		return offer{"Test again (" + tested.brief + ")", commandTest, args}
	}
	return offer{"Test", commandTest, args}
}

// states returns, by the span of their names, the entries of a file that its host does not start.
func (s *server) states(d *document, file *project.Document) map[syntax.Span]layer.ListedServer {
	// Someone who does not use the host has nothing to approve, and then no finding says so.
	waiting := map[string]bool{}
	for _, finding := range d.checked {
		if finding.Rule == "inactive-server" {
			waiting[finding.Server] = true
		}
	}
	states := map[syntax.Span]layer.ListedServer{}
	reader := host.ByID(file.HostID())
	if reader == nil {
		return nil
	}
	for _, h := range s.workspace.loader().List(file.Root, reader).Hosts {
		for _, entry := range h.Servers {
			needsNoApproval := entry.State == layer.Pending && !waiting[entry.Name]
			if entry.Path == d.path && entry.State != layer.Active && !needsNoApproval {
				states[entry.NameSpan] = entry
			}
		}
	}
	return states
}

func describeState(entry layer.ListedServer) string {
	state := string(entry.State)
	switch entry.State {
	case layer.Invalid:
		state = "not loaded"
	case layer.Shadowed:
		state = "not used"
	}
	return plain(sentence(state + ": " + entry.Reason))
}

var errEntryChanged = errors.New("that entry has changed")

// explain says in full what a lens has room to begin.
func (s *server) explain(_ context.Context, d *document, args arguments) error {
	for _, finding := range d.checked {
		isOwn := args.Server != nil && finding.Server == *args.Server
		isCause := isOwn || stopsFile(finding)
		if finding.Severity == diag.Error && isCause {
			s.show(protocol.MessageTypeInfo, sentence(fmt.Sprintf("Line %d: %s", d.position(finding.Span.Start).Line+1, finding.Message)))
			return nil
		}
	}
	file := s.workspace.config(d)
	if file == nil {
		return errEntryChanged
	}
	for _, entry := range s.states(d, file) {
		if args.Server != nil && entry.Name == *args.Server {
			s.tell(protocol.MessageTypeInfo, describeState(entry), "", s.openButtons(d, entry.CausePath)...)
			return nil
		}
	}
	return errEntryChanged
}

// stateAt is what the hover on a server's name ends with.
func (s *server) stateAt(d *document, file *project.Document, offset int) string {
	i := slices.IndexFunc(file.Servers, func(entry *model.Server) bool { return entry.NameSpan.Contains(offset) })
	if i < 0 {
		return ""
	}
	var text strings.Builder
	if state, ok := s.states(d, file)[file.Servers[i].NameSpan]; ok {
		text.WriteString("\n\n" + escapeMarkdown(describeState(state)))
	}
	if tested, ok := s.workspace.testOf(file, file.Servers[i].Name); ok {
		text.WriteString("\n\nLast test: " + tested.brief + ".")
		if len(tested.output) > 0 { // an indented block, which no text can close
			text.WriteString(" Its output ends with:\n\n    " + strings.ReplaceAll(plainLines(strings.Join(tested.output, "\n")), "\n", "\n    "))
		} else if tested.needsWork() {
			text.WriteString(" " + escapeMarkdown(sentence(tested.cause)))
		}
	}
	return text.String()
}
