package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sandbox is a project folder beside a home folder, and the outcome of the last run in it.
// It is for the tests that a script cannot express: huge inputs, signals and closed pipes.
type sandbox struct {
	t           *testing.T
	top, folder string
	env         []string
	stdin       string

	status         int
	stdout, stderr string
}

func newSandbox(t *testing.T) *sandbox {
	top := t.TempDir()
	s := &sandbox{t: t, top: top, folder: filepath.Join(top, "project")}
	s.env = []string{"HOME=" + filepath.Join(top, "home"), "USERPROFILE=" + filepath.Join(top, "home"), "PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0"}
	s.write(".git/HEAD", "")
	s.write("../home/.profile", "")
	return s
}

func (s *sandbox) write(name, text string) {
	path := filepath.Join(s.folder, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, []byte(text), 0o644))
}

func (s *sandbox) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute) // only to turn a hang into a failure
	s.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "mcpconf", args...)
	command.Dir, command.Env = s.folder, s.env
	return command
}

func (s *sandbox) run(command *exec.Cmd) {
	var stdout, stderr strings.Builder
	if command.Stdout == nil {
		command.Stdout = &stdout
	}
	command.Stdin, command.Stderr = strings.NewReader(s.stdin), &stderr
	if err := command.Run(); command.ProcessState == nil {
		s.t.Fatal(err)
	}
	s.status, s.stdout, s.stderr, s.stdin = command.ProcessState.ExitCode(), stdout.String(), stderr.String(), ""
}
