package report

import (
	"fmt"
	"io"
	"slices"

	"mcpconf/analysis/plan"
)

// Undoing is the outcome of "undo".
type Undoing struct {
	// Command is the name of the one that is taken back.
	Command string
	Files   []Undone
	// Refusal is one that is about no single file of these.
	Refusal        string
	Written, Diffs bool
}

// Undone is what becomes of one file, whose path is as it is shown.
type Undone struct {
	plan.Change
	Refusal string
}

// IsRefused reports whether nothing may be written.
func (u Undoing) IsRefused() bool {
	return u.Refusal != "" || slices.ContainsFunc(u.Files, func(file Undone) bool { return file.Refusal != "" })
}

func (u Undone) action() string {
	switch {
	case u.Refusal != "":
		return "refused"
	case u.Delete:
		return "remove"
	}
	return "restore"
}

// UndoText writes the diffs, if they are asked for, and then a line for each file.
func (s Style) UndoText(w io.Writer, u Undoing) {
	for _, file := range u.Files {
		if u.Diffs {
			s.Diff(w, Unified(file.Path, file.Change))
			fmt.Fprintln(w)
		}
	}
	say(w, "The last command was %q.", u.Command)
	verbs := map[string]string{"restore": "Would restore", "remove": "Would remove"}
	if u.Written {
		verbs = map[string]string{"restore": s.paint(green, "Restored"), "remove": s.paint(green, "Removed")}
	}
	for _, file := range u.Files {
		name := s.paint(bold, Plain(file.Path))
		if file.Refusal != "" {
			fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), name, Plain(file.Refusal))
		} else {
			fmt.Fprintln(w, verbs[file.action()], name)
		}
	}
	if u.IsRefused() {
		say(w, "Nothing was written.")
	}
}

// UndoJSON writes the JSON report of "undo".
func UndoJSON(w io.Writer, u Undoing) {
	type file struct {
		Path    string    `json:"path"`
		Action  string    `json:"action"`
		Refusal string    `json:"refusal,omitempty"`
		Code    plan.Code `json:"refusalCode,omitempty"`
		Diff    string    `json:"diff,omitempty"`
	}
	files := listOf(u.Files, func(undone Undone) file {
		out := file{Path: undone.Path, Action: undone.action(), Refusal: undone.Refusal}
		if out.Refusal != "" {
			out.Code = plan.NotWritable
		}
		if u.Diffs {
			out.Diff = Unified(undone.Path, undone.Change)
		}
		return out
	})
	report := object{"command": u.Command, "files": files, "written": u.Written}
	if u.Refusal != "" {
		report["refusal"] = u.Refusal
		report["refusalCode"] = plan.NotWritable
		if len(u.Files) == 0 {
			report["refusalCode"] = "nothing-to-undo"
		}
	}
	writeJSON(w, report)
}
