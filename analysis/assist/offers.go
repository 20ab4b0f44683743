package assist

import (
	"strings"
	"unicode"

	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// catalogNames completes {{argument}} in a prompt's message, and {variable} in a resource template's URI.
func (f *File) catalogNames(at *site, server *model.Server) []Completion {
	if !f.Host.ListsOffers || server == nil {
		return nil
	}
	var declared *syntax.Node
	opener, closer := "{", "}"
	switch list := at.parent.Parent; {
	case list == nil:
	case at.node.Key == "content" && list.Key == "messages":
		declared = list.Parent.Get("arguments")
		opener, closer = "{{", "}}"
	case at.node.Key == "uriPattern":
		declared = at.parent.Get("parameters")
	}
	before, after := at.around()
	lead := strings.TrimRight(strings.TrimRightFunc(before, isNameRune), " ")
	if !strings.HasSuffix(lead, opener) {
		return nil
	}
	span := syntax.Span{Start: at.span.Start + len(lead) - len(opener), End: at.offset}
	if rest := strings.TrimLeft(strings.TrimLeftFunc(after, isNameRune), " "); strings.HasPrefix(rest, "}") {
		span.End += len(after) - len(strings.TrimPrefix(rest[1:], closer[1:]))
	}
	typed := strings.TrimRightFunc(before[len(lead)-len(opener):], isNameRune)
	var completions []Completion
	for _, item := range declared.Items() {
		name := item.Get("name").Str()
		o := offer{label: name, kind: "variable", detail: item.Get("type").Str(), documentation: prose(secret.Redact(item.Get("description").Str()))}
		if c, ok := at.splice(o, span, typed+name, opener+name+closer); ok && name != "" {
			completions = append(completions, c)
		}
	}
	return completions
}

func isNameRune(r rune) bool {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r <= unicode.MaxASCII
	}
	return r == '_' || r == '-' || r == '.'
}
