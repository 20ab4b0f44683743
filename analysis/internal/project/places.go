package project

import (
	"path"
	"slices"

	"mcpconf/analysis/internal/host"
)

// Places returns where a host looks for its config, in a project or among the user's files, best first.
// A path may hold a "*".
func (p *Project) Places(h *host.Host, root string, user bool) []string {
	var places []string
	for _, file := range h.Files {
		if file.User() != user || !file.On(p.Machine.OS) || !user && file.Known == "" {
			continue
		}
		base := root
		if user {
			base = p.folder(file.Base)
		}
		if base != "" {
			places = append(places, path.Join(base, file.Path))
		}
	}
	return places
}

// Existing returns the files of a host that exist, in a project or among the user's files.
func (p *Project) Existing(h *host.Host, root string, user bool) []string {
	var found []string
	for _, place := range p.Places(h, root, user) {
		found = append(found, p.Glob(place)...)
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
func Relative(folder, name string) string {
	if len(name) > len(folder) && name[:len(folder)] == folder && name[len(folder)] == '/' {
		return name[len(folder)+1:]
	}
	return name
}
