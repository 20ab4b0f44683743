//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mcpconf": main})
}

// TestScripts runs the scripts in testdata/script, with $WORK/home as the home folder. It adds these commands to testscript's:
//
//	exits STATUS PROGRAM ARG...   run, and expect that exit status
//	untouched                     the last "exits" changed no file
//	json PATH VALUE               compare a gjson path of the last standard output
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Values[filesBeforeRun{}] = new(map[string]string)
			return os.MkdirAll(env.Getenv("HOME"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "untouched": untouched, "json": jsonIs},
	})
}

// filesBeforeRun is the key of the snapshot that exits takes for untouched.
type filesBeforeRun struct{}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	*ts.Value(filesBeforeRun{}).(*map[string]string) = snapshot(ts)
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("it panicked")
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func untouched(ts *testscript.TestScript, negated bool, _ []string) {
	before := *ts.Value(filesBeforeRun{}).(*map[string]string)
	if negated || before == nil {
		ts.Fatalf("usage: untouched, after exits")
	}
	if !maps.Equal(before, snapshot(ts)) {
		ts.Fatalf("the run changed a file")
	}
}

func jsonIs(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: json PATH VALUE")
	}
	stdout := ts.ReadFile("stdout")
	if !gjson.Valid(stdout) {
		ts.Fatalf("the output is not JSON")
	}
	value := gjson.Get(stdout, args[0]+"|@ugly")
	if got := cmp.Or(value.Str, value.Raw); got != args[1] {
		ts.Fatalf("got %s", got)
	}
}

// snapshot describes every file of a script. It has the inode, so that a file replaced by the same text shows too.
func snapshot(ts *testscript.TestScript) map[string]string {
	entries := map[string]string{}
	ts.Check(filepath.Walk(ts.Getenv("WORK"), func(path string, info fs.FileInfo, err error) error {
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
