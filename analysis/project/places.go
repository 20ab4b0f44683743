package project

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
)

// Place is where a host looks for its config. Its path may hold a "*".
type Place struct {
	Path string
	File host.File
}

// Places returns where a host looks on this machine, in a project or among the user's files, best first.
func (p *Project) Places(h *host.Host, root string, user bool) []Place {
	var places []Place
	// A variable such as CODEX_HOME, when set, replaces the files in the home folder that are declared right after it.
	moved := false
	for i, file := range h.Files {
		if file.Base != "HOME" && i > 0 && h.Files[i-1].Base == "HOME" {
			moved = false
		}
		name := ""
		if user {
			name = p.userPath(file)
		}
		switch {
		case !user && !file.User() && file.Known != "":
			places = append(places, Place{path.Join(root, file.Path), file})
		case name == "":
		case file.Base != "HOME" || !moved:
			places = append(places, Place{name, file})
			moved = file.Base != "HOME"
		}
	}
	return places
}

// userPath returns where a user's file is on this machine, or "".
func (p *Project) userPath(file host.File) string {
	if !file.User() || !file.On(p.Machine.OS) || p.folder(file.Base) == "" {
		return ""
	}
	return path.Join(p.folder(file.Base), file.Path)
}

// IsUserFile reports whether a path is that of one of a host's user-level files.
func (p *Project) IsUserFile(name string, h *host.Host) bool {
	return slices.ContainsFunc(h.Files, func(file host.File) bool { return p.userPath(file) == name })
}

// Home returns the home folder, or "".
func (p *Project) Home() string { return p.folder("HOME") }

// AtHome reports whether a document is one of the user's own files, in its own place.
func (p *Project) AtHome(d *Document) bool {
	return d.User && d.Host != nil && p.IsUserFile(d.Path, d.Host)
}

// Target returns the place to write a host's config to: the existing file of the highest rank, or else the first.
// A host whose usual file is the user's gets no new one in a project.
func (p *Project) Target(h *host.Host, root string, user bool) (Place, bool) {
	places := slices.DeleteFunc(p.Places(h, root, user), func(place Place) bool { return user && strings.Contains(place.Path, "*") })
	existing := slices.DeleteFunc(slices.Clone(places), func(place Place) bool { return len(p.Glob(place.Path)) == 0 })
	switch {
	case len(existing) > 0:
		return slices.MaxFunc(existing, func(a, b Place) int { return a.File.Rank - b.File.Rank }), true
	case len(places) == 0, !user && h.Files[0].User():
		return Place{}, false
	}
	return places[0], true
}

// ProjectRoot finds the project of a folder, for a file whose own path does not tell.
// The home folder is no project, though it has hosts' configs and may be in git.
func (p *Project) ProjectRoot(folder string) string {
	return p.roots.get(folder, func() string {
		home := p.folder("HOME")
		for above := folder; above != home && above != "."; above = path.Dir(above) {
			hasConfig := func(h *host.Host) bool { return len(p.Existing(h, above, false)) > 0 }
			if p.Exists(path.Join(above, ".git")) || p.Exists(path.Join(above, SettingsName)) || slices.ContainsFunc(host.All, hasConfig) {
				return above
			}
		}
		if strings.HasPrefix(path.Base(folder), ".") && path.Dir(folder) != home {
			return path.Dir(folder)
		}
		return folder
	})
}

// Existing returns the files of a host that exist, in a project or among the user's files.
func (p *Project) Existing(h *host.Host, root string, user bool) []string {
	var found []string
	for _, place := range p.Places(h, root, user) {
		found = append(found, p.Glob(place.Path)...)
	}
	return found
}

// UserFiles returns every host's user-level files that exist.
func (p *Project) UserFiles() []string {
	var found []string
	for _, h := range host.All {
		found = append(found, p.Existing(h, "", true)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Siblings loads the other configs of a document's project, from their known paths.
func (p *Project) Siblings(d *Document) []*Document {
	var siblings []*Document
	for _, h := range host.All {
		for _, name := range p.Existing(h, d.Root, false) {
			if sibling, err := p.Load(name, nil); name != d.Path && err == nil && !sibling.Silent() {
				siblings = append(siblings, sibling)
			}
		}
	}
	return siblings
}

// Relative returns name as seen from a folder that holds it, and otherwise name itself.
func Relative(folder, name string) string { return strings.TrimPrefix(name, folder+"/") }

// Contains reports whether a path is a folder or lies under it.
func Contains(folder, name string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}

// Nearest returns the first file with one of some names in a folder, above it or else in the home folder, or "".
func (p *Project) Nearest(folder string, names ...string) string {
	folders := []string{folder}
	for ; folder != "."; folder = path.Dir(folder) {
		folders = append(folders, path.Dir(folder))
	}
	if home := p.folder("HOME"); home != "" {
		folders = append(folders, home)
	}
	for _, folder := range folders {
		for _, name := range names {
			if p.Exists(path.Join(folder, name)) {
				return path.Join(folder, name)
			}
		}
	}
	return ""
}
