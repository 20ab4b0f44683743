package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcpconf/analysis/plan"
)

// step is one change on its way to the disk.
type step struct {
	plan.Change
	file           string      // Path with its links followed
	old            fs.FileInfo // nil for a new file
	staged, backup string      // temporary files beside file
	folders        []string    // made for it, outermost first
}

// Write makes all of the changes or none. Paths are absolute, as the system
// spells them. A change that leads out of root is refused, unless root is "".
func Write(root string, changes []plan.Change) error {
	steps, err := verify(root, changes)
	if err != nil {
		return err
	}
	defer cleanUp(steps)
	if err := stageAll(steps); err != nil {
		return err
	}
	return commitAll(steps)
}

func stageAll(steps []*step) error {
	for _, s := range steps {
		if err := s.stage(); err != nil {
			return &fs.PathError{Op: "write", Path: s.Path, Err: cause(err)}
		}
	}
	return nil
}

func commitAll(steps []*step) error {
	for i, s := range steps {
		if err := s.commit(); err != nil {
			for _, done := range slices.Backward(steps[:i]) {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

// stage does everything that needs room on the disk, so that committing and undoing are renames.
func (s *step) stage() error {
	if s.Delete {
		return nil
	}
	if err := s.makeFolder(filepath.Dir(s.file)); err != nil {
		return err
	}
	s.staged = s.temporaryName()
	if err := writeNew(s.staged, s.After, s.old, s.Private); err != nil || s.Create {
		return err
	}
	s.backup = s.temporaryName()
	if link(s.file, s.backup) == nil {
		return nil
	}
	return writeNew(s.backup, s.Before, s.old, false)
}

// commit looks at the file once more, under a lock, so that no other run can replace it between the look and the rename.
func (s *step) commit() error {
	unlock, err := s.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.verify(); err != nil {
		return err
	}
	from, to := s.staged, s.file
	if s.Delete {
		s.backup = s.temporaryName()
		from, to = s.file, s.backup
	}
	if err := rename(from, to); err != nil {
		return &fs.PathError{Op: "write", Path: s.Path, Err: cause(err)}
	}
	return nil
}

// lock makes a folder beside the file, which only one program can do at a time.
// The lock is held for a moment, so an old one was left by a program that died.
func (s *step) lock() (unlock func(), err error) {
	const staleAfter = 10 * time.Second
	name := s.file + ".lock"
	for start := time.Now(); time.Since(start) < 2*staleAfter; time.Sleep(5 * time.Millisecond) {
		err := os.Mkdir(name, 0o777)
		if err == nil {
			return func() { _ = os.Remove(name) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, &fs.PathError{Op: "write", Path: s.Path, Err: cause(err)}
		}
		if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()) > staleAfter {
			if !info.IsDir() || os.Remove(name) != nil {
				break
			}
		}
	}
	return nil, &Refusal{s.Path, "it is locked; if no program is writing it, remove " + filepath.Base(name)}
}

func (s *step) undo() error {
	if s.Create {
		return os.Remove(s.file)
	}
	backup := s.backup
	s.backup = "" // if it cannot be moved back, it is the only copy
	if err := rename(backup, s.file); err != nil {
		return fmt.Errorf("%s could not be put back (%w); its old text is in %s", s.Path, cause(err), backup)
	}
	return nil
}

func cleanUp(steps []*step) {
	for _, s := range slices.Backward(steps) {
		for _, temporary := range []string{s.staged, s.backup} {
			if temporary != "" {
				_ = os.Remove(temporary)
			}
		}
		for _, folder := range slices.Backward(s.folders) {
			_ = os.Remove(folder) // only goes if nothing was committed into it
		}
	}
}

// temporaryName matches no host's pattern, so that no watcher loads the file.
func (s *step) temporaryName() string {
	return filepath.Join(filepath.Dir(s.file), ".mcpconf-"+rand.Text()+".tmp")
}

func (s *step) makeFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return err
	}
	if err := s.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); errors.Is(err, fs.ErrExist) {
		return nil // another run was faster
	} else if err != nil {
		return err
	}
	s.folders = append(s.folders, folder)
	return nil
}

// writeNew creates a file with the mode and owner of another, or if like is nil the usual or a private one.
func writeNew(osPath, text string, like fs.FileInfo, private bool) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	} else if private {
		mode = 0o600
	}
	file, err := os.OpenFile(osPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if like != nil {
		keepOwner(file, like)
		_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	_, err = file.WriteString(text)
	if err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}
