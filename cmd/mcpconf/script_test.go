//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/shlex"
	"github.com/tidwall/gjson"
	"golang.org/x/tools/txtar"
)

// The test binary is also mcpconf, when it is started with this variable.
const beMain = "MCPCONF_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(beMain) != "" {
		main()
	}
	os.Exit(m.Run())
}

// TestScripts runs each archive's comment as a script, in a folder that holds its files. The lines are:
//
//	0|1|2 mcpconf ARG...          run, and expect that exit status
//	[!] stdout|stderr REGEXP      match the last run's output
//	json PATH VALUE               compare a gjson path of its standard output
//	[!] grep FILE REGEXP          match a file
//	untouched                     the last run changed no file
//	stdin FILE                    feed the next run
//	cd FOLDER, env NAME=VALUE     for the runs that follow
//	sh COMMAND                    a shell command that must succeed
func TestScripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/script/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no scripts")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			must(t, err)
			s := newSandbox(t)
			for _, file := range archive.Files {
				s.write(file.Name, string(file.Data))
			}
			for i, line := range strings.Split(string(archive.Comment), "\n") {
				words, err := shlex.Split(line)
				must(t, err)
				if len(words) > 0 && !s.step(words) {
					t.Fatalf("%s:%d: %s\nstatus %d\n--- stdout\n%s--- stderr\n%s", path, i+1, line, s.status, s.stdout, s.stderr)
				}
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sandbox is a project folder beside a home folder, and the outcome of the last run in it.
type sandbox struct {
	t           *testing.T
	top, folder string
	env         []string
	stdin       string

	status         int
	stdout, stderr string
	before         map[string]string
}

func newSandbox(t *testing.T) *sandbox {
	top := t.TempDir()
	s := &sandbox{t: t, top: top, folder: filepath.Join(top, "project")}
	s.env = []string{beMain + "=1", "HOME=" + filepath.Join(top, "home"), "PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0"}
	s.write(".git/HEAD", "")
	s.write("../home/.profile", "")
	return s
}

func (s *sandbox) write(name, text string) {
	path := filepath.Join(s.folder, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, []byte(text), 0o644))
}

func (s *sandbox) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.folder, name))
	must(s.t, err)
	return string(text)
}

func (s *sandbox) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(s.t, err)
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute) // only to turn a hang into a failure
	s.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, self, args...)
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

func (s *sandbox) step(words []string) bool {
	want := words[0] != "!"
	if !want {
		words = words[1:]
	}
	matches := func(pattern, text string) bool { return regexp.MustCompile("(?m)"+pattern).MatchString(text) == want }
	switch words[0] {
	case "0", "1", "2":
		s.before = s.snapshot()
		s.run(s.command(words[2:]...))
		return strconv.Itoa(s.status) == words[0] && !strings.Contains(s.stderr, "goroutine ")
	case "stdout":
		return matches(words[1], s.stdout)
	case "stderr":
		return matches(words[1], s.stderr)
	case "grep":
		s.t.Logf("%s:\n%s", words[1], s.read(words[1]))
		return matches(words[2], s.read(words[1]))
	case "json":
		value := gjson.Get(s.stdout, words[1]+"|@ugly")
		return gjson.Valid(s.stdout) && cmp.Or(value.Str, value.Raw) == words[2]
	case "untouched":
		return maps.Equal(s.before, s.snapshot())
	case "stdin":
		s.stdin = s.read(words[1])
	case "cd":
		s.folder = filepath.Join(s.folder, words[1])
	case "env":
		s.env = append(s.env, words[1])
	case "sh":
		shell := exec.Command("/bin/sh", "-c", words[1])
		shell.Dir = s.folder
		return shell.Run() == nil
	default:
		return false
	}
	return true
}

func (s *sandbox) snapshot() map[string]string {
	entries := map[string]string{}
	must(s.t, filepath.Walk(s.top, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		entries[path] = info.Mode().String()
		if info.Mode().IsRegular() {
			text, _ := os.ReadFile(path)
			entries[path] += fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino, string(text))
		}
		return nil
	}))
	return entries
}
