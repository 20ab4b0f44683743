package analysis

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
	return nil
}

// Hover explains what is at offset.
func (p *Project) Hover(path string, offset int) (Hover, bool) { return Hover{}, false }

// Outline lists the servers and inputs of a file.
func (p *Project) Outline(path string) []Symbol { return nil }

// Occurrences returns every place that names the input at offset.
func (p *Project) Occurrences(path string, offset int) []Occurrence { return nil }

// Rename returns the edits that give the input at offset another id.
func (p *Project) Rename(path string, offset int, id string) ([]Edit, error) { return nil, errPending }

// Links returns the paths in a file that can be opened.
func (p *Project) Links(path string) []Link { return nil }
