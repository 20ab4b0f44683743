package main

import (
	"fmt"
	"path/filepath"

	"mcpconf/analysis"
	"mcpconf/cmd/mcpconf/internal/report"
)

// fixAll writes, prints or diffs the fixes, and returns the files that could be read.
func (k *checker) fixAll(files []location) []location {
	files, changes := each(k, files, func(project *analysis.Project, file location) (analysis.Change, error) {
		return project.Fix(file.path, k.unsafeFixes)
	})
	written := map[string]bool{}
	for i, file := range files {
		change := changes[i]
		changed := len(change.Edits) > 0
		k.variables[file] = change.Variables
		switch {
		case k.diff && changed:
			k.style.Diff(k.out, report.Unified(k.name(file), change))
			k.status = max(k.status, statusFindings)
		case k.diff:
		case k.stdinPath != "":
			if changed {
				k.options.Buffers = map[string]string{file.path: change.After}
			}
			fmt.Fprint(k.out, k.options.Buffers[file.path])
		case changed:
			// A file that two hosts share through a link is fixed once.
			resolved, err := filepath.EvalSymlinks(file.osPath())
			if err == nil && !written[resolved] {
				err = k.save(file, change)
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

func (k *checker) save(file location, change analysis.Change) error {
	described, err := k.project(file).Describe(file.path)
	if err != nil {
		return err
	}
	root := file.at(described.Root).osPath()
	if k.own[file] {
		root = ""
	}
	change.Path = file.osPath()
	return write(root, []analysis.Change{change})
}
