package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mcpconf/analysis/live/disk"
	"mcpconf/cmd/mcpconf/internal/report"
)

// openJournal comes before every command. One that writes first rolls back a killed one, so that it plans from whole files.
func (c *console) openJournal(command *cobra.Command) {
	folder, _ := os.Getwd() // the command itself says when there is none
	c.journal = &disk.Journal{
		State: disk.StateFolder(), Command: command.Name(), Folder: folder,
		Tell: func(message string) { c.complain(errors.New(message)) },
	}
	if writes(command) {
		_ = uninterrupted(func() error {
			c.journal.Recover()
			return nil
		})
	}
}

// writes goes by the flags: every command with a [planRun] has --dry-run.
func writes(command *cobra.Command) bool {
	isSet := func(name string) bool {
		flag := command.Flags().Lookup(name)
		return flag != nil && flag.Value.String() != flag.DefValue
	}
	out, _ := command.Flags().GetString("out")
	if out == "-" || slices.ContainsFunc([]string{"dry-run", "check", "diff", "stdin-path"}, isSet) {
		return false
	}
	return isSet("fix") || command.Flags().Lookup("dry-run") != nil
}

// uninterrupted holds Ctrl-C back, so that it cannot land between two files or leave a temporary one.
func uninterrupted(write func() error) error {
	_, release := untilInterrupted(context.Background())
	defer release()
	return write()
}

// undoer is one run of "undo".
type undoer struct{ planRun }

func newUndoCommand(c *console) *cobra.Command {
	u := &undoer{planRun{console: c}}
	command := &cobra.Command{
		Use:   "undo",
		Short: "Take back the last command that wrote",
		Long: `Take back the last command that wrote in this project or in your user-level files. Run it again for the one before.

If one of the files has changed since, nothing is written. The last 20 commands are kept, for 7 days.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return u.run() },
	}
	u.addFlags(command)
	return command
}

func (u *undoer) run() (err error) {
	if u.workspace, err = newWorkspace(""); err != nil {
		return err
	}
	here := u.projectOf(u.folder)
	done := u.journal.Last(func(folder string) bool { return u.projectOf(folder) == here })
	outcome := report.Undoing{Diffs: u.dryRun, Refusal: "there is nothing to undo in this project or in your user-level files"}
	if done != nil {
		outcome.Command = done.Command
		outcome.Refusal = ""
		for _, file := range done.Files {
			file.Path = u.shown(disk.Name(file.Path))
			outcome.Files = append(outcome.Files, report.Undone(file))
		}
	}
	if !outcome.IsRefused() && !u.dryRun {
		err := uninterrupted(func() error { return u.journal.Undo(done) })
		if _, refused := errors.AsType[*disk.Refusal](err); refused {
			outcome.Refusal = describeError(err)
		} else if err != nil {
			return err
		}
		outcome.Written = err == nil
	}

	switch {
	case u.format == "json":
		report.UndoJSON(u.out, outcome)
	case outcome.Refusal != "":
		u.complain(errors.New(outcome.Refusal))
	default:
		u.style.UndoText(u.out, outcome)
	}
	if outcome.IsRefused() {
		return exitStatus(statusFindings)
	}
	return nil
}

// projectOf gives all folders of a repository the same answer, since a command in one package may write another's files.
func (u *undoer) projectOf(osPath string) string {
	folder := u.files.RealPath(disk.Name(osPath))
	if top, ok := u.files.RootOf(folder, ".git"); ok && top != u.files.RealPath(u.home()) {
		return top
	}
	return u.files.ProjectRoot(folder)
}
