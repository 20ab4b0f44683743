//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mcpconf/analysis/plan"
)

func TestWriteKeepsModesAndLinks(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	root := enter(t)
	must(t, os.Chmod("a.json", 0o660))
	must(t, os.Symlink("a.json", "link.json"))
	must(t, os.Symlink("later/d.json", "dangling.json"))
	must(t, os.Symlink("../outside/c.json", "gone.json"))
	must(t, os.Chmod("b.json", 0o600))
	before := snapshot(t)
	want := snapshot(t)

	must(t, write(t, root, []plan.Change{
		update(root, "link.json"), create(root, "dangling.json"), remove(root, "b.json"), remove(root, "gone.json"),
	}))
	want["a.json"], want["later"], want["later/d.json"] = "-rw-rw---- new", "drwxr-xr-x ", "-rw-r--r-- new"
	delete(want, "b.json")
	delete(want, "gone.json")
	expectTree(t, want)

	must(t, undo(t, root))
	expectTree(t, before)
}

func TestWriteThroughALinkedRoot(t *testing.T) {
	root := enter(t) + "-link"
	must(t, os.Symlink("project", root))
	must(t, write(t, root, []plan.Change{update(root, "a.json")}))
	if got := snapshot(t)["a.json"]; !strings.HasSuffix(got, "new") {
		t.Errorf("a.json is %q", got)
	}
}

func TestFailureMidwayTouchesNothing(t *testing.T) {
	root := enter(t)
	before := snapshot(t)
	large := update(root, "b.json")
	large.After = strings.Repeat("x", 2<<20)

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := write(t, root, []plan.Change{update(root, "a.json"), create(root, "x/y/e.json"), large})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), "b.json") {
		t.Errorf("got %v, want b.json to be too large", err)
	}
	expectTree(t, before)
}

func TestFSRefusesPipesAndDevices(t *testing.T) {
	fsys, name := FS{}, Name(enter(t))
	must(t, syscall.Mkfifo("pipe", 0o644))
	must(t, os.Symlink(os.DevNull, "device"))
	for _, file := range []string{"pipe", "device"} {
		if _, err := fsys.Open(name + "/" + file); !errors.Is(err, errNotRegular) {
			t.Errorf("opening the %s gives %v", file, err)
		}
		if _, err := fsys.ReadDir(name + "/" + file); err == nil {
			t.Errorf("the %s was listed", file)
		}
	}
}

func TestLinksAndPipesAreRefused(t *testing.T) {
	expectRefusals(t, map[string]refusalCase{
		"linked file":    {func() error { return os.Symlink("../outside/c.json", "x") }, update, "x", "link leads out"},
		"linked folder":  {func() error { return os.Symlink("../outside", "x") }, create, "x/y/d.json", "link leads out"},
		"dangling link":  {func() error { return os.Symlink("../outside/d.json", "x") }, create, "x", "link leads out"},
		"twins":          {func() error { return os.Symlink("a.json", "x") }, update, "x", "same file"},
		"hard twins":     {func() error { return os.Link("a.json", "x") }, update, "x", "same file"},
		"pipe":           {func() error { return syscall.Mkfifo("x", 0o644) }, update, "x", "not a regular file"},
		"link loop":      {func() error { return os.Symlink("x", "x") }, create, "x", "too many links"},
		"file as folder": {func() error { return nil }, create, "b.json/x", "not a directory"},
	})
}

func TestHardLinkedFileIsWrittenInPlace(t *testing.T) {
	root := enter(t)
	must(t, os.Link("a.json", "../outside/twin"))
	before := snapshot(t)
	shorter := update(root, "a.json")
	shorter.After = "n"
	must(t, write(t, root, []plan.Change{shorter}))
	if got := snapshot(t)["../outside/twin"]; !strings.HasSuffix(got, " n") {
		t.Errorf("the other name holds %q", got)
	}
	must(t, undo(t, root))
	expectTree(t, before)

	kill(t, root, 0, shorter, update(root, "b.json"))
	must(t, os.WriteFile("a.json", []byte("nld"), 0o644)) // written, and not yet cut short
	expectRecovery(t, root, "rolled back")
	expectTree(t, before)
}

func TestOnlyTheOwnerReadsTheJournal(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	root := enter(t)
	must(t, os.Mkdir(StateFolder(), 0o777))
	must(t, write(t, root, []plan.Change{update(root, "a.json")}))
	must(t, filepath.Walk(StateFolder(), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestStateFolder(t *testing.T) {
	for _, test := range []struct{ system, variable, value, home, want string }{
		{"linux", "", "", "/h", "/h/.local/state/mcpconf"},
		{"linux", "XDG_STATE_HOME", "relative", "/h", "/h/.local/state/mcpconf"},
		{"darwin", "XDG_STATE_HOME", "/s", "/h", "/s/mcpconf"},
		{"darwin", "", "", "/h", "/h/Library/Application Support/mcpconf"},
		{"windows", "LOCALAPPDATA", "/l", "/h", "/l/mcpconf"},
		{"windows", "", "", "/h", "/h/AppData/Local/mcpconf"},
		{"linux", "", "", "", ""},
	} {
		variable := func(name string) string { return map[string]string{test.variable: test.value}[name] }
		if got := stateFolder(test.system, variable, test.home); got != test.want {
			t.Errorf("%v: got %q", test, got)
		}
	}
}
