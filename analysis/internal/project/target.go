package project

import (
	"path"
	"strings"

	"mcpconf/analysis/internal/host"
)

// Target is the file that a host's config is written to.
type Target struct {
	// Path holds a "*" for a host that keeps one file for each server.
	Path   string
	File   host.File
	Exists bool
}

// Target chooses among a host's places: the existing file that has the last word, or else the first.
// A host that is at home among the user's files gets no new one in a project.
func (p *Project) Target(h *host.Host, root string, user bool) (Target, bool) {
	var best Target
	for _, file := range h.Files {
		base := root
		if user {
			base = p.folder(file.Base)
		}
		if file.User() != user || !file.On(p.Machine.OS) || !user && file.Known == "" || base == "" {
			continue
		}
		// A variable that moves the host's folder also hides the usual one.
		moved := best.File.User() && best.File.Base != "HOME" && file.Base == "HOME"
		if moved || user && strings.Contains(file.Path, "*") || best.Exists && file.Rank <= best.File.Rank {
			continue
		}
		place := Target{Path: path.Join(base, file.Path), File: file}
		if place.Exists = len(p.Glob(place.Path)) > 0; place.Exists || best.Path == "" {
			best = place
		}
	}
	return best, best.Exists || best.Path != "" && (user || !h.Files[0].User())
}

// AtHome reports whether a document is one of the user's own files, in its own place.
func (p *Project) AtHome(d *Document) bool {
	return d.User && d.Host != nil && p.isUserPlace(d.Path, d.Host)
}

// Owner returns the host that a path belongs to, or nil.
func (p *Project) Owner(name string) *host.Host {
	owner, _, _ := p.owner(name)
	return owner
}
