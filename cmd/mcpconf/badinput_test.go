package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	goodConfig = `{"mcpServers": {"a": {"command": "a-mcp"}}}`
	badConfig  = `{"mcpServers": {"a": {"comand": "a-mcp"}}}`
)

func (s *sandbox) expect(status int, output, phrase string) {
	s.t.Helper()
	if s.status != status || !strings.Contains(output, phrase) {
		s.t.Errorf("got status %d, want %d and %q\n--- stdout\n%.2000s\n--- stderr\n%.2000s", s.status, status, phrase, s.stdout, s.stderr)
	}
}

// modestly runs a command that must answer briefly, without a crash and within a bound on memory.
func (s *sandbox) modestly(args ...string) {
	s.t.Helper()
	command := s.command(args...)
	s.run(command)
	if len(s.stdout) > 1<<20 || strings.Contains(s.stderr, "goroutine ") {
		s.t.Errorf("%q printed %d bytes, and %.2000s", args, len(s.stdout), s.stderr)
	}
	const mostKiB = 400 << 10
	if peak := peakKiB(command.ProcessState); peak > mostKiB {
		s.t.Errorf("%q used %d KiB", args, peak)
	}
}

func TestPastTheLimits(t *testing.T) {
	for phrase, prepare := range map[string]func(*sandbox){
		"16 MiB": func(s *sandbox) {
			s.write(".mcp.json", goodConfig)
			must(s.t, os.Truncate(filepath.Join(s.folder, ".mcp.json"), 200<<20))
		},
		"200": func(s *sandbox) { s.write(".mcp.json", `{"mcpServers": `+strings.Repeat("[", 1_000_000)) },
	} {
		t.Run(phrase, func(t *testing.T) {
			s := newSandbox(t)
			prepare(s)
			for _, args := range [][]string{{"check"}, {"check", "--fix", "--unsafe-fixes"}} {
				s.modestly(args...)
				s.expect(1, s.stdout, phrase)
				s.expect(1, s.stdout, ": 1 error.")
			}
			s.modestly("generate", ".mcp.json")
			s.expect(1, s.stdout, "Nothing was written")
		})
	}
}

func TestTooMuchOnStandardInput(t *testing.T) {
	s := newSandbox(t)
	s.stdin = strings.Repeat(" ", 20<<20)
	s.modestly("check", "--stdin-path", ".mcp.json")
	s.expect(1, s.stdout, "16 MiB")

	// An editor would take a cut-off text for the fixed file.
	s.stdin = strings.Repeat(" ", 20<<20)
	s.modestly("check", "--stdin-path", ".mcp.json", "--fix")
	s.expect(2, s.stderr, "16 MiB")
}

func TestAwkwardValues(t *testing.T) {
	for name, entry := range map[string]string{
		"open variables": `"args": ["` + strings.Repeat("${", 1<<19) + `"]`,
		"huge number":    `"timeout": 1e9999999`,
		"many faults":    `"args": [` + strings.Repeat("1,", 5000) + `1]`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write(".mcp.json", `{"mcpServers": {"a": {"command": "a-mcp", `+entry+`}}}`)
			for _, args := range [][]string{{"check"}, {"generate"}, {"check", "--fix", "--unsafe-fixes"}} {
				if s.modestly(args...); s.status != 0 && s.status != 1 || s.stdout == "" {
					t.Errorf("%q gives status %d: %.2000s", args, s.status, s.stderr)
				}
			}
		})
	}
}

func TestClosedOutput(t *testing.T) {
	s := newSandbox(t)
	s.write(".mcp.json", badConfig)
	for args, status := range map[string]int{"check": 1, "explain": 0, "completion bash": 0, "--help": 0} {
		reader, writer, err := os.Pipe()
		must(t, err)
		must(t, reader.Close())
		command := s.command(strings.Fields(args)...)
		command.Stdout = writer
		s.run(command)
		must(t, writer.Close())
		if s.status != status || s.stderr != "" {
			t.Errorf("%s gives status %d and %q, want %d and silence", args, s.status, s.stderr, status)
		}
	}
}

func TestUnwritableOutput(t *testing.T) {
	s := newSandbox(t)
	readOnly, err := os.Open(os.DevNull)
	must(t, err)
	command := s.command("hosts")
	command.Stdout = readOnly
	s.run(command)
	must(t, readOnly.Close())
	s.expect(2, s.stderr, "cannot write")
}

func TestControlCharactersInNames(t *testing.T) {
	s := newSandbox(t)
	const name = `"x\n::error::y\u001b[2J\u009b ##[group]"`
	folder := "::warning::z\n\x1b[2J"
	if runtime.GOOS == "windows" { // which allows no such name
		folder = "##[group]\u009b"
	}
	s.write(folder+"/.mcp.json", `{"mcpServers": {`+name+`: {"comand": "a"}}}`)
	s.write(".mcp.json", `{"mcpServers": {`+name+`: {"command": "a", "args": ["${A:-\u001b}"]}}}`)
	for _, command := range []string{"check", "check --format github", "check --format json", "check --format sarif",
		"check --diff --unsafe-fixes", "generate .mcp.json --dry-run", "probe .mcp.json --host generic"} {
		s.run(s.command(strings.Fields(command)...))
		output := s.stdout + s.stderr
		if !strings.Contains(output, "[2J") {
			t.Errorf("%s shows no name:\n%s", command, output)
		}
		for line := range strings.Lines(output) {
			ours := strings.Contains(command, "github") && strings.Contains(line, ",title=mcpconf (")
			if strings.HasPrefix(strings.TrimSpace(line), "::") && !ours || strings.ContainsAny(line, "\x1b\u009b") || strings.Contains(line, "##[") {
				t.Errorf("%s lets through %q", command, line)
			}
		}
	}
}
