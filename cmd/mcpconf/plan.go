package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

const nothingWritten = "Nothing was written."

// planRun is what the commands that write have in common: a plan, which is written and reported.
type planRun struct {
	*console
	*workspace
	format string
	dryRun bool

	plan plan.Plan
}

func (r *planRun) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&r.dryRun, "dry-run", false, "show a diff, and write nothing")
	addChoice(command, &r.format, "format", "output format", "text", "json")
}

// changes returns those of every target, with the system's paths.
func (r *planRun) changes() []plan.Change {
	changes := r.plan.Changes()
	for i := range changes {
		changes[i].Path = disk.OSPath(changes[i].Path)
	}
	return changes
}

// write carries out the plan, if it may, and says whether it did. The disk refuses a target that has changed since it was planned.
func (r *planRun) write() (written bool, err error) {
	if r.dryRun || r.plan.IsRefused() || len(r.changes()) == 0 {
		return false, nil
	}
	changesUserFile := func(t plan.Target) bool { return t.User && len(t.Changes) > 0 }
	batch := disk.Batch{Changes: r.changes(), User: slices.ContainsFunc(r.plan.Targets, changesUserFile)}
	if r.plan.Root != "" {
		batch.Root = disk.OSPath(r.plan.Root)
	}
	err = uninterrupted(func() error { return r.journal.Write(batch) })
	if refusal, ok := errors.AsType[*disk.Refusal](err); ok {
		isRefused := func(change plan.Change) bool { return disk.OSPath(change.Path) == refusal.Path }
		for i, target := range r.plan.Targets {
			if slices.ContainsFunc(target.Changes, isRefused) {
				r.plan.Targets[i] = plan.Refused(target.Destination, plan.NotWritable, refusal.Reason)
				return false, nil
			}
		}
	}
	return err == nil, err
}

// shown returns a path of the plan as the report spells it.
func (r *planRun) shown(path string) string {
	switch {
	case path == "" || path == "-":
		return path
	case r.format == "json":
		return r.name(path)
	}
	return r.label(path)
}

// ignored returns the files of the project that the plan creates, and that git ignores.
func (r *planRun) ignored() (names []string) {
	for _, target := range r.plan.Targets {
		isIgnored := func(change plan.Change) bool { return change.Create && r.files.IsPrivate(change.Path) }
		if target.IsNew && !target.User && target.Path != "-" && slices.ContainsFunc(target.Changes, isIgnored) {
			names = append(names, target.Path)
		}
	}
	return names
}

// finish prints the report, and ends with the failure if there is one.
func (r *planRun) finish(outcome report.Generation, failure string) error {
	outcome.Plan = r.plan
	outcome.Name = r.shown
	outcome.Diffs = r.dryRun
	outcome.Ignored = r.ignored()
	if r.format == "json" {
		report.GenerateJSON(r.out, outcome)
	} else {
		r.printText(outcome, failure)
	}
	if failure != "" {
		return exitStatus(statusFindings)
	}
	return nil
}

func (r *planRun) printText(outcome report.Generation, failure string) {
	out, style := io.Writer(r.out), r.style
	if outcome.Printed {
		out, style = r.stderr, r.errStyle
	}
	for _, target := range outcome.Targets {
		for _, change := range target.Changes {
			if outcome.Printed {
				fmt.Fprint(r.out, change.After)
			} else if outcome.Diffs {
				r.style.Diff(r.out, report.Unified(r.shown(change.Path), change))
				fmt.Fprintln(r.out)
			}
		}
	}
	style.GenerateText(out, outcome)
	if failure != "" {
		fmt.Fprintln(out, report.Plain(failure))
	}
}
