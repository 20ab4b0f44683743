package disk

import (
	"errors"
	"slices"

	"mcpconf/analysis/plan"
)

// Done is a command in the journal.
type Done struct {
	Command string
	Files   []Restoration

	name  string
	steps []*step
}

// Restoration is what an undo does to one file.
type Restoration struct {
	plan.Change
	// Refusal says why it cannot be done.
	Refusal string
}

// Last returns the last command that wrote in the user's files or in this project, or nil.
func (j *Journal) Last(isThisProject func(folder string) bool) *Done {
	s := state(j.State)
	if s == "" {
		return nil
	}
	kept, _ := s.commands()
	for _, name := range kept {
		done := &Done{name: name}
		isHere := false
		for _, write := range slices.Backward(s.numbered(name)) {
			e := s.load(write)
			done.add(s, e)
			isHere = isHere || e.User || slices.ContainsFunc(e.Folders, func(folder string) bool { return folder != "" && isThisProject(folder) })
		}
		if isHere {
			return done
		}
	}
	return nil
}

func (d *Done) add(journal state, e *entry) {
	steps := slices.Concat(e.Steps, e.ByEditor)
	for i, s := range steps {
		back := s.reversed()
		file := Restoration{Change: plan.Change{Path: back.Path, Create: back.Create, Delete: back.Delete, Before: back.Before, After: back.After}}
		if !back.isUnmade() {
			file.Refusal = "it has changed since"
			if !back.Delete {
				file.Refusal += "; its old text is in " + journal.oldText(e, i)
			}
		} else if refusal, ok := errors.AsType[*Refusal](back.verify()); ok {
			file.Refusal = refusal.Reason
		}
		d.Command = e.Command
		d.Files = append(d.Files, file)
	}
	d.steps = append(d.steps, reversed(steps)...)
}

// Undo takes a command back, in all of its files or none, and out of the journal.
func (j *Journal) Undo(done *Done) error {
	return j.write(&entry{Folders: []string{j.Folder}, Steps: done.steps, Undoes: done.name})
}

// Withdraw takes back the last write, whose other part the editor has declined.
func (j *Journal) Withdraw() error {
	if len(j.last) == 0 {
		return nil
	}
	return j.write(&entry{Steps: reversed(j.last), Undoes: j.name})
}
