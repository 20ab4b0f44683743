package lsp

import (
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis"
)

var symbolKinds = map[string]protocol.SymbolKind{
	"server": protocol.SymbolKindModule,
	"input":  protocol.SymbolKindVariable,
}

func (s *server) documentSymbols(d *document, _ *protocol.DocumentSymbolParams) (any, error) {
	var tree []protocol.DocumentSymbol
	for _, symbol := range s.workspace.project(d).Outline(d.path) {
		// VS Code drops the whole outline over a blank name, or a name outside its entry.
		name := plain(symbol.Name)
		if strings.TrimSpace(name) == "" {
			name = strconv.Quote(name)
		}
		whole := analysis.Span{Start: min(symbol.Span.Start, symbol.NameSpan.Start), End: max(symbol.Span.End, symbol.NameSpan.End)}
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
	return s.occurrences(d, params.Position, func(o analysis.Occurrence) bool { return o.Definition }), nil
}

func (s *server) references(d *document, params *protocol.ReferenceParams) (any, error) {
	return s.occurrences(d, params.Position, func(o analysis.Occurrence) bool {
		return params.Context.IncludeDeclaration || !o.Definition
	}), nil
}

func (s *server) occurrences(d *document, at protocol.Position, wanted func(analysis.Occurrence) bool) []protocol.Location {
	var locations []protocol.Location
	for _, occurrence := range s.workspace.project(d).Occurrences(d.path, d.offset(at)) {
		if wanted(occurrence) {
			locations = append(locations, protocol.Location{URI: d.uri, Range: d.rangeOf(occurrence.Span)})
		}
	}
	return locations
}

func (s *server) prepareRename(d *document, params *protocol.PrepareRenameParams) (any, error) {
	offset := d.offset(params.Position)
	// The cursor may be on the "${input:" before an id, so the nearest id is the one.
	var nearest *protocol.Range
	distance := len(d.text) + 1
	for _, occurrence := range s.workspace.project(d).Occurrences(d.path, offset) {
		if gap := max(occurrence.Span.Start-offset, offset-occurrence.Span.End); gap < distance {
			nearest, distance = new(d.rangeOf(occurrence.Span)), gap
		}
	}
	if nearest == nil {
		return nil, nil
	}
	return nearest, nil
}

func (s *server) rename(d *document, params *protocol.RenameParams) (any, error) {
	edits, err := s.workspace.project(d).Rename(d.path, d.offset(params.Position), params.NewName)
	if err != nil {
		return nil, requestFailed(err)
	}
	return s.editOf(d, edits), nil
}

func (s *server) links(d *document, _ *protocol.DocumentLinkParams) (any, error) {
	var links []protocol.DocumentLink
	for _, link := range s.workspace.project(d).Links(d.path) {
		links = append(links, protocol.DocumentLink{Range: d.rangeOf(link.Span), Target: new(s.workspace.uriOf(d.osPath(link.Path)))})
	}
	return links, nil
}
