package analysis_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis/fixture"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
)

// machineWith has its home folder at /home. A variable that starts with a slash also names a folder.
func machineWith(variables map[string]string) project.Machine {
	variables["HOME"] = "/home"
	return project.Machine{
		OS:       "linux",
		Folder:   func(name string) string { return strings.TrimPrefix(variables[name], "/") },
		Variable: func(name string) string { return variables[name] },
	}
}

func loaderOf(fsys fstest.MapFS, machine project.Machine) layer.Loader {
	files := &project.Project{FS: fsys, Machine: machine}
	return layer.Loader{Files: files, User: files}
}

// A real host answered each of these set-ups.
func TestListAgreesWithTheHosts(t *testing.T) {
	data, err := os.ReadFile("../testdata/layers.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	type answer struct{ State, From, Target string }
	run := scored(t, "set-ups listed right")
	for line := range strings.Lines(string(data)) {
		var c struct {
			ID, Host, Cwd string
			Files         map[string]string
			Expect        map[string]answer
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		run(c.ID, func(t *testing.T) {
			above, _, _ := strings.Cut(c.Cwd, "project")
			root := above + "project"
			fsys := fstest.MapFS{root + "/.git/HEAD": {}}
			for name, text := range c.Files {
				fsys[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer("<project>", "/"+root, "<home>", "/home").Replace(text))}
			}
			listing := loaderOf(fsys, machineWith(map[string]string{})).List(c.Cwd, host.ByID(c.Host))
			got := map[string]answer{}
			for _, s := range listing.Hosts[0].Servers {
				if (s.Reason == "") != (s.State == "active") {
					t.Errorf("%s is %s, with the reason %q", s.Name, s.State, s.Reason)
				}
				if s.State != "active" || strings.Contains(s.Target, "${") { // no variable's value is shown
					s.Target = c.Expect[s.Name].Target
				}
				if s.State != "shadowed" && s.State != "invalid" {
					got[s.Name] = answer{string(s.State), s.Path, s.Target}
				}
			}
			if fatal := listing.Hosts[0].Fatal; fmt.Sprint(got) != fmt.Sprint(c.Expect) || (fatal != "") != (len(c.Expect) == 0) {
				t.Errorf("got %v, fatal %q; want %v", got, fatal, c.Expect)
			}
		})
	}
}

// An archive is a whole disk. A section "@list HOST FOLDER [NAME=value…]" holds what is listed there; the host "all" is every one.
func TestListFixtures(t *testing.T) {
	files, _ := filepath.Glob("../testdata/list/*.txtar")
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		fsys := fstest.MapFS{}
		for _, section := range archive.Files {
			fsys[section.Name] = &fstest.MapFile{Data: section.Data}
		}
		for i, section := range archive.Files {
			if words := strings.Fields(section.Name); words[0] == "@list" {
				archive.Files[i].Data = []byte(listed(fsys, words[1], words[2], words[3:]))
			}
		}
		fixture.Golden(t, file, string(txtar.Format(archive)))
	}
}

func listed(fsys fstest.MapFS, id, folder string, settings []string) string {
	variables := map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = value
	}
	_, projectOnly := variables["--project"]
	loader := loaderOf(fsys, machineWith(variables))
	if projectOnly {
		loader.User = nil
	}
	listing := loader.List(folder, host.ByID(id))
	var text strings.Builder
	for _, h := range listing.Hosts {
		if id == "all" || h.Fatal != "" {
			fmt.Fprintln(&text, strings.TrimSuffix(h.Name+": "+h.Fatal, " "))
		}
		for _, s := range h.Servers {
			fmt.Fprintln(&text, strings.TrimSuffix(fmt.Sprintf("%s %s %s: %s%s", s.Name, s.State, s.From, s.Target, noted(s)), " "))
		}
		for _, note := range h.Notes {
			fmt.Fprintln(&text, note)
		}
	}
	for _, d := range listing.Differences {
		fmt.Fprintf(&text, "%s differs: %s\n", d.Server, d.Message)
	}
	return text.String()
}

func noted(s layer.ListedServer) string {
	if note := strings.TrimSpace(s.Reason + " " + s.Note); note != "" {
		return " (" + note + ")"
	}
	return ""
}

// The two differ only in what they do with the same five files, in a fresh view each time.
func BenchmarkListAgainstCheck(b *testing.B) {
	entries := func(format, separator string) string {
		all := make([]string, 10)
		for i := range all {
			all[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(all, separator)
	}
	usual := entries(`"s%d": {"command": "npx", "args": ["-y", "s%[1]d-mcp"], "env": {"MODE": "a"}}`, ",")
	local := entries(`"s%d": {"type": "local", "command": ["npx", "-y", "s%[1]d-mcp"], "environment": {"MODE": "a"}}`, ",")
	project := fixture.Project{Files: map[string]string{
		".mcp.json":             `{"mcpServers": {` + usual + `}}`,
		".cursor/mcp.json":      `{"mcpServers": {` + usual + `}}`,
		".vscode/mcp.json":      `{"servers": {` + usual + `}}`,
		".gemini/settings.json": `{"mcpServers": {` + usual + `}}`,
		"opencode.json":         `{"mcp": {` + local + `}}`,
	}}
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			files := project.Open()
			if listing := (layer.Loader{Files: files, User: files}).List("project", nil); len(listing.Hosts) != 5 {
				b.Fatal(listing)
			}
		}
	})
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			p := project.Checker()
			paths, _ := p.Files.Files("project", p.Files.Host)
			for _, path := range paths {
				if _, err := p.Check(path); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
