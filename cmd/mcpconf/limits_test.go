package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mcpconf/analysis/syntax"
)

const tooManyServers = "more servers than the limit of 10,000"

// numbered repeats an entry, in which "#" is a counter.
func numbered(entry string, count int, separator string) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = strings.ReplaceAll(entry, "#", strconv.Itoa(i))
	}
	return strings.Join(entries, separator)
}

func serverMap(count int) string { return "{" + numbered(`"s#": {"command": "a"}`, count, ",\n") + "}" }

func configOf(count int) string { return `{"mcpServers": ` + serverMap(count) + "}" }

func (s *sandbox) expectText(name, want string) {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.folder, name))
	must(s.t, err)
	if string(text) != want {
		s.t.Errorf("%s was changed", name)
	}
}

func TestServersAreLimitedInEveryLayout(t *testing.T) {
	for _, test := range []struct {
		layout, file string
		text         func(count int) string
	}{
		{"map", ".mcp.json", configOf},
		{"root", ".github/mcp.json", serverMap},
		{"wrong root key", ".vscode/mcp.json", configOf},
		{"nested", ".devcontainer.json", func(count int) string {
			return `{"customizations": {"vscode": {"mcp": {"servers": ` + serverMap(count) + "}}}}"
		}},
		{"list", "a.mcp.json", func(count int) string {
			return `{"servers": [` + numbered(`{"name": "s#", "serverInfo": {}}`, count, ",\n") + "]}"
		}},
		{"TOML", ".codex/config.toml", func(count int) string {
			return numbered("[mcp_servers.s#]\ncommand = 'a'\n", count, "")
		}},
		{"sections", "../home/.claude.json", func(count int) string {
			half := count / 2
			return `{"mcpServers": ` + serverMap(half) + `, "projects": {"/a": ` + configOf(count-half) + "}}"
		}},
		{"one pasted", ".mcp.json", func(count int) string {
			return strings.TrimSuffix(configOf(count-1), "}}") + ",\nnpx -y notes-mcp\n}}"
		}},
	} {
		t.Run(test.layout, func(t *testing.T) {
			s := newSandbox(t)
			s.write(test.file, test.text(syntax.MaxServers))
			s.modestly("check", test.file)
			if !strings.Contains(s.stdout, "Checked 1 file") || strings.Contains(s.stdout, tooManyServers) {
				t.Errorf("at the limit: %.2000s%s", s.stdout, s.stderr)
			}

			s.write(test.file, test.text(syntax.MaxServers+1))
			s.modestly("check", test.file)
			s.expect(1, s.stdout, tooManyServers)
			s.expect(1, s.stdout, ": 1 error.")
		})
	}
}

func TestEveryCommandRefusesTooManyServers(t *testing.T) {
	s := newSandbox(t)
	text := strings.Replace(configOf(syntax.MaxServers+1), "command", "comand", 1)
	s.write(".mcp.json", text)
	for line, status := range map[string]int{
		"check --fix --unsafe-fixes": 1,
		"list":                       2,
		"generate .mcp.json":         1,
		"add z -- z":                 1,
		"remove s1":                  1,
		"rename s1 z":                1,
		"init":                       1,
	} {
		s.modestly(strings.Fields(line)...)
		s.expect(status, s.stdout, tooManyServers)
		s.expectText(".mcp.json", text)
	}
	s.modestly("probe", ".mcp.json")
	s.expect(2, s.stderr, tooManyServers)
}

func TestNoWritePassesTheLimitOnServers(t *testing.T) {
	s := newSandbox(t)
	full := configOf(syntax.MaxServers)
	s.write(".mcp.json", goodConfig)
	s.write(".cursor/mcp.json", full)
	for _, line := range []string{"add z -- z", "generate .mcp.json --to cursor"} {
		s.modestly(strings.Fields(line)...)
		s.expect(1, s.stdout, tooManyServers)
		s.expectText(".cursor/mcp.json", full)
		s.expectText(".mcp.json", goodConfig)
	}

	s.write(".cursor/mcp.json", configOf(syntax.MaxServers-1))
	s.modestly("generate", ".mcp.json", "--to", "cursor")
	s.expect(0, s.stdout, "Updated .cursor/mcp.json")
}
