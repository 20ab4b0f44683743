package project

import (
	"path"
	"slices"
	"strings"
)

// RootOf returns the nearest folder, from this one up, that holds one of the markers, such as ".git".
func (p *Project) RootOf(folder string, markers ...string) (string, bool) {
	type key struct{ folder, markers string }
	root := Remember(p, key{folder, strings.Join(markers, "/")}, func() string {
		for above := folder; ; above = path.Dir(above) {
			if slices.ContainsFunc(markers, func(marker string) bool { return p.Exists(path.Join(above, marker)) }) {
				return above
			}
			if above == path.Dir(above) {
				return ""
			}
		}
	})
	return root, root != ""
}
