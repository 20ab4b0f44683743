package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestFSIsAFileSystem(t *testing.T) {
	project, err := fs.Sub(FS{}, Name(enter(t)))
	must(t, err)
	must(t, fstest.TestFS(project, "a.json", "b.json"))
}

func TestMachineFolders(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home+string(filepath.Separator))
	t.Setenv("USERPROFILE", os.Getenv("HOME"))
	t.Setenv("XDG_CONFIG_HOME", "relative")
	if folder := Machine().Folder; OSPath(folder("HOME")) != home || folder("XDG_CONFIG_HOME") != "" || folder("UNSET") != "" {
		t.Errorf("got %q, %q and %q", folder("HOME"), folder("XDG_CONFIG_HOME"), folder("UNSET"))
	}
}
