package disk

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"mcpconf/analysis/plan"
)

func TestNamesStartWithTheirVolume(t *testing.T) {
	for osPath, name := range map[string]string{
		`C:\`: "C:", `D:\a b\c`: "D:/a b/c", `\\server\share\a\b`: `\\server\share/a/b`,
	} {
		if Name(osPath) != name || OSPath(name) != osPath {
			t.Errorf("%s is named %s, and %s leads to %s", osPath, Name(osPath), name, OSPath(name))
		}
	}
	t.Setenv("SystemDrive", "c:")
	if got := Machine().Folder("SystemDrive"); got != "C:" {
		t.Errorf("the system's drive is %q", got)
	}
	if _, err := (FS{}).Stat("."); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder above the drives gives %v", err)
	}
}

func TestOpenTargetLeavesNothingBehind(t *testing.T) {
	for _, change := range []func(root, name string) plan.Change{update, remove} {
		root := enter(t)
		before := snapshot(t)
		file, err := os.Open("b.json")
		must(t, err)
		err = write(t, root, []plan.Change{update(root, "a.json"), change(root, "b.json")})
		must(t, file.Close())
		if err == nil || !strings.Contains(err.Error(), "b.json: another program has it open") {
			t.Errorf("got %v", err)
		}
		expectTree(t, before)
	}
}
