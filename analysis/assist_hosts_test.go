package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"mcpconf/analysis/assist"
	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// hostFile is a file that is read as one host, with nothing around it.
type hostFile struct{ host, path string }

func (f hostFile) view(text string) *project.Project {
	return &project.Project{FS: fstest.MapFS{}, Host: host.ByID(f.host), Buffers: map[string]string{f.path: text}}
}

func (f hostFile) open(text string) *assist.File {
	files := f.view(text)
	return assist.Open(files, files, f.path, check.Summaries)
}

func hostFiles() []hostFile {
	files := []hostFile{{"generic", "mcp.json"}}
	for _, h := range host.All {
		file := hostFile{h.ID, "config.json"}
		if patterns := h.Patterns(); len(patterns) > 0 {
			file.path = strings.ReplaceAll(strings.TrimPrefix(patterns[0], "**/"), "*", "one")
		}
		files = append(files, file)
	}
	return files
}

// samples returns the files that three of the snippets for an empty file make.
func (f hostFile) samples() []string {
	var texts []string
	for _, item := range f.open("").Complete(0) {
		if item.Label == "github" || item.Label == "fetch" || item.Label == "tavily" {
			texts = append(texts, item.Text+"\n")
		}
	}
	return texts
}

func (f hostFile) diagnostics(t testing.TB, text string) []diag.Finding {
	diagnostics, err := check.Checker{Files: f.view(text)}.Check(f.path)
	if err != nil {
		t.Fatal(err)
	}
	return diagnostics
}

func TestEveryOfferedServerChecksWithoutError(t *testing.T) {
	for _, f := range hostFiles() {
		items := f.open("").Complete(0)
		if len(items) < 30 {
			t.Errorf("%s: only %d servers are offered", f.host, len(items))
		}
		for _, item := range items {
			if file := f.open(item.Text); len(file.Servers) != 1 {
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

// halfTyped puts what a person might have typed into a file that parses, on a new line or where a space may stand.
func halfTyped(text string) (places []string) {
	inString := false
	for i, c := range text {
		if inString = inString != (c == '"'); c == '"' && inString {
			places = append(places, text[:i+1]+cursor+text[i+1:])
		}
		switch {
		case inString && c == '"' && !strings.HasPrefix(text[i+1:], "$"):
			places = append(places, text[:i+1]+"${"+cursor+"}"+text[i+1:])
		case inString:
		case c == '\n':
			for _, typed := range []string{"‸", "\n‸", `"‸"`, `"e‸`, "e‸"} {
				places = append(places, text[:i]+"\n"+typed+text[i:])
			}
			if strings.HasPrefix(strings.TrimSpace(text[i:]), "}") && strings.HasPrefix(text, "{") {
				places = append(places, text[:i]+",\n"+cursor+text[i:])
			}
		case c == ' ' && strings.ContainsAny(text[i-1:i], ":="):
			if line, _, _ := strings.Cut(text[i:], "\n"); !strings.ContainsAny(line, "{[") {
				places = append(places, text[:i+1]+cursor+text[i+len(strings.TrimSuffix(line, ",")):])
			}
		case c != ' ':
			places = append(places, text[:i]+cursor+text[i:], text[:i+1]+cursor+text[i+1:])
		}
	}
	return places
}

func TestEveryCompletionLeavesAFileThatParses(t *testing.T) {
	for _, f := range hostFiles() {
		t.Run(f.host, func(t *testing.T) {
			t.Parallel()
			accepted := 0
			for i, sample := range f.samples() {
				for _, place := range halfTyped(sample) {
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

func (f hostFile) acceptAll(t *testing.T, place string) int {
	text := strings.Replace(place, cursor, "", 1)
	items := f.open(text).Complete(strings.Index(place, cursor))
	for _, item := range items {
		after := accept(text, item)
		for _, d := range f.diagnostics(t, after) {
			if d.Rule == "syntax-error" || d.Rule == "trailing-comma" || d.Rule == "duplicate-key" {
				t.Fatalf("%s at\n%s\ngives\n%s\n%s", item.Label, place, after, d.Message)
			}
		}
	}
	return len(items)
}

func TestEveryOfferedKeyHasAHover(t *testing.T) {
	for _, f := range hostFiles() {
		hovered := 0
		for _, sample := range f.samples() {
			for offset := range len(sample) {
				if sample[offset] != '\n' {
					continue
				}
				text := sample[:offset] + "\n" + sample[offset:]
				for _, item := range f.open(text).Complete(offset + 1) {
					if item.Kind != "key" {
						continue
					}
					at := item.Span.Start + len(item.Also) + strings.Index(item.Text, item.Label)
					if _, hover := f.open(accept(text, item)).Hover(at); !strings.Contains(hover, "\n") {
						t.Errorf("%s: no hover on %s in\n%s", f.host, item.Label, accept(text, item))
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
	files := append(hostFiles(), hostFile{"", ".mcpconf.json"})
	for i, file := range files {
		if samples := file.samples(); len(samples) > 0 {
			f.Add(uint8(i), samples[i%len(samples)])
		}
		if !slices.Contains([]string{"", "vscode", "opencode", "codex"}, file.host) {
			continue
		}
		f.Add(uint8(i), "\ufeff{/*é*/\"inputs\":[{\"id\":\"a\"}],\"servers\":{\"s\":{\"args\":[\"\\u00e9${input:a}\",{env:X}]}},\"rules\":{}}")
		f.Add(uint8(i), "# é\nmcp_servers.a = { env.A = 'x', args = [\"$\"] }\n[[b]]\n[mcp_servers.c.env]\n")
		f.Add(uint8(i), "[mcp_servers.a]\nenv_vars = [ # ]\n  \"é\\\"\", {name = A},\n  'b\n]\nenv = { A, B = }\n[mcp_servers.a.tools.t.]\n[[mcp_servers.a.e")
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
func (f hostFile) exercise(t *testing.T, text string, from, to int) {
	p := f.open(text)
	inBounds := func(what string, span syntax.Span) {
		if span.Start < 0 || span.Start > span.End || span.End > len(text) {
			t.Fatalf("%s: %s has the span %v in %q", f.host, what, span, text)
		}
	}
	d := p.Document
	for _, symbol := range p.Outline() {
		inBounds("a symbol", symbol.Span)
		launch.Switch(d, symbol.Name, "sse")
		launch.Expose(d, map[string][]string{symbol.Name: {"tool"}})
	}
	p.Links()
	launch.Inputs(d)
	layer.Loader{Files: p.Files, User: p.Files}.Launches(d, launch.Environment{})
	for offset := from; offset <= to; offset++ {
		for _, item := range p.Complete(offset) {
			inBounds(item.Label, item.Span)
			if item.Span.Start > offset || item.Span.End < offset || strings.ContainsAny(text[item.Span.Start:item.Span.End], "\r\n") {
				t.Fatalf("%s: %s at %d has the span %v in %q", f.host, item.Label, offset, item.Span, text)
			}
		}
		hovered, _ := p.Hover(offset)
		inBounds("a hover", hovered)
		edits, _ := p.Rename(offset, "other")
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
	f, key := hostFile{"claude-code", ".mcp.json"}, strings.LastIndex(text, "command")
	p := f.open(text)
	b.Run("complete", func(b *testing.B) {
		for b.Loop() {
			if len(p.Complete(key-len("\n    \""))) == 0 {
				b.Fatal("no completions")
			}
		}
	})
	b.Run("hover", func(b *testing.B) {
		for b.Loop() {
			if _, markdown := p.Hover(key); markdown == "" {
				b.Fatal("no hover")
			}
		}
	})
}
