package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mcpconf/analysis"
	"mcpconf/cmd/mcpconf/internal/disk"
)

// workspace turns the paths that a user types into those of package analysis, and back.
type workspace struct {
	folder  string
	options analysis.Options
	// Windows has a file system for each drive.
	projects map[disk.Volume]*analysis.Project
}

// location is a file or folder in one volume.
type location struct {
	volume disk.Volume
	path   string
}

func (l location) osPath() string { return l.volume.OSPath(l.path) }

// at returns another path in the same volume.
func (l location) at(path string) location { return location{l.volume, path} }

// newWorkspace needs the arguments that are paths, to choose how to spell the working folder.
func newWorkspace(options analysis.Options, arguments ...string) (*workspace, error) {
	if err := knownHost(options.Host, "", "generic"); err != nil {
		return nil, err
	}
	folder, err := os.Getwd()
	for _, argument := range arguments {
		// In a folder entered through a link, ".." is the parent of the real one.
		if err == nil && strings.HasPrefix(filepath.Clean(argument), "..") {
			folder, err = filepath.EvalSymlinks(folder)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the working folder: %w", err)
	}
	w := &workspace{folder: folder, options: options}
	w.reload()
	return w, nil
}

// reload forgets what has been read.
func (w *workspace) reload() { w.projects = map[disk.Volume]*analysis.Project{} }

// project is safe for concurrent use once it has been called for that volume.
func (w *workspace) project(l location) *analysis.Project {
	if w.projects[l.volume] == nil {
		options := w.options
		options.Machine = l.volume.Machine()
		if here := w.locate("."); here.volume == l.volume {
			options.WorkingFolder = here.path
		}
		w.projects[l.volume] = analysis.New(l.volume, options)
	}
	return w.projects[l.volume]
}

func (w *workspace) locate(argument string) location {
	osPath := filepath.Join(w.folder, argument)
	if !filepath.IsLocal(argument) && !strings.HasPrefix(filepath.Clean(argument), "..") {
		if absolute, err := filepath.Abs(argument); err == nil {
			osPath = absolute
		}
	}
	volume, path := disk.Locate(osPath)
	return location{volume, path}
}

// name is how reports spell a location: relative to the working folder, with slashes.
func (w *workspace) name(l location) string {
	relative, err := filepath.Rel(w.folder, l.osPath())
	if err != nil {
		relative = l.osPath()
	}
	return filepath.ToSlash(relative)
}

// label is name for a person, who knows a file of the home folder that is outside the working one as "~/...".
func (w *workspace) label(l location) string {
	name := w.name(l)
	home, err := os.UserHomeDir()
	if below, _ := filepath.Rel(home, l.osPath()); err == nil && filepath.IsLocal(below) && (!filepath.IsLocal(name) || home == w.folder) {
		return "~/" + filepath.ToSlash(below)
	}
	return name
}

// expand returns the file that an argument names, or the configs under it. It can return both files and an error.
func (w *workspace) expand(argument string) ([]location, error) {
	l := w.locate(argument)
	info, err := fs.Stat(l.volume, l.path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []location{l}, nil
	}
	paths, err := w.project(l).Files(l.path)
	files := make([]location, len(paths))
	for i, path := range paths {
		files[i] = l.at(path)
	}
	return files, err
}

func (w *workspace) home() location {
	home, _ := os.UserHomeDir() // without one, the working folder's volume will do
	return w.locate(home)
}

func (w *workspace) userFiles() []location {
	l := w.home()
	var files []location
	for _, path := range w.project(l).UserFiles() {
		files = append(files, l.at(path))
	}
	return files
}

func (w *workspace) isUsers(l location) bool { return slices.Contains(w.userFiles(), l) }

// source returns the config that a command works on: the one named, else
// "sync.from" of the settings, else the only one of the working folder.
// A sync between the user's own files counts only in the home folder, or with user.
func (w *workspace) source(arguments []string, user bool) (location, error) {
	if len(arguments) > 0 {
		l := w.locate(arguments[0])
		_, err := fs.Stat(l.volume, l.path)
		return l, err
	}
	here := w.locate(".")
	// A host given for the source must not make every file look like that host's.
	project := analysis.New(here.volume, analysis.Options{Machine: here.volume.Machine()})
	synced := here.at(project.SyncSource(here.path))
	if synced.path != "" && (user || here == w.home() || !w.isUsers(synced)) {
		return synced, nil
	}

	if err := project.SyncError(here.path); err != nil {
		return here, err
	}
	paths, err := project.Files(here.path)
	var own, nested []string
	for _, name := range paths {
		file, err := project.Describe(name)
		if isDefinition := strings.HasSuffix(path.Dir(name), "/mcp-definitions") && hasFixedFile(file.Host); isDefinition {
			name = path.Dir(name) // the files of that folder are one config
		}
		switch {
		case err != nil || file.Host == "" || file.Settings:
		case path.Dir(name) == here.path, file.Root == here.path && hasFixedFile(file.Host):
			own = append(own, w.name(here.at(name)))
		default:
			nested = append(nested, w.name(here.at(name)))
		}
	}
	if own == nil {
		own = nested
	}
	switch own = slices.Compact(own); len(own) {
	case 0:
		if home := w.home(); user && w.project(home).SyncSource(home.path) != "" {
			return home.at(w.project(home).SyncSource(home.path)), nil
		}
		return here, errors.Join(err, errors.New("no MCP config found in this folder; name the file to use"))
	case 1:
		return w.locate(own[0]), nil
	}
	const shown = 10
	if len(own) > shown {
		own = append(own[:shown], fmt.Sprintf("and %d more", len(own)-shown))
	}
	return here, fmt.Errorf(`this folder has several configs (%s); name one, or run "mcpconf init" to set "sync.from" in .mcpconf.json`, strings.Join(own, ", "))
}

func hasFixedFile(id string) bool {
	return slices.ContainsFunc(analysis.Hosts(), func(h analysis.HostInfo) bool { return h.ID == id && len(h.ProjectFiles) > 0 })
}

// write holds Ctrl-C back, so that it cannot land between two files or leave a temporary one.
func write(root string, changes []analysis.Change) error {
	_, release := untilInterrupted(context.Background())
	defer release()
	return disk.Write(root, changes)
}
