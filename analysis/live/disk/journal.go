package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mcpconf/analysis/plan"
)

// Journal is the only way to write a config. One serves one command, whose writes are undone together.
type Journal struct {
	// State is the [StateFolder].
	State string
	// Command is the command's name, without its arguments, which may hold a secret. Folder is the one that it runs in, if any.
	Command, Folder string
	// Tell gets what the user should know and that is no failure.
	Tell func(message string)

	// name is the command's folder in the journal, once it has written.
	name string
	// last holds the steps of its last write.
	last       []*step
	isUnlogged bool
}

// Batch is changes that are made together. Paths are absolute, as the system spells them.
type Batch struct {
	// Root is the folder that no change may lead out of, or "".
	Root string
	// User is set if one of the user's own files changes. That can be undone from any project.
	User    bool
	Changes []plan.Change
	// ByEditor are those that an editor makes along with them. They are only noted, so that no half of an action is undone.
	ByEditor []plan.Change
}

// Write makes all of the changes or none.
func (j *Journal) Write(batch Batch) error {
	steps, err := stepsOf(batch.Root, batch.Changes)
	if err != nil || len(steps) == 0 {
		return err
	}
	byEditor, err := stepsOf("", batch.ByEditor)
	if err != nil {
		return err
	}
	j.last = steps
	return j.write(&entry{Folders: []string{j.Folder, batch.Root}, User: batch.User, Steps: steps, ByEditor: byEditor})
}

func (j *Journal) write(e *entry) error {
	if err := verify(e.Steps); err != nil {
		return err
	}
	s := state(j.State)
	unlock, err := s.lock()
	if err != nil {
		return j.writeUnlogged(e.Steps, err)
	}
	defer unlock()
	j.recover()

	command := j.name
	if command == "" {
		command = s.next("journal")
	}
	e.Command = j.Command
	e.name = s.next(command)
	if err := s.begin(e); err != nil {
		return j.writeUnlogged(e.Steps, err)
	}
	made, err := carryOut(e.Steps)
	if err != nil {
		return errors.Join(err, j.rollBack(e, made))
	}
	j.name = command
	s.end(e, true)
	return nil
}

// writeUnlogged does without the journal, which has failed for some reason.
func (j *Journal) writeUnlogged(steps []*step, reason error) error {
	if errors.Is(reason, errBusy) {
		return reason
	}
	made, err := carryOut(steps)
	if err != nil {
		left, failure := takeBack(made)
		return errors.Join(err, notPutBack(left, failure))
	}
	if !j.isUnlogged {
		j.Tell(fmt.Sprintf("this change cannot be undone, as its old text could not be kept (%v); set XDG_STATE_HOME to a folder of your own", reason))
	}
	j.isUnlogged = true
	return nil
}

// takeBack returns the steps that it could not take back, and why.
func takeBack(made []*step) (left []*step, err error) {
	back := reversed(made)
	if err := verify(back); err != nil {
		return made, err
	}
	undone, err := carryOut(back)
	return made[:len(made)-len(undone)], err
}

func notPutBack(left []*step, err error) error {
	if len(left) == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be put back: %s", paths(left), cause(err).Error()) // not wrapped: it is no refusal
}

// rollBack ends a write that did not make all of its steps.
func (j *Journal) rollBack(e *entry, made []*step) error {
	left, err := takeBack(made)
	j.leave(e, left)
	return notPutBack(left, err)
}

// leave ends a write of which only these steps stand, so that undo can take back just them.
func (j *Journal) leave(e *entry, left []*step) {
	s := state(j.State)
	e.Steps = left
	e.ByEditor = nil
	e.Undoes = ""
	s.end(e, len(left) > 0 && s.save(e) == nil)
}

// Recover rolls back a write that was killed. A command calls it before it reads the files that it plans to change.
func (j *Journal) Recover() {
	s := state(j.State)
	if _, err := os.Stat(s.path("running")); s == "" || err != nil {
		return
	}
	if unlock, err := s.lock(); err == nil {
		defer unlock()
		j.recover()
	}
}

// recover needs the state's lock, with which a write that is still "running" is known to be dead.
func (j *Journal) recover() {
	s := state(j.State)
	name, err := os.ReadFile(s.path("running"))
	isEntry, _ := filepath.Match(filepath.Join("journal", "[0-9]*", "[0-9]*"), string(name))
	if err != nil || !isEntry {
		_ = os.Remove(s.path("running"))
		return
	}
	e := s.load(string(name))
	if running, err := os.Stat(s.path("running")); err == nil {
		unlockKilled(e.Steps, running.ModTime())
	}
	var made, changed []*step
	for _, step := range e.Steps {
		step.finishOverwrite()
		if step.isMade() {
			made = append(made, step)
		} else if !step.isUnmade() {
			changed = append(changed, step)
		}
	}
	killed := fmt.Sprintf("an earlier %q was killed after it had changed %s", e.Command, paths(made))
	switch {
	case len(made) == 0 || len(made) == len(e.Steps):
		s.end(e, len(made) > 0)
	case len(changed) > 0: // someone may have finished it by hand, and a rollback would now part the files
		j.leave(e, made)
		j.Tell(fmt.Sprintf("%s; that stays, as %s has changed since, so check that they agree", killed, paths(changed)))
	default:
		if err := j.rollBack(e, made); err != nil {
			j.Tell(fmt.Sprintf("%s; %v", killed, err))
		} else {
			j.Tell(killed + "; that has been rolled back")
		}
	}
}

func paths(steps []*step) string {
	var all []string
	for _, s := range steps {
		all = append(all, s.Path)
	}
	return strings.Join(all, ", ")
}
