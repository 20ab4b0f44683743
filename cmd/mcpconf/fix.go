package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"mcpconf/analysis/check"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

// fixAll writes, prints or diffs the fixes, and returns the files that could be read.
func (k *checker) fixAll(files []string) []string {
	files, changes := each(k, files, func(c check.Checker, file string) (check.Fixed, error) {
		return c.Fix(file, k.unsafeFixes)
	})
	written := map[string]bool{}
	for i, file := range files {
		change := changes[i]
		changed := len(change.Edits) > 0
		k.variables[file] = change.Variables
		switch {
		case k.diff && changed:
			k.style.Diff(k.out, report.Unified(k.name(file), change.Change))
			k.status = max(k.status, statusFindings)
		case k.diff:
		case k.stdinPath != "":
			if changed {
				k.files.Buffers = map[string]string{file: change.After}
			}
			fmt.Fprint(k.out, k.files.Buffers[file])
		case changed:
			// A file that two hosts share through a link is fixed once.
			resolved, err := filepath.EvalSymlinks(disk.OSPath(file))
			if err == nil && !written[resolved] {
				err = k.save(file, change.Change)
				written[resolved] = err == nil
				k.fixed[file] = err == nil
			}
			if err != nil {
				delete(k.variables, file)
				k.fail(err)
			}
		}
	}
	hasEdits := func(change check.Fixed) bool { return len(change.Edits) > 0 }
	if !k.diff && slices.ContainsFunc(changes, hasEdits) {
		k.reload()
	}
	return files
}

func (k *checker) save(file string, change plan.Change) error {
	d, err := k.files.Open(file)
	if err != nil {
		return err
	}
	root := disk.OSPath(d.Root)
	if slices.Contains(k.own, file) {
		root = ""
	}
	change.Path = disk.OSPath(file)
	return write(root, []plan.Change{change})
}
