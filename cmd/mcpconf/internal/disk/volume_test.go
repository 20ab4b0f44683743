//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"testing"
	"testing/fstest"
)

func TestVolumeIsAFileSystem(t *testing.T) {
	volume, name := Locate(enter(t))
	project, err := fs.Sub(volume, name)
	must(t, err)
	must(t, fstest.TestFS(project, "a.json", "b.json"))
}

func TestVolumeRefusesPipesAndDevices(t *testing.T) {
	volume, name := Locate(enter(t))
	must(t, syscall.Mkfifo("pipe", 0o644))
	must(t, os.Symlink(os.DevNull, "device"))
	for _, file := range []string{"pipe", "device"} {
		if _, err := volume.Open(name + "/" + file); !errors.Is(err, errNotRegular) {
			t.Errorf("opening the %s gives %v", file, err)
		}
		if _, err := volume.ReadDir(name + "/" + file); err == nil {
			t.Errorf("the %s was listed", file)
		}
	}
}

func TestMachineFolders(t *testing.T) {
	t.Setenv("HOME", "/home/me/")
	t.Setenv("XDG_CONFIG_HOME", "relative")
	volume, _ := Locate("/")
	if folder := volume.Machine().Folder; folder("HOME") != "home/me" || folder("XDG_CONFIG_HOME") != "" {
		t.Errorf("got %q and %q", folder("HOME"), folder("XDG_CONFIG_HOME"))
	}
}
