package lsp

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"
)

// Each source of each fixture is generated for the hosts that the fixture names, once by the editor and once by the command line.
func TestEditorAndCommandLineWriteTheSameBytes(t *testing.T) {
	names, _ := filepath.Glob("../testdata/generate/*.txtar")
	written := 0
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		must(t, err)
		t.Run(filepath.Base(name), func(t *testing.T) {
			e, shell := newEditor(t), newPeer(t)
			e.answer = "Change"
			for _, p := range []*peer{e.peer, shell} {
				p.unpack(archive)
			}
			for line := range strings.Lines(string(archive.Comment)) {
				if words := strings.Fields(line); len(words) > 2 && words[0] == "$" && words[1] == "generate" {
					before := e.files()
					generateBothWays(e, shell, words[2], words[3:])
					after, want := e.files(), shell.files()
					if !maps.Equal(after, want) {
						t.Fatalf("after %sthe editor has\n%q\nand the command line\n%q", line, after, want)
					}
					if !maps.Equal(before, after) {
						written++
					}
				}
			}
		})
	}
	if written < len(names) {
		t.Errorf("only %d commands of %d fixtures wrote anything", written, len(names))
	}
}

// generateBothWays takes from the flags those that an editor has too.
func generateBothWays(e *editor, shell *peer, source string, flags []string) {
	flag := func(name string) string {
		if i := slices.Index(flags, name); i >= 0 {
			return flags[i+1]
		}
		return ""
	}
	if host := flag("--host"); host != "" {
		for _, p := range []*peer{e.peer, shell} {
			settings := `{"hosts": {"` + filepath.Base(source) + `": "` + host + `"}}`
			must(e.t, os.WriteFile(filepath.Join(filepath.Dir(p.fixturePath(source)), ".mcpconf.json"), []byte(settings), 0o600))
		}
	}
	text, err := os.ReadFile(e.fixturePath(source))
	if err != nil {
		return // an editor opens no folder
	}
	u := e.openURI(string(uri.File(e.fixturePath(source))), string(text))
	defer e.notify("textDocument/didClose", whole(u))
	defer delete(e.buffers, u)

	for _, to := range e.call(methodDestinations, object{"uri": u}).Array() {
		host, named := to.Get("host").Str, strings.Split(flag("--to"), ",")
		if isDefault := flag("--to") == "" && to.Get("main").Bool(); !isDefault && !slices.Contains(named, host) {
			continue
		}
		args, words := object{"uri": u, "hosts": []string{host}}, []string{"generate", shell.fixturePath(source), "--to", host}
		if server := flag("--server"); server != "" {
			args["server"], words = server, append(words, "--server", server)
		}
		if to.Get("user").Bool() {
			words = append(words, "--user")
		} else if host == "strands" || host == "objectstack" {
			project, _, _ := strings.Cut(source, "/")
			words = append(words, "--out", shell.fixturePath(project+"/"+to.Get("label").Str))
		}
		e.call("workspace/executeCommand", object{"command": commandGenerate, "arguments": []object{args}})
		command := exec.Command(binary, words...)
		command.Env = shell.environment()
		_ = command.Run() // a refusal has to agree too
	}
}

func (p *peer) fixturePath(name string) string {
	if rest, ok := strings.CutPrefix(name, "home/"); ok {
		return filepath.Join(p.home, rest)
	}
	return filepath.Join(p.root, name)
}

func (p *peer) unpack(archive *txtar.Archive) {
	for _, file := range archive.Files {
		must(p.t, os.MkdirAll(filepath.Dir(p.fixturePath(file.Name)), 0o700))
		must(p.t, os.WriteFile(p.fixturePath(file.Name), file.Data, 0o600))
	}
}

// files returns the text of every file in the project and the home folder.
func (p *peer) files() map[string]string {
	texts := map[string]string{}
	for prefix, folder := range map[string]string{"": p.root, "home/": p.home} {
		must(p.t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || name == "@output" {
				return err
			}
			text, err := os.ReadFile(filepath.Join(folder, name))
			texts[prefix+name] = strings.ReplaceAll(string(text), filepath.ToSlash(p.root), "ROOT") // a user-level file has absolute paths
			return err
		}))
	}
	return texts
}
