package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// A lock is held for a moment, so an older one was left by a program that died.
	staleAfter = 10 * time.Second
	patience   = 2 * staleAfter
	pause      = 5 * time.Millisecond
)

// lockFolder is beside the file. Only one program can make it, and Claude Code locks its own files in this way.
func (s *step) lockFolder() string { return s.File + ".lock" }

// lock takes the lock of every file. It holds none while it waits, so that none goes stale and no two runs wait for each other.
func lock(steps []*step) error {
	deadline := time.Now().Add(patience)
	for {
		busy, err := tryLocks(steps)
		if busy == nil {
			return err
		}
		unlock(steps)
		if !busy.awaitLock(deadline, staleAfter) {
			return &Refusal{busy.Path, "it is locked; if no program is writing it, remove " + filepath.Base(busy.lockFolder())}
		}
	}
}

func tryLocks(steps []*step) (busy *step, err error) {
	for _, s := range steps {
		if err := os.MkdirAll(filepath.Dir(s.File), 0o777); err != nil {
			return nil, s.failure(err)
		}
		if err := os.Mkdir(s.lockFolder(), 0o777); errors.Is(err, fs.ErrExist) {
			return s, nil
		} else if err != nil {
			return nil, s.failure(err)
		}
		s.locked = true
		removeAll(s.stagingFolder()) // a killed run's
		if err := os.Mkdir(s.stagingFolder(), 0o700); err != nil {
			return nil, s.failure(err)
		}
	}
	return nil, nil
}

// awaitLock reports whether the lock has become free. It breaks one that is older than a limit.
func (s *step) awaitLock(deadline time.Time, limit time.Duration) bool {
	for ; time.Now().Before(deadline); time.Sleep(pause) {
		info, err := os.Lstat(s.lockFolder())
		if err != nil {
			return true
		}
		if time.Since(info.ModTime()) > limit {
			return info.IsDir() && os.Remove(s.lockFolder()) == nil
		}
	}
	return false
}

func unlock(steps []*step) {
	for _, s := range steps {
		if s.locked {
			removeAll(s.stagingFolder())
			_ = os.Remove(s.lockFolder())
		}
		s.locked = false
	}
}

// unlockKilled clears away what a run held that began at some time, and was killed.
func unlockKilled(steps []*step, began time.Time) {
	for _, s := range steps {
		staging, err := os.Lstat(s.stagingFolder())
		s.locked = err == nil && staging.IsDir()
		// A lock by itself is another program's, unless the kill came just between the two folders. Then it does not go.
		if info, err := os.Lstat(s.lockFolder()); err == nil && !s.locked && !info.ModTime().Before(began) {
			s.awaitLock(time.Now().Add(staleAfter), time.Second)
		}
	}
	unlock(steps)
	removeEmptyFolders(steps)
}
