package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcpconf/analysis/plan"
)

var errNothing = errors.New("nothing to undo")

func undo(t *testing.T, root string) error {
	j := command(t, root)
	done := j.Last(func(folder string) bool { return folder == root })
	if done == nil {
		return errNothing
	}
	return j.Undo(done)
}

// kill leaves the disk as a run does that is killed after some of its renames.
func kill(t *testing.T, root string, renames int, changes ...plan.Change) {
	t.Helper()
	steps, err := stepsOf(root, changes)
	must(t, err)
	must(t, verify(steps))
	s := state(StateFolder())
	unlock, err := s.lock()
	must(t, err)
	defer unlock()
	must(t, s.begin(&entry{Command: "rename", Folders: []string{root}, Steps: steps, name: s.next(s.next("journal"))}))
	must(t, lock(steps))
	for _, s := range steps {
		must(t, s.stage())
	}
	for _, s := range steps[:renames] {
		must(t, s.commit())
	}
}

func expectRecovery(t *testing.T, root, want string) {
	t.Helper()
	j := command(t, root)
	told := ""
	j.Tell = func(message string) { told += message }
	j.Recover()
	if !strings.Contains(told, want) || (want == "") != (told == "") {
		t.Errorf("told %q, want %q", told, want)
	}
}

func TestKilledWriteIsRolledBack(t *testing.T) {
	for renames, told := range []string{"", "rolled back", "rolled back"} {
		root := enter(t)
		before := snapshot(t)
		kill(t, root, renames, create(root, "x/y/e.json"), remove(root, "b.json"), update(root, "a.json"))
		expectRecovery(t, root, told)
		expectTree(t, before)
		if err := undo(t, root); !errors.Is(err, errNothing) {
			t.Errorf("after %d renames, undo gives %v", renames, err)
		}
	}
}

func TestRecoveryLeavesAnotherProgramsLock(t *testing.T) {
	root := enter(t)
	kill(t, root, 0, update(root, "a.json"), update(root, "b.json"))
	must(t, errors.Join(os.RemoveAll(".mcpconf-a.json.tmp"), os.RemoveAll(".mcpconf-b.json.tmp")))
	began := time.Now().Add(-time.Minute)
	must(t, os.Chtimes(state(StateFolder()).path("running"), began, began))
	must(t, os.Chtimes("a.json.lock", began, began.Add(time.Second)))
	must(t, os.Chtimes("b.json.lock", began, began.Add(-time.Second)))
	expectRecovery(t, root, "")
	if left := snapshot(t); left["a.json.lock"] != "" || left["b.json.lock"] == "" {
		t.Errorf("the tree is %q, want only the lock that is older than the run", left)
	}
}

func TestWriteKilledAfterItsLastRenameStands(t *testing.T) {
	root := enter(t)
	before := snapshot(t)
	want := snapshot(t)
	kill(t, root, 1, update(root, "a.json"))
	expectRecovery(t, root, "")
	want["a.json"] = strings.Replace(want["a.json"], "old", "new", 1)
	expectTree(t, want)
	must(t, undo(t, root))
	expectTree(t, before)
}

func TestKilledWriteStaysOnceAFileWasEdited(t *testing.T) {
	root := enter(t)
	want := snapshot(t)
	kill(t, root, 1, update(root, "a.json"), update(root, "b.json"))
	must(t, os.WriteFile("b.json", []byte("by hand"), 0o644))
	expectRecovery(t, root, "b.json has changed since")
	if got := snapshot(t)["a.json"]; !strings.HasSuffix(got, "new") {
		t.Errorf("a.json is %q", got)
	}
	must(t, undo(t, root))
	want["b.json"] = strings.Replace(want["b.json"], "old", "by hand", 1)
	expectTree(t, want)
}

func TestUndoTakesOneCommandOfThisProject(t *testing.T) {
	root := enter(t)
	start := snapshot(t)
	odd := update(root, "a.json")
	odd.After = "\xff\xfe\x00"
	j := command(t, root)
	must(t, j.Write(Batch{Root: root, Changes: []plan.Change{odd}}))
	must(t, j.Write(Batch{Root: root, Changes: []plan.Change{create(root, "x/y/e.json")}}))
	afterFirst := snapshot(t)
	must(t, command(t, "elsewhere").Write(Batch{User: true, Changes: []plan.Change{update(root, "../outside/c.json")}}))
	other := t.TempDir()
	must(t, write(t, other, []plan.Change{create(other, "kept.json")}))

	must(t, undo(t, root))
	expectTree(t, afterFirst)
	must(t, undo(t, root))
	expectTree(t, start)
	if err := undo(t, root); !errors.Is(err, errNothing) {
		t.Errorf("a third undo gives %v", err)
	}
	must(t, undo(t, other))
}

func TestUndoNeedsTheEditorsPart(t *testing.T) {
	root := enter(t)
	before := snapshot(t)
	batch := Batch{Root: root, Changes: []plan.Change{create(root, "secret")}, ByEditor: []plan.Change{update(root, "a.json")}}
	must(t, command(t, root).Write(batch))
	if _, refused := errors.AsType[*Refusal](undo(t, root)); !refused {
		t.Error("undo was not refused, though the editor has not saved")
	}
	must(t, os.WriteFile("a.json", []byte("new"), 0o644))
	must(t, undo(t, root))
	expectTree(t, before)
}

func TestJournalForgets(t *testing.T) {
	root := enter(t)
	for i := range keptCommands + 2 {
		must(t, write(t, root, []plan.Change{create(root, fmt.Sprint(i))}))
	}
	s := state(StateFolder())
	commands := s.numbered("journal")
	if len(commands) != keptCommands {
		t.Fatalf("%d commands are kept", len(commands))
	}
	longAgo := time.Now().Add(-keptFor - time.Hour)
	must(t, os.Chtimes(s.path(commands[0]), longAgo, longAgo))
	undone := 0
	for undo(t, root) == nil {
		undone++
	}
	if left := s.numbered("journal"); undone != keptCommands-1 || len(left) > 0 {
		t.Errorf("%d commands were undone, and %q is left", undone, left)
	}
}

func TestWriteWithoutAStateFolder(t *testing.T) {
	root := enter(t)
	for i, folder := range []string{"", filepath.Join(root, "a.json", "state")} {
		var told []string
		j := &Journal{State: folder, Tell: func(message string) { told = append(told, message) }}
		j.Recover()
		must(t, j.Write(Batch{Changes: []plan.Change{create(root, fmt.Sprint("first", i))}}))
		must(t, j.Write(Batch{Changes: []plan.Change{create(root, fmt.Sprint("second", i))}}))
		if len(told) != 1 || !strings.Contains(told[0], "cannot be undone") || snapshot(t)[fmt.Sprint("second", i)] == "" {
			t.Errorf("told %q", told)
		}
	}
}
