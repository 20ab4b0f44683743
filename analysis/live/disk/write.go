package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// step is one change on its way to the disk. The journal keeps the exported fields.
type step struct {
	// Path is as the plan spells it, and File is that with its links followed.
	Path, File     string
	Create, Delete bool
	Before, After  string
	// Mode is that of the file, or 0 for a new one with the usual mode.
	Mode fs.FileMode
	// Link is the target of a symbolic link that is deleted, or made again.
	Link string
	// Folders are those that are missing on the way to a new file, outermost first.
	Folders []string

	old    fs.FileInfo // nil for a new file
	locked bool
}

// reversed returns the step that takes this one back.
func (s *step) reversed() *step {
	return &step{
		Path: s.Path, File: s.File, Create: s.Delete, Delete: s.Create, Before: s.After, After: s.Before,
		Mode: s.Mode, Link: s.Link, Folders: s.Folders,
	}
}

func reversed(steps []*step) []*step {
	var back []*step
	for _, s := range slices.Backward(steps) {
		back = append(back, s.reversed())
	}
	return back
}

// carryOut returns the steps that it made, which after an error are not all.
// Whatever can fail, short of the disk itself, comes before the first file is replaced.
func carryOut(steps []*step) (made []*step, err error) {
	defer removeEmptyFolders(steps)
	defer unlock(steps)
	if err := lock(steps); err != nil {
		return nil, err
	}
	for _, s := range steps {
		if err := s.stage(); err != nil {
			return nil, s.failure(err)
		}
	}
	if err := verify(steps); err != nil {
		return nil, err
	}
	for i, s := range steps {
		if err := s.commit(); err != nil {
			return steps[:i], s.failure(err)
		}
	}
	return steps, nil
}

func (s *step) failure(err error) error {
	return &fs.PathError{Op: "write", Path: s.Path, Err: cause(err)}
}

// stagingFolder holds the new text until its rename. Its name matches no host's pattern, so that no watcher loads it.
func (s *step) stagingFolder() string {
	return filepath.Join(filepath.Dir(s.File), ".mcpconf-"+filepath.Base(s.File)+".tmp")
}

func (s *step) staged() string { return filepath.Join(s.stagingFolder(), "new") }

// stage does everything that needs room on the disk.
func (s *step) stage() error {
	if s.Delete {
		return nil
	}
	// The text may hold a secret, and stays here after a kill until the next command.
	if err := os.WriteFile(filepath.Join(s.stagingFolder(), ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	if s.Link != "" {
		return os.Symlink(s.Link, s.staged())
	}
	return writeNew(s.staged(), s.After, s.Mode, s.old)
}

func (s *step) commit() error {
	switch {
	case s.Delete:
		return rename(s.File, s.staged()) // unlike a removal, this fails on Windows while the file is open
	case !s.Create && hasOtherNames(s.File):
		return s.overwrite()
	}
	return rename(s.staged(), s.File)
}

// overwrite keeps a hard-linked file one with its other names, which a rename would part it from.
func (s *step) overwrite() error {
	if err := os.Remove(s.staged()); err != nil { // its room is now free for the file
		return err
	}
	file, err := os.OpenFile(s.File, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	replace := func(text string) error {
		if _, err := file.WriteAt([]byte(text), 0); err != nil {
			return err
		}
		return cmp.Or(file.Truncate(int64(len(text))), file.Sync())
	}
	if err = replace(s.After); err != nil {
		_ = replace(s.Before)
	}
	return cmp.Or(err, file.Close())
}

// finishOverwrite cuts off the end of the old text, if a kill came just before that.
func (s *step) finishOverwrite() {
	shrinksInPlace := !s.Delete && len(s.After) < len(s.Before) && hasOtherNames(s.File)
	if !shrinksInPlace {
		return
	}
	oldEnd := s.Before[len(s.After):]
	if s.holds(s.After+oldEnd) && !s.holds(s.Before) {
		_ = os.Truncate(s.File, int64(len(s.After)))
	}
}

func removeEmptyFolders(steps []*step) {
	var folders []string
	for _, s := range steps {
		folders = append(folders, s.Folders...)
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder) // only goes if it is empty
		}
	}
}

// removeAll goes by name, backwards, so that a .gitignore outlasts what it hides. Unlike [os.RemoveAll], it works under Wine.
func removeAll(osPath string) {
	if info, err := os.Lstat(osPath); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(osPath)
		for _, entry := range slices.Backward(entries) {
			removeAll(filepath.Join(osPath, entry.Name()))
		}
	}
	_ = os.Remove(osPath)
}

func missingFolders(folder string) []string {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return nil
	}
	return append(missingFolders(filepath.Dir(folder)), folder)
}

// writeNew creates a file with a mode, or for 0 the usual one, and with the owner of another unless that is nil.
func writeNew(osPath, text string, mode fs.FileMode, like fs.FileInfo) error {
	file, err := os.OpenFile(osPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, 0o666))
	if err != nil {
		return err
	}
	if like != nil {
		keepOwner(file, like)
	}
	if mode != 0 {
		_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	_, err = file.WriteString(text)
	if err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}
