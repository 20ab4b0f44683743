package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

// source returns the config that a command works on: the one named, else
// "sync.from" of the settings, else the only one of the working folder.
// A sync between the user's own files counts only in the home folder, or with user.
func (w *workspace) source(arguments []string, user bool) (string, error) {
	if len(arguments) > 0 {
		file := w.locate(arguments[0])
		_, err := fs.Stat(disk.FS{}, file)
		return file, err
	}
	here := w.locate(".")
	// A host given for the source must not make every file look like that host's.
	files := &project.Project{FS: disk.FS{}, Machine: disk.Machine()}
	synced := files.SyncSource(here)
	takesUsersSync := user || here == w.home()
	if synced != "" {
		if takesUsersSync || !w.isUsers(synced) {
			return synced, nil
		}
	}

	if err := (plan.Planner{Files: files}).SyncError(files.Settings(here)); err != nil {
		return here, err
	}
	own, err := w.candidates(files, here)
	switch len(own) {
	case 0:
		if home := w.home(); user && w.files.SyncSource(home) != "" {
			return w.files.SyncSource(home), nil
		}
		advice := "name the file to use"
		if _, above := layer.ConfigsAbove(files, here); len(above) > 0 {
			advice += ", such as " + w.name(above[0])
		}
		return here, errors.Join(err, errors.New("no MCP config found in this folder; "+advice))
	case 1:
		return w.locate(own[0]), nil
	}
	const shown = 10
	if len(own) > shown {
		own = append(own[:shown], fmt.Sprintf("and %d more", len(own)-shown))
	}
	const advice = `name one, or run "mcpconf init" to set "sync.from" in .mcpconf.json`
	return here, fmt.Errorf("this folder has several configs (%s); %s", strings.Join(own, ", "), advice)
}

// candidates names the configs of a folder or, if it has none, those of the folders below. It can return both names and an error.
func (w *workspace) candidates(files *project.Project, folder string) ([]string, error) {
	paths, err := files.Files(folder, nil)
	var own, nested []string
	for _, name := range paths {
		file, err := files.Open(name)
		if err != nil || !file.TakesServers() {
			continue
		}
		source := file.Source()
		isProjectFile := file.Root == folder && hasFixedFile(file.Host.ID)
		if isProjectFile || path.Dir(source) == folder {
			own = append(own, w.name(source))
		} else {
			nested = append(nested, w.name(source))
		}
	}
	if own == nil {
		own = nested
	}
	return slices.Compact(own), err
}

func hasFixedFile(id string) bool {
	h := host.ByID(id)
	if h == nil {
		return false
	}
	projectFiles, _ := h.Paths()
	return len(projectFiles) > 0
}
