package report

import (
	"io"

	"mcpconf/analysis"
)

// File is a checked file, with its diagnostics placed on lines and columns.
type File struct {
	Path        string       `json:"path"`
	Host        string       `json:"host"`
	Diagnostics []diagnostic `json:"diagnostics"`
	// Fixed is set when this run rewrote the file.
	Fixed bool `json:"fixed,omitempty"`
	// Variables have to be set, since the fixes take their values out of the file.
	Variables []string `json:"variables,omitempty"`
	text      string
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
	span     analysis.Span
}

type related struct {
	Path    string `json:"path"`
	Range   region `json:"range"`
	Message string `json:"message"`
}

// fix leaves the edits out, because their text can hold a secret.
type fix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
}

// NewFile places the diagnostics of a file. Open returns the name to show and
// the text of any path that they mention, that of the file included.
func NewFile(path, host string, found []analysis.Diagnostic, open func(path string) (name, text string)) File {
	spans := map[string][]analysis.Span{path: nil}
	for _, d := range found {
		spans[path] = append(spans[path], d.Span)
		for _, r := range d.Related {
			spans[r.Path] = append(spans[r.Path], r.Span)
		}
	}
	file := File{Host: host, Diagnostics: []diagnostic{}}
	names := map[string]string{}
	regions := map[string]map[analysis.Span]region{}
	for mentioned := range spans {
		name, text := open(mentioned)
		names[mentioned], regions[mentioned] = name, locate(text, spans[mentioned])
		if mentioned == path {
			file.Path, file.text = name, text
			if len(found) == 1 && found[0].Rule == "limit-exceeded" {
				file.text = "" // masking a huge file for an excerpt would hold up its refusal
			}
		}
	}

	for _, d := range found {
		placed := diagnostic{
			Rule: d.Rule, Severity: d.Severity, Message: d.Message, Pointer: d.Pointer, Server: d.Server,
			Range: regions[path][d.Span], Related: []related{}, Fixes: []fix{}, span: d.Span,
		}
		for _, r := range d.Related {
			placed.Related = append(placed.Related, related{names[r.Path], regions[r.Path][r.Span], r.Message})
		}
		for _, f := range d.Fixes {
			placed.Fixes = append(placed.Fixes, fix{f.Title, f.Safe})
		}
		file.Diagnostics = append(file.Diagnostics, placed)
	}
	return file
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
func CheckJSON(w io.Writer, files []File) {
	writeJSON(w, map[string]any{"files": list(files)})
}
