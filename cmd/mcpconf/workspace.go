package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

// workspace turns the paths that a user types into those of a project view, and back.
type workspace struct {
	folder string
	files  *project.Project
}

// newWorkspace needs the arguments that are paths, to choose how to spell the working folder.
func newWorkspace(hostID string, arguments ...string) (*workspace, error) {
	if err := knownHost(hostID, "", "generic"); err != nil {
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
	w := &workspace{folder: asOnDisk(folder)}
	w.files = &project.Project{FS: disk.FS{}, Machine: disk.Machine(), WorkingFolder: w.locate("."), Host: host.ByID(hostID)}
	return w, nil
}

// reload forgets what has been read.
func (w *workspace) reload() {
	old := w.files
	w.files = &project.Project{
		FS: old.FS, Machine: old.Machine, WorkingFolder: old.WorkingFolder,
		Host: old.Host, Buffers: old.Buffers, Local: old.Local,
	}
}

func (w *workspace) planner() plan.Planner { return plan.Planner{Files: w.files} }

func (w *workspace) loader() layer.Loader { return layer.Loader{Files: w.files, User: w.files} }

func (w *workspace) locate(argument string) string {
	// Reports name files as "~/...", which the shells of Windows pass on as it is.
	if below, ok := strings.CutPrefix(filepath.ToSlash(argument), "~/"); ok && runtime.GOOS == "windows" {
		argument = filepath.Join(disk.OSPath(w.home()), below)
	}
	osPath := filepath.Join(w.folder, argument)
	if !filepath.IsLocal(argument) && !strings.HasPrefix(filepath.Clean(argument), "..") {
		if absolute, err := filepath.Abs(argument); err == nil {
			osPath = absolute
		}
	}
	return disk.Name(asOnDisk(osPath))
}

// asOnDisk gives a typed path the case that tells whose file it is, since Windows takes any.
func asOnDisk(osPath string) string {
	if runtime.GOOS != "windows" {
		return osPath
	}
	if resolved, err := filepath.EvalSymlinks(osPath); err == nil && strings.EqualFold(resolved, osPath) {
		osPath = resolved
	}
	home, _ := os.UserHomeDir()
	if below, _ := filepath.Rel(home, osPath); filepath.IsLocal(below) {
		return filepath.Join(home, below)
	}
	return osPath
}

// name is how reports spell a path: relative to the working folder, with slashes.
func (w *workspace) name(file string) string {
	relative, err := filepath.Rel(w.folder, disk.OSPath(file))
	if err != nil {
		relative = disk.OSPath(file)
	}
	return filepath.ToSlash(relative)
}

// label is name for a person, who knows a file of the home folder that is outside the working one as "~/...".
func (w *workspace) label(file string) string {
	name := w.name(file)
	home, err := os.UserHomeDir()
	below, _ := filepath.Rel(home, disk.OSPath(file))
	isInHome := err == nil && filepath.IsLocal(below)
	isInProject := filepath.IsLocal(name) && home != w.folder
	if isInHome && !isInProject {
		return "~/" + filepath.ToSlash(below)
	}
	return name
}

// expand returns the file that an argument names, or the configs under it. It can return both files and an error.
func (w *workspace) expand(argument string) ([]string, error) {
	file := w.locate(argument)
	info, err := fs.Stat(disk.FS{}, file)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{file}, nil
	}
	return w.files.Files(file, w.files.Host)
}

func (w *workspace) home() string {
	home, _ := os.UserHomeDir() // without one, the working folder will do
	return w.locate(home)
}

func (w *workspace) isUsers(file string) bool { return slices.Contains(w.files.UserFiles(), file) }
