package analysis_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis"
	"mcpconf/analysis/internal/fixture"
)

const (
	assistCursor = "‸"
	assistArrow  = "=>\n"
)

// An assistCase is a section "@verb path [argument]" of a fixture: the file's
// text, a line "=>" and the answer. The other sections are the project around
// it; ".tools" has a line for each server, with its name and then its tools.
type assistCase struct {
	*analysis.Project
	files                fstest.MapFS
	path, text, argument string
	offset               int
}

func (c assistCase) tools() map[string][]string {
	tools := map[string][]string{}
	text, _ := fs.ReadFile(c.files, ".tools")
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		tools[words[0]] = words[1:]
	}
	return tools
}

func (c assistCase) slice(span analysis.Span) string { return c.text[span.Start:span.End] }

func assistRun(t *testing.T, glob string, verbs map[string]func(assistCase) []string) {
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
			input, want, _ := strings.Cut(string(section.Data), assistArrow)
			c := assistCase{files: files, path: words[1], argument: words[2], offset: strings.Index(input, assistCursor)}
			c.text = strings.Replace(input, assistCursor, "", 1)
			c.Project = analysis.New(files, analysis.Options{Buffers: map[string]string{c.path: c.text}})
			got := strings.TrimLeft(strings.TrimRight(strings.Join(verbs[words[0]](c), "\n"), "\n")+"\n", "\n")
			archive.Files[i].Data = []byte(input + assistArrow + got)
			if got != want && !*fixture.Update {
				t.Errorf("%s: %s\n%s\ngot:\n%s\nwant:\n%s", name, section.Name, input, got, want)
			}
		}
		if *fixture.Update {
			if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func assistApply(text string, edits ...analysis.Edit) string {
	slices.SortStableFunc(edits, func(a, b analysis.Edit) int { return b.Span.Start - a.Span.Start })
	for _, edit := range edits {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return text
}

func assistAccept(text string, c analysis.Completion) string {
	return assistApply(text, append([]analysis.Edit{{Span: c.Span, Text: c.Text}}, c.Also...)...)
}

func TestAssistFixtures(t *testing.T) {
	assistRun(t, "*.txtar", map[string]func(assistCase) []string{
		"labels": func(c assistCase) []string {
			var labels []string
			for _, item := range c.Complete(c.path, c.offset, c.tools()) {
				labels = append(labels, item.Label)
			}
			if len(labels) > 16 {
				labels = append(labels[:16], "…")
			}
			return []string{strings.Join(labels, ", ")}
		},
		"accept": func(c assistCase) []string {
			for _, item := range c.Complete(c.path, c.offset, c.tools()) {
				if item.Label == c.argument {
					text := assistAccept(c.text, item)
					if item.Snippet != item.Text && !strings.Contains(item.Text, "\n") {
						text += "snippet: " + item.Snippet
					}
					return []string{text}
				}
			}
			return []string{"not offered"}
		},
		"hover": func(c assistCase) []string {
			if hover, ok := c.Hover(c.path, c.offset); ok {
				return []string{"on " + c.slice(hover.Span), strings.ReplaceAll(hover.Markdown, "\n\n", "\n")}
			}
			return nil
		},
		"outline": func(c assistCase) (lines []string) {
			for _, symbol := range c.Outline(c.path) {
				lines = append(lines, fmt.Sprintf("%s %s: %s", symbol.Kind, c.slice(symbol.NameSpan), symbol.Detail))
			}
			return lines
		},
		"occurrences": func(c assistCase) (lines []string) {
			for _, o := range c.Occurrences(c.path, c.offset) {
				lines = append(lines, fmt.Sprintf("%s on line %d, definition: %v", c.slice(o.Span), strings.Count(c.text[:o.Span.Start], "\n")+1, o.Definition))
			}
			return lines
		},
		"rename": func(c assistCase) []string {
			edits, err := c.Rename(c.path, c.offset, c.argument)
			if err != nil {
				return []string{err.Error()}
			}
			return []string{assistApply(c.text, edits...)}
		},
		"links": func(c assistCase) (lines []string) {
			for _, link := range c.Links(c.path) {
				lines = append(lines, c.slice(link.Span)+" opens "+link.Path)
			}
			return lines
		},
	})
}

// assistFile is a file that is read as one host, with nothing around it.
type assistFile struct{ host, path string }

func (f assistFile) open(text string) *analysis.Project {
	return analysis.New(fstest.MapFS{}, analysis.Options{Host: f.host, Buffers: map[string]string{f.path: text}})
}

func assistFiles() []assistFile {
	files := []assistFile{{"generic", "mcp.json"}}
	for _, h := range analysis.Hosts() {
		file := assistFile{h.ID, "config.json"}
		if len(h.Patterns) > 0 {
			file.path = strings.ReplaceAll(strings.TrimPrefix(h.Patterns[0], "**/"), "*", "one")
		}
		files = append(files, file)
	}
	return files
}

// samples returns the files that three of the snippets for an empty file make.
func (f assistFile) samples() []string {
	var texts []string
	for _, item := range f.open("").Complete(f.path, 0, nil) {
		if item.Label == "github" || item.Label == "fetch" || item.Label == "tavily" {
			texts = append(texts, item.Text+"\n")
		}
	}
	return texts
}

func (f assistFile) diagnostics(t testing.TB, text string) []analysis.Diagnostic {
	diagnostics, err := f.open(text).Check(f.path)
	if err != nil {
		t.Fatal(err)
	}
	return diagnostics
}

func TestEveryOfferedServerChecksWithoutError(t *testing.T) {
	for _, f := range assistFiles() {
		items := f.open("").Complete(f.path, 0, nil)
		if len(items) < 30 {
			t.Errorf("%s: only %d servers are offered", f.host, len(items))
		}
		for _, item := range items {
			if file, _ := f.open(item.Text).Describe(f.path); len(file.Servers) != 1 {
				t.Errorf("%s reads %d servers in\n%s", f.host, len(file.Servers), item.Text)
			}
			for _, d := range f.diagnostics(t, item.Text) {
				// A host without variables gets a placeholder, which is meant to be noticed.
				if d.Severity == "error" || d.Severity == "warning" && d.Rule != "placeholder" {
					t.Errorf("%s: %s: %s [%s]", f.host, item.Label, d.Message, d.Rule)
				}
			}
		}
	}
}

// assistPlaces puts what a person might have typed into a file that parses, on a new line or where a space may stand.
func assistPlaces(text string) (places []string) {
	inString := false
	for i, c := range text {
		if inString = inString != (c == '"'); c == '"' && inString {
			places = append(places, text[:i+1]+assistCursor+text[i+1:])
		}
		switch {
		case inString && c == '"' && !strings.HasPrefix(text[i+1:], "$"):
			places = append(places, text[:i+1]+"${"+assistCursor+"}"+text[i+1:])
		case inString:
		case c == '\n':
			for _, typed := range []string{"‸", "\n‸", `"‸"`, `"e‸`, "e‸"} {
				places = append(places, text[:i]+"\n"+typed+text[i:])
			}
			if strings.HasPrefix(strings.TrimSpace(text[i:]), "}") && strings.HasPrefix(text, "{") {
				places = append(places, text[:i]+",\n"+assistCursor+text[i:])
			}
		case c == ' ' && strings.ContainsAny(text[i-1:i], ":="):
			if line, _, _ := strings.Cut(text[i:], "\n"); !strings.ContainsAny(line, "{[") {
				places = append(places, text[:i+1]+assistCursor+text[i+len(strings.TrimSuffix(line, ",")):])
			}
		case c != ' ':
			places = append(places, text[:i]+assistCursor+text[i:], text[:i+1]+assistCursor+text[i+1:])
		}
	}
	return places
}

func TestEveryCompletionLeavesAFileThatParses(t *testing.T) {
	for _, f := range assistFiles() {
		t.Run(f.host, func(t *testing.T) {
			t.Parallel()
			accepted := 0
			for i, sample := range f.samples() {
				for _, place := range assistPlaces(sample) {
					if i == 1 {
						place = strings.ReplaceAll(place, "\n", "\r\n")
					}
					accepted += f.acceptAll(t, place)
				}
			}
			if accepted < 100 {
				t.Errorf("only %d completions were tried", accepted)
			}
		})
	}
}

func (f assistFile) acceptAll(t *testing.T, place string) int {
	text := strings.Replace(place, assistCursor, "", 1)
	items := f.open(text).Complete(f.path, strings.Index(place, assistCursor), nil)
	for _, item := range items {
		after := assistAccept(text, item)
		for _, d := range f.diagnostics(t, after) {
			if d.Rule == "syntax-error" || d.Rule == "trailing-comma" || d.Rule == "duplicate-key" {
				t.Fatalf("%s at\n%s\ngives\n%s\n%s", item.Label, place, after, d.Message)
			}
		}
	}
	return len(items)
}

func TestEveryOfferedKeyHasAHover(t *testing.T) {
	for _, f := range assistFiles() {
		hovered := 0
		for _, sample := range f.samples() {
			for offset := range len(sample) {
				if sample[offset] != '\n' {
					continue
				}
				text := sample[:offset] + "\n" + sample[offset:]
				for _, item := range f.open(text).Complete(f.path, offset+1, nil) {
					if item.Kind != "key" {
						continue
					}
					at := item.Span.Start + len(item.Also) + strings.Index(item.Text, item.Label)
					if hover, ok := f.open(assistAccept(text, item)).Hover(f.path, at); !ok || !strings.Contains(hover.Markdown, "\n") {
						t.Errorf("%s: no hover on %s in\n%s", f.host, item.Label, assistAccept(text, item))
					}
					hovered++
				}
			}
		}
		if hovered == 0 {
			t.Errorf("%s offers no keys", f.host)
		}
	}
}

func FuzzEveryFeatureInTruncatedFiles(f *testing.F) {
	files := append(assistFiles(), assistFile{"", ".mcpconf.json"})
	for i, file := range files {
		if samples := file.samples(); len(samples) > 0 {
			f.Add(uint8(i), samples[i%len(samples)])
		}
		if !slices.Contains([]string{"", "vscode", "opencode", "codex"}, file.host) {
			continue
		}
		f.Add(uint8(i), "\ufeff{/*é*/\"inputs\":[{\"id\":\"a\"}],\"servers\":{\"s\":{\"args\":[\"\\u00e9${input:a}\",{env:X}]}},\"rules\":{}}")
		f.Add(uint8(i), "# é\nmcp_servers.a = { env.A = 'x', args = [\"$\"] }\n[[b]]\n[mcp_servers.c.env]\n")
	}
	f.Fuzz(func(t *testing.T, index uint8, text string) {
		file := files[int(index)%len(files)]
		text = text[:min(len(text), 600)]
		for end := range len(text) + 1 {
			file.diagnostics(t, text[:end])
			file.exercise(t, text[:end], end, end)
		}
		file.exercise(t, text, 0, len(text))
	})
}

// exercise runs every feature, those with a cursor at each offset of a range, and checks the spans that come back.
func (f assistFile) exercise(t *testing.T, text string, from, to int) {
	p := f.open(text)
	inBounds := func(what string, span analysis.Span) {
		if span.Start < 0 || span.Start > span.End || span.End > len(text) {
			t.Fatalf("%s: %s has the span %v in %q", f.host, what, span, text)
		}
	}
	for _, symbol := range p.Outline(f.path) {
		inBounds("a symbol", symbol.Span)
		p.SwitchTransport(f.path, symbol.Name, "sse")
		p.Expose(f.path, map[string][]string{symbol.Name: {"tool"}})
	}
	p.Links(f.path)
	p.Inputs(f.path)
	if _, err := p.Resolve(f.path, analysis.Environment{}); err != nil {
		t.Fatal(err)
	}
	for offset := from; offset <= to; offset++ {
		for _, item := range p.Complete(f.path, offset, nil) {
			inBounds(item.Label, item.Span)
			if item.Span.Start > offset || item.Span.End < offset || strings.ContainsAny(text[item.Span.Start:item.Span.End], "\r\n") {
				t.Fatalf("%s: %s at %d has the span %v in %q", f.host, item.Label, offset, item.Span, text)
			}
		}
		hover, _ := p.Hover(f.path, offset)
		inBounds("a hover", hover.Span)
		edits, _ := p.Rename(f.path, offset, "other")
		for _, edit := range edits {
			inBounds("a renaming", edit.Span)
		}
	}
}

func BenchmarkAssistAtAThousandServers(b *testing.B) {
	var entries []string
	for i := range 1000 {
		entries = append(entries, fmt.Sprintf("  \"server-%d\": {\n    \n    \"command\": \"npx\",\n    \"args\": [\"-y\", \"package\"]\n  }", i))
	}
	text := "{\"mcpServers\": {\n" + strings.Join(entries, ",\n") + "\n}}\n"
	f, key := assistFile{"claude-code", ".mcp.json"}, strings.LastIndex(text, "command")
	p := f.open(text)
	p.Outline(f.path) // loads the file
	b.Run("complete", func(b *testing.B) {
		for b.Loop() {
			if len(p.Complete(f.path, key-len("\n    \""), nil)) == 0 {
				b.Fatal("no completions")
			}
		}
	})
	b.Run("hover", func(b *testing.B) {
		for b.Loop() {
			if _, ok := p.Hover(f.path, key); !ok {
				b.Fatal("no hover")
			}
		}
	})
}
