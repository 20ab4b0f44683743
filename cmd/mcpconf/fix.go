package main

import (
	"fmt"
	"path/filepath"

	"mcpconf/analysis"
	"mcpconf/analysis/check"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

// fixAll writes, prints or diffs the fixes, and returns the files that could be read.
func (k *checker) fixAll(files []string) []string {
	files, changes := each(k, files, func(project *analysis.Project, file string) (check.Fixed, error) {
		return project.Fix(file, k.unsafeFixes)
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
				k.options.Buffers = map[string]string{file: change.After}
			}
			fmt.Fprint(k.out, k.options.Buffers[file])
		case changed:
			// A file that two hosts share through a link is fixed once.
			resolved, err := filepath.EvalSymlinks(disk.OSPath(file))
			if err == nil && !written[resolved] {
				err = k.save(file, change.Change)
				written[resolved], k.fixed[file] = err == nil, err == nil
			}
			if err != nil {
				delete(k.variables, file)
				k.fail(err)
			}
		}
	}
	if !k.diff {
		k.reload()
	}
	return files
}

func (k *checker) save(file string, change plan.Change) error {
	described, err := k.project().Describe(file)
	if err != nil {
		return err
	}
	root := disk.OSPath(described.Root)
	if k.own[file] {
		root = ""
	}
	change.Path = disk.OSPath(file)
	return write(root, []plan.Change{change})
}
