package analysis

import (
	"mcpconf/analysis/assist"
	"mcpconf/analysis/check"
)

// Completion is one thing that can be written at the cursor.
type Completion struct {
	Label string
	// Kind is "key", "value", "variable" or "snippet".
	Kind   string
	Detail string
	// Documentation is Markdown.
	Documentation string
	// Span is the text to replace. It lies on one line and holds the cursor.
	Span Span
	// Filter is what the text of Span before the cursor is matched against.
	Filter string
	// Snippet is the new text in the snippet syntax of LSP, and Text the same without tab stops.
	// Both are already indented for their place.
	Snippet, Text string
	// Also holds edits elsewhere, such as a comma after the member before.
	Also []Edit
}

// Hover explains the text under the cursor.
type Hover struct {
	Span     Span
	Markdown string
}

// Symbol is an entry of a file's outline.
type Symbol struct {
	Name, Detail string
	// Kind is "server" or "input".
	Kind           string
	Span, NameSpan Span
}

// Occurrence is a place where the id of an input is written.
type Occurrence struct {
	Span       Span
	Definition bool
}

// Link is a path in a config that names an existing file.
type Link struct {
	Span Span
	Path string
}

// Complete returns what can be written at offset, best first. Tools holds the
// known tool names by server, for filter and approval lists; it may be nil.
func (p *Project) Complete(path string, offset int, tools map[string][]string) []Completion {
	f := p.assisted(path)
	if f == nil {
		return nil
	}
	f.Tools = tools
	var completions []Completion
	for _, c := range f.Complete(offset) {
		completions = append(completions, Completion{
			Label: c.Label, Kind: c.Kind, Detail: c.Detail, Documentation: c.Documentation,
			Span: Span(c.Span), Filter: c.Filter, Snippet: c.Snippet, Text: c.Text, Also: exportEdits(c.Also),
		})
	}
	return completions
}

// Hover explains what is at offset.
func (p *Project) Hover(path string, offset int) (Hover, bool) {
	f := p.assisted(path)
	if f == nil {
		return Hover{}, false
	}
	span, markdown := f.Hover(offset)
	return Hover{Span(span), markdown}, markdown != ""
}

// Outline lists the servers and inputs of a file.
func (p *Project) Outline(path string) []Symbol {
	f := p.assisted(path)
	if f == nil {
		return nil
	}
	var symbols []Symbol
	for _, s := range f.Outline() {
		symbols = append(symbols, Symbol{Name: s.Name, Detail: s.Detail, Kind: s.Kind, Span: Span(s.Span), NameSpan: Span(s.NameSpan)})
	}
	return symbols
}

// Occurrences returns every place that names the input at offset.
func (p *Project) Occurrences(path string, offset int) []Occurrence {
	f := p.assisted(path)
	if f == nil {
		return nil
	}
	var occurrences []Occurrence
	for _, o := range f.Occurrences(offset) {
		occurrences = append(occurrences, Occurrence{Span(o.Span), o.Definition})
	}
	return occurrences
}

// Rename returns the edits that give the input at offset another id.
func (p *Project) Rename(path string, offset int, id string) ([]Edit, error) {
	f := p.assisted(path)
	if f == nil {
		return nil, assist.ErrNoInput
	}
	edits, err := f.Rename(offset, id)
	return exportEdits(edits), err
}

// Links returns the paths in a file that can be opened.
func (p *Project) Links(path string) []Link {
	f := p.assisted(path)
	if f == nil {
		return nil
	}
	var links []Link
	for _, link := range f.Links() {
		links = append(links, Link{Span(link.Span), link.Path})
	}
	return links
}

// assisted returns nil for a file that no host reads.
func (p *Project) assisted(path string) *assist.File {
	d := p.config(path)
	if d == nil {
		return nil
	}
	user := p.files
	if p.options.User != nil {
		user = p.options.User.files
	}
	return &assist.File{Document: d, Files: p.files, UserFiles: user, Rules: func() []assist.Rule {
		var rules []assist.Rule
		for _, r := range check.Rules() {
			rules = append(rules, assist.Rule{ID: r.ID, Summary: r.Summary})
		}
		return rules
	}}
}
