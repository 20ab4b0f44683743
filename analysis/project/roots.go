package project

import (
	"mcpconf/analysis/host"
	"path"
	"slices"
	"strings"
)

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
