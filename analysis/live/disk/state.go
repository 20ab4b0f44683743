package disk

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// How long the old texts are kept.
const (
	keptCommands = 20
	keptFor      = 7 * 24 * time.Hour
)

var errBusy = errors.New("another mcpconf is writing; try again when it has ended")

// StateFolder returns the place of this user's journal, or "".
func StateFolder() string { return stateFolder(runtime.GOOS, os.Getenv, home()) }

func stateFolder(system string, variable func(string) string, home string) string {
	base := filepath.Join(home, ".local", "state")
	switch {
	case filepath.IsAbs(variable("XDG_STATE_HOME")):
		base = variable("XDG_STATE_HOME")
	case system == "windows":
		base = cmp.Or(variable("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
	case system == "darwin":
		base = filepath.Join(home, "Library", "Application Support")
	}
	if !filepath.IsAbs(base) {
		return ""
	}
	return filepath.Join(base, "mcpconf")
}

// state is the path of the state folder. Under "journal" it has a numbered folder for each command, and in that one for each write.
// The file "running" names the write that has begun and not ended.
type state string

func (s state) path(names ...string) string {
	return filepath.Join(string(s), filepath.Join(names...))
}

// lock makes the folder, and keeps other runs out of it. The system releases the lock of one that is killed.
func (s state) lock() (unlock func(), err error) {
	if s == "" {
		return nil, errors.New("there is no home folder")
	}
	if err := os.MkdirAll(s.path("journal"), 0o700); err != nil {
		return nil, err
	}
	// A home folder can be in git.
	if err := cmp.Or(os.Chmod(s.path(), 0o700), os.WriteFile(s.path(".gitignore"), []byte("*\n"), 0o600)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(s.path("lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	err = lockFile(file)
	for start := time.Now(); errors.Is(err, errBusy) && time.Since(start) < 2*patience; time.Sleep(pause) {
		err = lockFile(file)
	}
	if err != nil {
		unlock()
	}
	return unlock, err
}

// numbered returns the names in the state folder of the entries of one of its folders, the oldest first.
func (s state) numbered(folder string) []string {
	entries, _ := os.ReadDir(s.path(folder))
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, filepath.Join(folder, entry.Name()))
		}
	}
	return names
}

// next returns a name that follows those in a folder.
func (s state) next(folder string) string {
	last := 0
	for _, name := range s.numbered(folder) {
		number, _ := strconv.Atoi(filepath.Base(name))
		last = max(last, number)
	}
	return filepath.Join(folder, fmt.Sprintf("%09d", last+1))
}

// commands returns the folders of those that can be undone, the newest first, and of those that are too old.
func (s state) commands() (kept, expired []string) {
	for _, name := range slices.Backward(s.numbered("journal")) {
		info, err := os.Stat(s.path(name))
		if err == nil && time.Since(info.ModTime()) < keptFor && len(kept) < keptCommands {
			kept = append(kept, name)
		} else {
			expired = append(expired, name)
		}
	}
	return kept, expired
}

// entry is one write in the journal.
type entry struct {
	Command string
	// Folders tell its project: the working folder, and the plan's root.
	Folders []string
	User    bool
	// Steps are made here, and ByEditor by an editor along with them.
	Steps, ByEditor []*step
	// Undoes is the folder of the command that this write takes back.
	Undoes string

	name string
}

// begin notes a write before it touches anything.
func (s state) begin(e *entry) error {
	if err := writeNew(s.path("running"), e.name, 0o600, nil); err != nil {
		return err
	}
	err := s.save(e)
	if err != nil {
		s.end(e, false)
	}
	return err
}

// save keeps each old text as a plain file too, for someone whose undo is refused.
func (s state) save(e *entry) error {
	var encoded bytes.Buffer // JSON would change a text that is not UTF-8
	removeAll(s.path(e.name))
	err := cmp.Or(gob.NewEncoder(&encoded).Encode(e), os.MkdirAll(s.path(e.name), 0o700))
	for i, step := range slices.Concat(e.Steps, e.ByEditor) {
		if err == nil && !step.Create {
			err = os.WriteFile(s.oldText(e, i), []byte(step.Before), 0o600)
		}
	}
	if err != nil {
		return err
	}
	return writeNew(s.path(e.name, "entry"), encoded.String(), 0o600, nil)
}

func (s state) oldText(e *entry, step int) string {
	return s.path(e.name, strconv.Itoa(step+1)+".old")
}

// load gives an entry with no steps if the write was killed before it was noted in full.
func (s state) load(name string) *entry {
	e := &entry{}
	data, _ := os.ReadFile(s.path(name, "entry"))
	if gob.NewDecoder(bytes.NewReader(data)).Decode(e) != nil {
		e = &entry{}
	}
	e.name = name
	return e
}

// end closes a write. It stays in the journal if it changed something, and was no undo.
func (s state) end(e *entry, stands bool) {
	if stands && e.Undoes != "" {
		removeAll(s.path(e.Undoes))
	}
	if !stands || e.Undoes != "" {
		removeAll(s.path(e.name))
		_ = os.Remove(s.path(filepath.Dir(e.name))) // only goes if the command made no other write
	}
	_ = os.Remove(s.path("running"))
	_, expired := s.commands()
	for _, name := range expired {
		removeAll(s.path(name))
	}
}
