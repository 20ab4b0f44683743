package lsp

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/assist"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"

	"go.lsp.dev/protocol"
)

var symbolKinds = map[string]protocol.SymbolKind{
	"server": protocol.SymbolKindModule,
	"input":  protocol.SymbolKindVariable,
}

func (s *server) documentSymbols(d *document, _ *protocol.DocumentSymbolParams) (any, error) {
	var tree []protocol.DocumentSymbol
	for _, symbol := range s.workspace.outline(d) {
		// VS Code drops the whole outline over a blank name, or a name outside its entry.
		name := plain(symbol.Name)
		if strings.TrimSpace(name) == "" {
			name = strconv.Quote(name)
		}
		whole := syntax.Span{Start: min(symbol.Span.Start, symbol.NameSpan.Start), End: max(symbol.Span.End, symbol.NameSpan.End)}
		tree = append(tree, protocol.DocumentSymbol{
			Name:           name,
			Detail:         new(plain(symbol.Detail)),
			Kind:           symbolKinds[symbol.Kind],
			Range:          d.rangeOf(whole),
			SelectionRange: d.rangeOf(symbol.NameSpan),
		})
	}
	if s.client.TextDocument.Symbols.Hierarchical {
		return tree, nil
	}
	var flat []protocol.SymbolInformation
	for _, symbol := range tree {
		flat = append(flat, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbol.Kind},
			Location:              protocol.Location{URI: d.uri, Range: symbol.Range},
		})
	}
	return flat, nil
}

func (s *server) definition(d *document, params *protocol.DefinitionParams) (any, error) {
	return s.occurrences(d, params.Position, true, false), nil
}

func (s *server) references(d *document, params *protocol.ReferenceParams) (any, error) {
	return s.occurrences(d, params.Position, params.Context.IncludeDeclaration, true), nil
}

// occurrences finds the input or the server at a position.
func (s *server) occurrences(d *document, at protocol.Position, definitions, uses bool) []protocol.Location {
	var locations []protocol.Location
	locate := s.workspace.locator(d)
	add := func(path string, span syntax.Span, isDefinition bool) {
		wanted := uses
		if isDefinition {
			wanted = definitions
		}
		if wanted {
			locations = append(locations, locate(path, span))
		}
	}
	for _, occurrence := range s.workspace.inputAt(d, d.offset(at)) {
		add(d.path, occurrence.Span, occurrence.Definition)
	}
	_, names := s.serverAt(d, at)
	for _, name := range names {
		add(name.Path, name.Span, name.Definition)
	}
	return locations
}

func (s *server) prepareRename(d *document, params *protocol.PrepareRenameParams) (any, error) {
	if name, places := s.serverAt(d, params.Position); places != nil {
		return &protocol.PrepareRenamePlaceholder{Range: d.rangeOf(name.Span), Placeholder: name.Name}, nil
	}
	offset := d.offset(params.Position)
	// The cursor may be on the "${input:" before an id, so the nearest id is the one.
	var nearest any
	distance := len(d.text) + 1
	for _, occurrence := range s.workspace.inputAt(d, offset) {
		if gap := max(occurrence.Span.Start-offset, offset-occurrence.Span.End); gap < distance {
			nearest = d.rangeOf(occurrence.Span)
			distance = gap
		}
	}
	return nearest, nil
}

func (s *server) rename(d *document, params *protocol.RenameParams) (any, error) {
	if name, places := s.serverAt(d, params.Position); places != nil {
		return s.renameServer(d, name.Name, params.NewName)
	}
	file := s.workspace.assistant(d)
	if file == nil {
		return nil, requestFailed(assist.ErrNoInput)
	}
	edits, err := file.Rename(d.offset(params.Position), params.NewName)
	if err != nil {
		return nil, requestFailed(err)
	}
	return s.editOf(d, edits), nil
}

func (s *server) links(d *document, _ *protocol.DocumentLinkParams) (any, error) {
	var links []protocol.DocumentLink
	file := s.workspace.assistant(d)
	if file == nil {
		return links, nil
	}
	for _, link := range file.Links() {
		links = append(links, protocol.DocumentLink{Range: d.rangeOf(link.Span), Target: new(s.workspace.uriOf(link.Path))})
	}
	return links, nil
}

// serverAt returns the name of a server that is at a position, and every place in the project that has it.
func (s *server) serverAt(d *document, at protocol.Position) (mention.ServerName, []mention.ServerName) {
	all := s.workspace.serverNames(d)
	offset := d.offset(at)
	for _, name := range all {
		if name.Path == d.path && name.Span.Contains(offset) {
			return name, slices.DeleteFunc(all, func(other mention.ServerName) bool { return other.Name != name.Name })
		}
	}
	return mention.ServerName{}, nil
}

func (s *server) renameServer(d *document, name, newName string) (any, error) {
	scope := s.scope(d, nil)
	planned, err := s.plan(func(p plan.Planner) (plan.Plan, error) { return p.Rename(name, newName, scope) })
	edit := &protocol.WorkspaceEdit{}
	for _, change := range slices.DeleteFunc(planned.Changes(), plan.Change.IsRecord) {
		if change.Create || change.Delete {
			err = errors.New(`a file has to be renamed too; run "mcpconf rename" in a terminal`)
		} else {
			s.addChange(edit, change)
		}
	}
	// The record only gains the new name, which does no harm if the editor drops the edit. An open one is left behind.
	if err == nil && len(planned.Record) > 0 && s.workspace.documents[planned.Record[0].Path] == nil {
		_, err = s.apply(s.session, planned.Root, planned.Record)
	}
	if err != nil {
		return nil, requestFailed(errors.New(sentence(err.Error())))
	}
	if places := stillNamed(planned); places != nil {
		s.show(protocol.MessageTypeWarning, "The old name stays in "+listed(places)+".")
	}
	return edit, nil
}

func (s *server) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols := []protocol.SymbolInformation{}
	names := slices.AppendSeq(slices.Clone(s.closed.configs), maps.Keys(s.workspace.documents))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d := s.workspace.at(name)
		locate := s.workspace.locator(d)
		for _, symbol := range s.workspace.outline(d) {
			matches := strings.Contains(strings.ToLower(symbol.Name), strings.ToLower(params.Query))
			if symbol.Kind == "server" && symbol.Name != "" && matches {
				symbols = append(symbols, protocol.SymbolInformation{
					BaseSymbolInformation: protocol.BaseSymbolInformation{Name: plain(symbol.Name), Kind: symbolKinds[symbol.Kind]},
					Location:              locate(d.path, symbol.NameSpan),
				})
			}
		}
	}
	return symbols, nil
}

func (w *workspace) serverNames(d *document) []mention.ServerName {
	return mention.ServerNames(w.files(), w.files().Config(d.path))
}

func (w *workspace) outline(d *document) []assist.Symbol {
	if file := w.assistant(d); file != nil {
		return file.Outline()
	}
	return nil
}

// inputAt returns every place that names the input at an offset.
func (w *workspace) inputAt(d *document, offset int) []assist.Occurrence {
	if file := w.assistant(d); file != nil {
		return file.Occurrences(offset)
	}
	return nil
}
