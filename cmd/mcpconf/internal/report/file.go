package report

import (
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// File is a checked file, with its diagnostics placed on lines and columns.
type File struct {
	Path        string       `json:"path"`
	Host        string       `json:"host"`
	Diagnostics []diagnostic `json:"diagnostics"`
	// Fixed is set when this run rewrote the file.
	Fixed bool `json:"fixed,omitempty"`
	// Variables have to be set, since the fixes take their values out of the file.
	Variables   []string `json:"variables,omitempty"`
	label, text string
	// masked is text with its secrets hidden.
	masked func() string
}

type diagnostic struct {
	Rule     string    `json:"rule"`
	Severity string    `json:"severity"`
	Message  string    `json:"message"`
	Pointer  string    `json:"pointer"`
	Server   string    `json:"server,omitempty"`
	Range    region    `json:"range"`
	Related  []related `json:"related"`
	Fixes    []fix     `json:"fixes"`
	span     syntax.Span
	brief    string
	advice   string
}

type related struct {
	Path    string `json:"path"`
	Range   region `json:"range"`
	Message string `json:"message"`
	label   string
}

type fix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
	// Edits is empty when they would repeat a secret.
	Edits []edit `json:"edits"`
}

type edit struct {
	Range region `json:"range"`
	Text  string `json:"text"`
}

// Source is a file that a diagnostic mentions. Path is its name for programs, and Label for a person.
type Source struct{ Path, Label, Text string }

// Failure is trouble with a file, such as that it cannot be read.
type Failure struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// NewFile places the diagnostics of a file. Open is called for each path that they mention, that of the file included.
func NewFile(path, host string, found []diag.Finding, open func(path string) Source) File {
	own := open(path)
	file := File{Path: own.Path, Host: host, Diagnostics: []diagnostic{}, label: own.Label, text: own.Text}
	file.masked = sync.OnceValue(func() string { return secret.Mask(own.Text) })
	isPastLimit := len(found) == 1 && found[0].Rule == "limit-exceeded"
	if isPastLimit || strings.Contains(own.Text, "\x00") {
		file.text = "" // masking a huge file would hold up its refusal, and UTF-16 hides its secrets from the mask
	}
	spans := map[string][]syntax.Span{path: nil}
	for _, d := range found {
		spans[path] = append(spans[path], d.Span)
		for _, r := range d.Related {
			spans[r.Path] = append(spans[r.Path], r.Span)
		}
		for _, f := range d.Fixes {
			for _, e := range f.Edits {
				spans[path] = append(spans[path], narrowed(e, own.Text).Span)
			}
		}
	}
	sources := map[string]Source{}
	regions := map[string]func(syntax.Span) region{}
	for mentioned := range spans {
		sources[mentioned] = open(mentioned)
		regions[mentioned] = locate(sources[mentioned].Text, spans[mentioned])
	}
	for _, d := range found {
		placed := diagnostic{
			Rule: d.Rule, Severity: string(d.Severity), Message: d.Message, Pointer: d.Pointer, Server: d.Server,
			Range: regions[path](d.Span), Related: []related{}, Fixes: []fix{}, span: d.Span, brief: d.Brief, advice: d.Advice,
		}
		for _, r := range d.Related {
			placed.Related = append(placed.Related, related{sources[r.Path].Path, regions[r.Path](r.Span), r.Message, sources[r.Path].Label})
		}
		for _, f := range d.Fixes {
			edits := listOf(f.Edits, func(e syntax.Edit) edit {
				e = narrowed(e, own.Text)
				return edit{regions[path](e.Span), e.Text}
			})
			placed.Fixes = append(placed.Fixes, fix{f.Title, f.Safe, edits})
		}
		file.Diagnostics = append(file.Diagnostics, placed)
	}
	return file
}

// narrowed takes off an edit the text at either end that it leaves as it is, which may be a secret.
func narrowed(e syntax.Edit, text string) syntax.Edit {
	// A position cannot name a place inside a character or a line end.
	isPlain := func(c byte) bool { return c < utf8.RuneSelf && c != '\r' && c != '\n' }
	for e.Text != "" && e.Span.Start < e.Span.End && e.Text[0] == text[e.Span.Start] && isPlain(e.Text[0]) {
		e.Text = e.Text[1:]
		e.Span.Start++
	}
	for e.Text != "" && e.Span.Start < e.Span.End {
		last := len(e.Text) - 1
		if e.Text[last] != text[e.Span.End-1] || !isPlain(e.Text[last]) {
			break
		}
		e.Text = e.Text[:last]
		e.Span.End--
	}
	return e
}

// withholdSecrets empties the edits of each fix that writes a part of one of the file's secrets, or a secret of its own.
func (f File) withholdSecrets() {
	const shortest, part = 4, 8
	hidden := sync.OnceValue(func() map[string]bool {
		parts := map[string]bool{}
		masked := f.masked()
		for start := 0; start < len(f.text); start++ {
			window := masked[start:min(start+part, len(masked))]
			length := len(window) - len(strings.TrimLeft(window, "*"))
			startsSecret := start == 0 || masked[start-1] != '*'
			isShortSecret := startsSecret && length >= shortest
			if length == part || isShortSecret {
				parts[f.text[start:start+length]] = true
			}
		}
		return parts
	})
	repeats := func(e edit) bool {
		for i := range len(e.Text) {
			for end := i + shortest; end <= min(i+part, len(e.Text)); end++ {
				if hidden()[e.Text[i:end]] {
					return true
				}
			}
		}
		return strings.Contains(f.masked(), "\x00") || secret.Mask(e.Text) != e.Text
	}
	for _, d := range f.Diagnostics {
		for i := range d.Fixes {
			if slices.ContainsFunc(d.Fixes[i].Edits, repeats) {
				d.Fixes[i].Edits = []edit{}
			}
		}
	}
}

// Severities counts the diagnostics of each severity.
func Severities(files []File) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		for _, d := range file.Diagnostics {
			counts[d.Severity]++
		}
	}
	return counts
}

// CheckJSON writes the JSON report of "check".
func CheckJSON(w io.Writer, files []File, failures []Failure) {
	for _, file := range files {
		file.withholdSecrets()
	}
	writeJSON(w, object{"files": list(files), "errors": list(failures)})
}

// Error is why a command could not do its work.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// ErrorsJSON writes the JSON report of such a command.
func ErrorsJSON(w io.Writer, errors []Error) { writeJSON(w, object{"errors": errors}) }
