package project

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
)

// ownership is what a file's path tells of it.
type ownership struct {
	// host is nil when the path is in no host's table.
	host *host.Host
	file host.File
	// root is the path less the part that the table gives.
	root string
}

// Owner returns the host that a path belongs to, or nil.
func (p *Project) Owner(name string) *host.Host { return p.ownership(name).host }

// ownership goes by the longest match, so ".kilo/opencode.json" is Kilo Code's and not OpenCode's.
func (p *Project) ownership(name string) ownership {
	type key string
	return Remember(p.lasting(), key(name), func() ownership { return p.findOwner(name) })
}

func (p *Project) findOwner(name string) ownership {
	var best ownership
	longest := -1
	base := path.Base(name)
	for _, h := range host.Owners {
		files := host.FilesOf(h)
		for i := range files {
			if !mayBeNamed(files[i].Path, base) {
				continue
			}
			if root, length := p.match(name, files[i]); length > longest {
				best = ownership{h, files[i], root}
				longest = length
			}
		}
	}
	if best.file.User() && p.Home() != "" && p.IsUserFile(name, best.host) {
		best.root = p.Home()
	}
	return best
}

// mayBeNamed is a quick test of a path's last element.
func mayBeNamed(pattern, base string) bool {
	if strings.Contains(pattern, "*") {
		return host.Matches(path.Base(pattern), base)
	}
	return strings.HasSuffix(pattern, base)
}

// match returns how much of a path shows that it is a host's file, or -1, and the folder that is left.
func (p *Project) match(name string, file host.File) (root string, length int) {
	if root, ok := cutSuffix(name, file.Path); ok && file.User() && root == p.Folder(file.Folder.Base) {
		return root, len(file.Path)
	}
	if root, ok := cutSuffix(name, file.Known); ok {
		return root, len(file.Known)
	}
	if marker := file.Source.Beside; marker != "" {
		inOwnFolder := path.Base(path.Dir(name)) == path.Base(file.Folder.Path)
		if inOwnFolder && path.Base(name) == path.Base(file.Path) && p.beside(name, marker) {
			return path.Dir(name), 0
		}
	}
	return "", -1
}

// MayRead reports whether a path is one of the host's or the settings give it to the host, though another may be the usual reader.
func (p *Project) MayRead(h *host.Host, name string) bool {
	if p.Settings(path.Dir(name)).hostOf(name) == h {
		return true
	}
	if h.TakesOver != nil && host.ReaderOf(h, path.Base(name)) != nil {
		return true // Visual Studio's own config may be in .mcp.json
	}
	return slices.ContainsFunc(host.FilesOf(h), func(file host.File) bool {
		_, ok := cutSuffix(name, file.Path)
		return ok
	})
}

// strayPlace is empty for a path that is no stray.
type strayPlace struct {
	host  *host.Host
	stray *host.Stray
	root  string
}

func strayAt(name string) strayPlace {
	for _, h := range host.All {
		for i := range h.Strays {
			if root, ok := cutSuffix(name, h.Strays[i].Path); ok {
				return strayPlace{h, &h.Strays[i], root}
			}
		}
	}
	return strayPlace{}
}
