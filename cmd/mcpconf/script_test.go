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
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mcpconf": main, "touch": touch, "show-variables": showVariables})
}

// touch stands in for a server that leaves a mark, on every system.
func touch() {
	if os.WriteFile(os.Args[1], nil, 0o644) != nil {
		os.Exit(1)
	}
}

// showVariables stands in for a server that writes the values of some variables to its log and to the file "seen".
func showVariables() {
	var values []string
	for _, name := range os.Args[1:] {
		values = append(values, os.Getenv(name))
	}
	line := strings.Join(values, " ") + "\n"
	fmt.Fprint(os.Stderr, "it got ", line)
	if os.WriteFile("seen", []byte(line), 0o644) != nil {
		os.Exit(1)
	}
}

// TestScripts runs the scripts in testdata/script, with $WORK/home as the home folder. It adds these commands to testscript's:
//
//	exits STATUS PROGRAM ARG...   run, and expect that exit status
//	untouched                     the last "exits" changed no file
//	json PATH VALUE               compare a gjson path of the last standard output
//	replace OLD NEW FILE...       replace text; a path gets slashes, and \n and \r are line ends
//
// The condition [links] holds where symbolic links can be made.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			if runtime.GOOS == "windows" {
				env.Setenv("USERPROFILE", home)
				env.Setenv("APPDATA", filepath.Join(home, "AppData", "Roaming"))
			}
			env.Values[filesBeforeRun{}] = new(map[string]fileState)
			return os.MkdirAll(home, 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "untouched": untouched, "json": jsonIs, "replace": replace},
		Condition: func(name string) (bool, error) {
			if name != "links" {
				return false, errors.New("unknown condition")
			}
			return makesLinks(), nil
		},
	})
}

// makesLinks reads the link back, since Wine reports success and makes none.
var makesLinks = sync.OnceValue(func() bool {
	name := filepath.Join(os.TempDir(), "mcpconf-link-"+strconv.Itoa(os.Getpid()))
	_ = os.Symlink("target", name)
	target, _ := os.Readlink(name)
	return os.Remove(name) == nil && target == "target"
})

func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: replace OLD NEW FILE...")
	}
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace
	if filepath.IsAbs(args[1]) {
		args[1] = filepath.ToSlash(args[1])
	}
	for _, name := range args[2:] {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), unescape(args[0]), unescape(args[1]))), 0o644))
	}
}

// filesBeforeRun is the key of the snapshot that exits takes for untouched.
type filesBeforeRun struct{}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	*ts.Value(filesBeforeRun{}).(*map[string]fileState) = snapshot(ts)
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
	before := *ts.Value(filesBeforeRun{}).(*map[string]fileState)
	if negated || before == nil {
		ts.Fatalf("usage: untouched, after exits")
	}
	same := func(a, b fileState) bool {
		return a.text == b.text && a.info.Mode() == b.info.Mode() && os.SameFile(a.info, b.info)
	}
	if !maps.EqualFunc(before, snapshot(ts), same) {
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

// fileState has the file's identity, so that one replaced by the same text shows too.
type fileState struct {
	info fs.FileInfo
	text string
}

// snapshot describes every file of a script.
func snapshot(ts *testscript.TestScript) map[string]fileState {
	entries := map[string]fileState{}
	ts.Check(filepath.Walk(ts.Getenv("WORK"), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var text []byte
		if info.Mode().IsRegular() {
			text, _ = os.ReadFile(path)
		}
		os.SameFile(info, info) // Windows looks the identity up when it is first asked for
		entries[path] = fileState{info, string(text)}
		return nil
	}))
	return entries
}
