package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcpconf/analysis/plan"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter makes a project with two configs, beside a folder with a third, and returns its root.
func enter(t *testing.T) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "project")
	must(t, os.Mkdir(root, 0o755))
	t.Chdir(root)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	must(t, os.Mkdir("../outside", 0o755))
	for _, name := range []string{"a.json", "b.json", "../outside/c.json"} {
		must(t, os.WriteFile(name, []byte("old"), 0o644))
	}
	return root
}

// command is the journal of one command in a project. It has nothing to tell.
func command(t *testing.T, root string) *Journal {
	return &Journal{State: StateFolder(), Command: "test", Folder: root, Tell: func(message string) { t.Error(message) }}
}

func write(t *testing.T, root string, changes []plan.Change) error {
	return command(t, root).Write(Batch{Root: root, Changes: changes})
}

// snapshot describes everything in and beside the project.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	entries := map[string]string{}
	must(t, filepath.Walk("..", func(path string, info fs.FileInfo, err error) error {
		text, _ := os.Readlink(path)
		if err == nil && info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			text = string(data)
		}
		entries[strings.TrimPrefix(filepath.ToSlash(path), "../project/")] = fmt.Sprint(info.Mode(), " ", text)
		return err
	}))
	return entries
}

func expectTree(t *testing.T, want map[string]string) {
	t.Helper()
	if got := snapshot(t); !maps.Equal(got, want) {
		t.Errorf("the tree is\n%q\nwant\n%q", got, want)
	}
}

func update(root, name string) plan.Change {
	return plan.Change{Path: filepath.Join(root, name), Before: "old", After: "new"}
}

func create(root, name string) plan.Change {
	return plan.Change{Path: filepath.Join(root, name), Create: true, After: "new"}
}

func remove(root, name string) plan.Change {
	return plan.Change{Path: filepath.Join(root, name), Delete: true, Before: "old"}
}

type refusalCase struct {
	prepare      func() error
	change       func(root, name string) plan.Change
	path, reason string
}

func TestRefusalsTouchNothing(t *testing.T) {
	expectRefusals(t, map[string]refusalCase{
		"read-only": {func() error { return os.Chmod("b.json", 0o444) }, update, "b.json", "read-only"},
		"changed":   {func() error { return os.WriteFile("b.json", []byte("odd"), 0o644) }, update, "b.json", "changed"},
		"removed":   {func() error { return os.Remove("b.json") }, update, "b.json", "removed"},
		"appeared":  {func() error { return nil }, create, "b.json", "just created"},
		"outside":   {func() error { return nil }, update, "../outside/c.json", "outside the project"},
	})
}

func expectRefusals(t *testing.T, cases map[string]refusalCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			root := enter(t)
			must(t, test.prepare())
			before := snapshot(t)
			err := write(t, root, []plan.Change{update(root, "a.json"), create(root, "new/e.json"), test.change(root, test.path)})
			if err == nil || !strings.Contains(err.Error(), test.reason) || !strings.Contains(err.Error(), filepath.Join(root, test.path)) {
				t.Errorf("got %v, want the path and %q", err, test.reason)
			}
			expectTree(t, before)
		})
	}
}

func TestNothingIsReplacedBeforeAllAreLockedAndVerified(t *testing.T) {
	root := enter(t)
	must(t, os.WriteFile("last.json", []byte("old"), 0o644))
	want := snapshot(t)
	first, err := os.Stat("a.json")
	must(t, err)
	os.SameFile(first, first) // Windows looks the identity up when it is first asked for
	steps, err := stepsOf(root, []plan.Change{update(root, "a.json"), remove(root, "b.json"), create(root, "x/e.json"), update(root, "last.json")})
	must(t, err)
	must(t, verify(steps))
	must(t, os.WriteFile("last.json", []byte("theirs"), 0o644))

	made, err := carryOut(steps)
	if _, refused := errors.AsType[*Refusal](err); !refused || len(made) > 0 {
		t.Errorf("got %v after %d steps, want a refusal before any", err, len(made))
	}
	want["last.json"] = strings.Replace(want["last.json"], "old", "theirs", 1)
	expectTree(t, want)
	if now, err := os.Stat("a.json"); err != nil || !os.SameFile(first, now) {
		t.Error("a.json was replaced")
	}
}

func TestOnlyOneOfConcurrentWritesSucceeds(t *testing.T) {
	root := enter(t)
	old := strings.Repeat("x", 1<<20) // reading it leaves the others time to interfere
	for range 20 {
		must(t, os.WriteFile("a.json", []byte(old), 0o644))
		var succeeded atomic.Int32
		var writers sync.WaitGroup
		for i := range 4 {
			writers.Go(func() {
				err := write(t, root, []plan.Change{{Path: filepath.Join(root, "a.json"), Before: old, After: fmt.Sprint(i)}})
				if err == nil {
					succeeded.Add(1)
				} else if !strings.Contains(err.Error(), "changed after it was read") && runtime.GOOS != "windows" { // where a file cannot be read during a rename
					t.Error(err)
				}
			})
		}
		if writers.Wait(); succeeded.Load() != 1 {
			t.Fatalf("%d writes succeeded, so all but one were lost", succeeded.Load())
		}
	}
}

func TestLockOfADeadProgramIsTakenOver(t *testing.T) {
	root := enter(t)
	want, longAgo := snapshot(t), time.Now().Add(-time.Hour)
	must(t, os.Mkdir("a.json.lock", 0o755))
	must(t, os.Chtimes("a.json.lock", longAgo, longAgo))
	must(t, write(t, root, []plan.Change{update(root, "a.json")}))
	want["a.json"] = strings.Replace(want["a.json"], "old", "new", 1)
	expectTree(t, want)
}
