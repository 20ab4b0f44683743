package project

import (
	"cmp"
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

// Places returns where a host's own files may be on this machine, in a project or among the user's, the strongest first.
// It leaves out those that are another's to change.
func (p *Project) Places(h *host.Host, root string, user bool) []Place {
	var places []Place
	for _, file := range host.RankedFilesOf(h) {
		if file.User() != user || file.Source.Managed {
			continue
		}
		name := path.Join(root, file.Path)
		if user {
			if folder, _ := p.folderOf(file.Source); folder != file.Folder {
				continue
			}
			name = p.userPath(file)
		}
		if !slices.ContainsFunc(places, func(known Place) bool { return known.Path == name }) {
			places = append(places, Place{name, file})
		}
	}
	return places
}

// PathsOf returns the paths of a source, the strongest first: in a folder of the project, or in its own among the user's.
func (p *Project) PathsOf(source *host.Source, folder string) []string {
	if source.In == host.UserFolder {
		own, ok := p.folderOf(source)
		if !ok {
			return nil
		}
		folder = path.Join(p.Folder(own.Base), own.Path)
	}
	paths := make([]string, len(source.Paths))
	for i, name := range source.Paths {
		paths[i] = path.Join(folder, name)
	}
	return paths
}

// folderOf returns the first of a source's folders that this machine has. So CODEX_HOME, when set, replaces ~/.codex.
func (p *Project) folderOf(source *host.Source) (host.Folder, bool) {
	i := slices.IndexFunc(source.Folders, p.hasFolder)
	if i < 0 {
		return host.Folder{}, false
	}
	return source.Folders[i], true
}

func (p *Project) hasFolder(folder host.Folder) bool {
	return folder.On(p.Machine.OS) && p.Folder(folder.Base) != ""
}

// Folder returns the folder that a variable names, or "". For [host.SystemBase] it is the top of the disk.
func (p *Project) Folder(variable string) string {
	switch {
	case variable == host.SystemBase && p.Machine.OS == "windows":
		return cmp.Or(p.Folder("SystemDrive"), ".")
	case variable == host.SystemBase:
		return "."
	case p.Machine.Folder == nil:
		return ""
	}
	return p.Machine.Folder(variable)
}

// userPath returns where a user's file is on this machine, or "".
func (p *Project) userPath(file host.File) string {
	if !file.User() || !p.hasFolder(file.Folder) {
		return ""
	}
	return path.Join(p.Folder(file.Folder.Base), file.Path)
}

// IsUserFile reports whether a path is that of one of a host's user-level files.
func (p *Project) IsUserFile(name string, h *host.Host) bool {
	return slices.ContainsFunc(host.FilesOf(h), func(file host.File) bool { return p.userPath(file) == name })
}

// Home returns the home folder, or "".
func (p *Project) Home() string { return p.Folder("HOME") }

// AtHome reports whether a document is one of the user's own files, in its own place.
func (p *Project) AtHome(d *Document) bool {
	return d.User && d.Host != nil && p.IsUserFile(d.Path, d.Host)
}

// ServesUser reports whether a document is a source for the user's files: it is one of them, or their own "sync" names it.
func (p *Project) ServesUser(d *Document) bool {
	isNamed := d.IsSyncSource() && p.AreUsers(d.Settings) && !d.User
	return isNamed || p.AtHome(d)
}

// Target returns the place to write a host's config to: the strongest file that exists, or else the usual one.
func (p *Project) Target(h *host.Host, root string, user bool) (Place, bool) {
	places := p.Places(h, root, user)
	for _, place := range places {
		if !place.File.Optional && len(p.Glob(place.Path)) > 0 {
			return place, true
		}
	}
	for _, place := range places {
		if place.File.Usual {
			return place, true
		}
	}
	return Place{}, false
}

// Existing returns the files of a host that exist, in a project or among the user's files.
func (p *Project) Existing(h *host.Host, root string, user bool) []string {
	var found []string
	for _, place := range p.Places(h, root, user) {
		found = append(found, p.Glob(place.Path)...)
	}
	return found
}

// Configs returns the files of all hosts that exist, in a project or among the user's files.
func (p *Project) Configs(root string, user bool) []string {
	var found []string
	for _, h := range host.All {
		found = append(found, p.Existing(h, root, user)...)
	}
	return found
}

// UserFiles returns every host's user-level files that exist, in order.
func (p *Project) UserFiles() []string {
	return slices.Compact(slices.Sorted(slices.Values(p.Configs("", true))))
}

// Siblings loads the other configs of a document's project, from their known paths.
func (p *Project) Siblings(d *Document) []*Document {
	var siblings []*Document
	for _, name := range p.Configs(d.Root, false) {
		if sibling, err := p.Load(name, nil); name != d.Path && err == nil && !sibling.Silent() {
			siblings = append(siblings, sibling)
		}
	}
	return siblings
}

// RootOf returns the nearest folder, from this one up, that holds one of the markers, such as ".git".
func (p *Project) RootOf(folder string, markers ...string) (string, bool) {
	type key struct{ folder, markers string }
	root := Remember(p, key{folder, strings.Join(markers, "/")}, func() string {
		for _, above := range Upwards(folder, ".") {
			if slices.ContainsFunc(markers, func(marker string) bool { return p.Exists(path.Join(above, marker)) }) {
				return above
			}
		}
		return ""
	})
	return root, root != ""
}

// ProjectRoot finds the project of a folder, for a file whose own path does not tell.
// The home folder is no project, though it has hosts' configs and may be in git.
func (p *Project) ProjectRoot(folder string) string {
	return p.roots.get(folder, func() string {
		home := p.Home()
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
