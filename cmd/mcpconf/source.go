package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
)

// sourceSearch says what else may stand in for a project's own config.
type sourceSearch struct {
	// orNested takes the only config in the folders below, and orUsers the source of the user's own sync.
	orNested, orUsers bool
	// forUser is set when the user's own files are to be written.
	forUser bool
}

// source returns the config that a command works on: the one named, else
// "sync.from" of the settings, else the only one at the project's top that has servers.
func (w *workspace) source(arguments []string, search sourceSearch) (string, error) {
	if len(arguments) > 0 {
		file := w.locate(arguments[0])
		_, err := fs.Stat(disk.FS{}, file)
		return file, err
	}
	here := w.locate(".")
	settings := w.planner().SyncSettings(here)
	if from := settings.Sync().From; from != "" {
		return from, nil
	}
	if err := w.planner().SyncError(settings); err != nil {
		return "", err
	}
	found, err := w.planner().Candidates(w.files.ProjectRoot(here))
	if len(found.Top) == 0 && search.orNested {
		found.Top = found.Nested
	}
	switch usersSource := w.files.SyncSource(w.home()); {
	case len(found.Top) == 1:
		return found.Top[0], nil
	case len(found.Top) > 1 && w.initWorks(plan.InitOptions{}):
		const advice = `name one, or run "mcpconf init" to set "sync.from" in .mcpconf.json`
		return "", fmt.Errorf("this project has several configs (%s); %s", w.some(found.Top), advice)
	case len(found.Top) > 1:
		return "", fmt.Errorf("this project has several configs (%s); name one", w.some(found.Top))
	case len(found.Nested) > 0:
		return "", fmt.Errorf("this project has configs only in its folders (%s); name one", w.some(found.Nested))
	case search.orUsers && usersSource != "":
		return usersSource, nil
	case search.forUser && w.initWorks(plan.InitOptions{User: true}):
		return "", errors.New(`your own configs have no source yet; name one, or run "mcpconf init --user"`)
	}
	return "", errors.Join(err, errors.New("no MCP config found in this folder; name the file to use"))
}

// initWorks reports whether "init" would go through here, so that it is worth advising.
func (w *workspace) initWorks(options plan.InitOptions) bool {
	run := planRun{}
	var err error
	run.plan, err = w.planner().Init(w.locate("."), options)
	return err == nil && !run.plan.IsRefused()
}

// some names the first few files.
func (w *workspace) some(files []string) string {
	const shown = 10
	var names []string
	for _, file := range files[:min(len(files), shown)] {
		names = append(names, w.name(file))
	}
	if len(files) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(files)-shown))
	}
	return strings.Join(names, ", ")
}
