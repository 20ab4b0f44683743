package analysis_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis/assist"
	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/fixture"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

const (
	cursor = "‸"
	arrow  = "=>\n"
)

// A question is a section "@verb path [argument]" of a fixture: the file's
// text, a line "=>" and the answer. The other sections are the project around
// it; ".tools" has a line for each server, with its name and then its tools.
type question struct {
	view                 *project.Project
	files                fstest.MapFS
	path, text, argument string
	offset               int
}

func (c question) tools() map[string][]string {
	tools := map[string][]string{}
	text, _ := fs.ReadFile(c.files, ".tools")
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		tools[words[0]] = words[1:]
	}
	return tools
}

// file is nil for one that no host reads.
func (c question) file() *assist.File {
	file := assist.Open(c.view, c.view, c.path, check.Summaries)
	if file != nil {
		file.Tools = c.tools()
	}
	return file
}

func (c question) slice(span syntax.Span) string { return c.text[span.Start:span.End] }

func answerFixtures(t *testing.T, glob string, verbs map[string]func(question) []string) {
	names, _ := filepath.Glob("../testdata/assist/" + glob)
	if len(names) == 0 {
		t.Fatal("no fixtures")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := fstest.MapFS{}
		for _, file := range archive.Files {
			if !strings.HasPrefix(file.Name, "@") {
				files[file.Name] = &fstest.MapFile{Data: file.Data}
			}
		}
		for i, section := range archive.Files {
			heading, isCase := strings.CutPrefix(section.Name, "@")
			if !isCase {
				continue
			}
			words := append(strings.SplitN(heading, " ", 3), "")
			input, _, _ := strings.Cut(string(section.Data), arrow)
			c := question{files: files, path: words[1], argument: words[2], offset: strings.Index(input, cursor)}
			c.text = strings.Replace(input, cursor, "", 1)
			c.view = &project.Project{FS: files, Buffers: map[string]string{c.path: c.text}}
			var lines []string
			if c.file() != nil {
				lines = verbs[words[0]](c)
			}
			got := strings.TrimLeft(strings.TrimRight(strings.Join(lines, "\n"), "\n")+"\n", "\n")
			archive.Files[i].Data = []byte(input + arrow + got)
		}
		fixture.Golden(t, name, string(txtar.Format(archive)))
	}
}

func accept(text string, c assist.Completion) string {
	return applyFix(text, diag.Fix{Edits: slices.Concat(c.Also, []syntax.Edit{{Span: c.Span, Text: c.Text}})})
}

func TestAssistFixtures(t *testing.T) {
	answerFixtures(t, "*.txtar", map[string]func(question) []string{
		"labels": func(c question) []string {
			var labels []string
			for _, item := range c.file().Complete(c.offset) {
				labels = append(labels, item.Label)
			}
			if len(labels) > 16 {
				labels = append(labels[:16], "…")
			}
			return []string{strings.Join(labels, ", ")}
		},
		"accept": func(c question) []string {
			for _, item := range c.file().Complete(c.offset) {
				if item.Label == c.argument {
					text := accept(c.text, item)
					if item.Snippet != item.Text && !strings.Contains(item.Text, "\n") {
						text += "snippet: " + item.Snippet
					}
					return []string{text}
				}
			}
			return []string{"not offered"}
		},
		"hover": func(c question) []string {
			if span, markdown := c.file().Hover(c.offset); markdown != "" {
				return []string{"on " + c.slice(span), strings.ReplaceAll(markdown, "\n\n", "\n")}
			}
			return nil
		},
		"outline": func(c question) (lines []string) {
			for _, symbol := range c.file().Outline() {
				lines = append(lines, fmt.Sprintf("%s %s: %s", symbol.Kind, c.slice(symbol.NameSpan), symbol.Detail))
			}
			return lines
		},
		"occurrences": func(c question) (lines []string) {
			for _, o := range c.file().Occurrences(c.offset) {
				lines = append(lines, fmt.Sprintf("%s on line %d, definition: %v", c.slice(o.Span), strings.Count(c.text[:o.Span.Start], "\n")+1, o.Definition))
			}
			return lines
		},
		"rename": func(c question) []string {
			edits, err := c.file().Rename(c.offset, c.argument)
			if err != nil {
				return []string{err.Error()}
			}
			return []string{applyFix(c.text, diag.Fix{Edits: edits})}
		},
		"links": func(c question) (lines []string) {
			for _, link := range c.file().Links() {
				lines = append(lines, c.slice(link.Span)+" opens "+link.Path)
			}
			return lines
		},
	})
}
