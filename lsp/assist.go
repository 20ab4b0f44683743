package lsp

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/assist"

	"go.lsp.dev/protocol"
)

var completionKinds = map[string]protocol.CompletionItemKind{
	"key":      protocol.CompletionItemKindProperty,
	"value":    protocol.CompletionItemKindValue,
	"variable": protocol.CompletionItemKindVariable,
	"snippet":  protocol.CompletionItemKindSnippet,
}

func (s *server) completion(d *document, params *protocol.CompletionParams) (any, error) {
	// After the brace that opens an object, a menu would swallow the Enter that follows.
	trigger := params.Context.TriggerCharacter
	onlyVariables := trigger != nil && slices.Contains([]string{"{", "$"}, *trigger)

	line := d.line(params.Position.Line)
	text := d.text[line.Start:line.End]
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]

	list := &protocol.CompletionList{}
	file := s.workspace.assistant(d)
	if file == nil {
		return list, nil
	}
	file.Tools = d.tools
	for i, c := range file.Complete(d.offset(params.Position)) {
		if onlyVariables && c.Kind != "variable" {
			continue
		}
		item := s.completionItem(d, c, indent)
		item.SortText = protocol.NewOptional(fmt.Sprintf("%05d", i))
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (s *server) completionItem(d *document, c assist.Completion, indent string) protocol.CompletionItem {
	edit := &protocol.TextEdit{Range: d.rangeOf(c.Span), NewText: c.Text}
	item := protocol.CompletionItem{
		Label:               plain(c.Label),
		Kind:                completionKinds[c.Kind],
		TextEdit:            edit,
		AdditionalTextEdits: d.textEdits(c.Also),
	}
	if s.client.TextDocument.Completion.Item.Snippets && c.Snippet != "" {
		// Snippet engines add the line's indentation themselves, and only some can be told not to.
		edit.NewText = strings.ReplaceAll(c.Snippet, "\n"+indent, "\n")
		item.InsertTextFormat = protocol.InsertTextFormatSnippet
		item.InsertTextMode = protocol.InsertTextModeAdjustIndentation
	}
	if c.Filter != "" {
		item.FilterText = protocol.NewOptional(c.Filter)
	}
	if c.Detail != "" {
		item.Detail = protocol.NewOptional(plain(c.Detail))
	}
	if c.Documentation != "" {
		item.Documentation = formatted(c.Documentation, s.client.TextDocument.Completion.Item.Formats)
	}
	return item
}

func (s *server) hover(d *document, params *protocol.HoverParams) (any, error) {
	file := s.workspace.assistant(d)
	if file == nil {
		return nil, nil
	}
	offset := d.offset(params.Position)
	span, text := file.Hover(offset)
	if text == "" {
		return nil, nil
	}
	text += s.stateAt(d, file.Document, offset)
	return &protocol.Hover{Contents: formatted(text, s.client.TextDocument.Hover.Formats), Range: new(d.rangeOf(span))}, nil
}

// formatted keeps Markdown for a client that lists it among its formats.
func formatted(markdown string, formats []protocol.MarkupKind) *protocol.MarkupContent {
	if !slices.Contains(formats, protocol.MarkupKindMarkdown) {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: withoutMarkdown(markdown)}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}
}
