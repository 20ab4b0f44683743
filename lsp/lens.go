package lsp

import (
	"cmp"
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
	add := func(at syntax.Span, title, name string, args arguments) {
		args.URI = d.uri
		lenses = append(lenses, protocol.CodeLens{Range: d.rangeOf(at), Command: newCommand(shorten(plain(title), widestLens), name, args)})
	}
	if sync := s.syncState(d, file); sync.title != "" {
		add(file.RootKey(), sync.title, commandSync, arguments{Hosts: sync.hosts})
	}
	faults := d.faults()
	if len(file.Servers) > 0 && faults.none() {
		add(file.RootKey(), "Generate...", commandGenerate, arguments{})
	}
	// A row keeps a lens while the text is broken, or the lines would jump as one types.
	if faults.file {
		add(file.RootKey(), "Has an error", commandExplain, arguments{})
	} else {
		add(file.RootKey(), "Add server...", commandAdd, arguments{})
	}
	if len(file.Servers) > 1 && faults.none() {
		add(file.RootKey(), "Test all", commandTest, arguments{})
	}

	states := s.states(d, file)
	for _, entry := range file.Servers {
		if faults.in(entry.Name) {
			add(entry.NameSpan, "Cannot test", commandExplain, arguments{Server: &entry.Name})
			continue
		}
		if tested, ok := s.workspace.testOf(d, file, entry.Name); ok {
			add(entry.NameSpan, "Test again ("+tested.brief+")", commandTest, arguments{Server: &entry.Name})
		} else {
			add(entry.NameSpan, "Test", commandTest, arguments{Server: &entry.Name})
		}
		if state, ok := states[entry.NameSpan]; ok {
			add(entry.NameSpan, describeState(state), commandExplain, arguments{Server: &entry.Name})
		}
	}
	return lenses, nil
}

// states returns, by the span of their names, the entries of a file that its host does not start.
func (s *server) states(d *document, file *project.Document) map[syntax.Span]layer.ListedServer {
	// Someone who does not use the host has nothing to approve, and then no finding says so.
	waiting := map[string]bool{}
	for _, finding := range d.checked {
		waiting[finding.Server] = waiting[finding.Server] || finding.Rule == "inactive-server"
	}
	states := map[syntax.Span]layer.ListedServer{}
	reader := host.ByID(file.HostID())
	if reader == nil {
		return nil
	}
	for _, h := range s.workspace.loader(d).List(file.Root, reader).Hosts {
		for _, entry := range h.Servers {
			if entry.Path == d.path && entry.State != "active" && (entry.State != "pending" || waiting[entry.Name]) {
				states[entry.NameSpan] = entry
			}
		}
	}
	return states
}

func describeState(entry layer.ListedServer) string {
	state := cmp.Or(map[string]string{"invalid": "not loaded", "shadowed": "not used"}[string(entry.State)], string(entry.State))
	return plain(sentence(state + ": " + entry.Reason))
}

var errEntryChanged = errors.New("that entry has changed")

// explain says in full what a lens has room to begin.
func (s *server) explain(_ context.Context, d *document, args arguments) error {
	for _, finding := range d.checked {
		isOwn := args.Server != nil && finding.Server == *args.Server
		if finding.Severity == diag.Error && (isOwn || stopsFile(finding)) {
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
	i := slices.IndexFunc(file.Servers, func(entry *model.Server) bool {
		return touches(entry.NameSpan, syntax.Span{Start: offset, End: offset})
	})
	if i < 0 {
		return ""
	}
	var text strings.Builder
	if state, ok := s.states(d, file)[file.Servers[i].NameSpan]; ok {
		text.WriteString("\n\n" + escapeMarkdown(describeState(state)))
	}
	if tested, ok := s.workspace.testOf(d, file, file.Servers[i].Name); ok {
		text.WriteString("\n\nLast test: " + tested.brief + ".")
	}
	return text.String()
}
