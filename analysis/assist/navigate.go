package assist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Symbol is an entry of a file's outline.
type Symbol struct {
	Name, Detail string
	// Kind is "server" or "input".
	Kind           string
	Span, NameSpan syntax.Span
}

// Outline lists the servers and inputs in the order of the text.
func (f *File) Outline() []Symbol {
	var symbols []Symbol
	for _, s := range slices.Concat(f.Servers, f.Unloaded) {
		detail := flat(launch.Target(s))
		if s.Disabled() {
			detail = strings.TrimSpace("(disabled) " + detail)
		}
		symbols = append(symbols, Symbol{secret.Redact(s.Name), detail, "server", f.Tree.Extent(s.Node), s.NameSpan})
	}
	for _, input := range f.DeclaredInputs() {
		id := input.Get("id")
		symbols = append(symbols, Symbol{secret.Redact(id.Text), flat(secret.Redact(input.Get("description").Str())), "input", input.Span, id.Span})
	}
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return symbols
}

// Occurrence is a place where the id of an input is written.
type Occurrence struct {
	Span       syntax.Span
	Definition bool

	id string
	// whole is Span with the quotes or the "${input:" and "}" around it.
	whole syntax.Span
}

// Occurrences returns every place that names the input at offset, in the order of the text.
func (f *File) Occurrences(offset int) []Occurrence {
	all := f.allOccurrences()
	// Of two that touch, the cursor is on the second.
	for _, found := range slices.Backward(all) {
		if found.whole.Contains(offset) {
			return slices.DeleteFunc(all, func(o Occurrence) bool { return o.id != found.id })
		}
	}
	return nil
}

// allOccurrences looks in every key and string, so that a renaming leaves none behind.
func (f *File) allOccurrences() []Occurrence {
	if f.Host.Layout.Inputs == "" {
		return nil
	}
	var all []Occurrence
	for _, input := range f.InputList.Items() {
		if id := input.Get("id"); id.Is(syntax.String) {
			all = append(all, Occurrence{f.Tree.Inner(id, 0, len(id.Text)), true, id.Text, id.Span})
		}
	}
	const opener = "${input:"
	find := func(n *syntax.Node, text string, place func(n *syntax.Node, start, end int) syntax.Span) {
		if !strings.Contains(text, opener) {
			return
		}
		for _, v := range model.Scan(text) {
			if v.Form == model.Prompt {
				all = append(all, Occurrence{place(n, v.Start+len(opener), v.End-1), false, v.Name, place(n, v.Start, v.End)})
			}
		}
	}
	for n := range f.Tree.Root.All() {
		find(n, n.Key, f.Tree.InnerKey)
		find(n, n.Str(), f.Tree.Inner)
	}
	slices.SortFunc(all, func(a, b Occurrence) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return all
}

// Rename returns the edits that give the input at offset another id.
func (f *File) Rename(offset int, id string) ([]syntax.Edit, error) {
	occurrences := f.Occurrences(offset)
	switch {
	case len(occurrences) == 0:
		return nil, ErrNoInput
	case id == "" || strings.ContainsFunc(id, func(r rune) bool { return strings.ContainsRune(`${}"'\ `, r) || !unicode.IsPrint(r) }):
		return nil, errors.New(`an id must not be empty or hold spaces, quotes, backslashes, braces or "$"`)
	case id != occurrences[0].id && f.Inputs[id] != nil:
		return nil, fmt.Errorf("there is already an input %q", id)
	}
	edits := make([]syntax.Edit, len(occurrences))
	for i, occurrence := range occurrences {
		edits[i] = syntax.Edit{Span: occurrence.Span, Text: id}
	}
	return edits, nil
}

// ErrNoInput is the answer to renaming anything else.
var ErrNoInput = errors.New("only the id of an input can be renamed")
