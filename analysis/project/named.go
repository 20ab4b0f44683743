package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mcpconf/analysis/host"
)

// NamedSource stands for the files of a host that has no fixed ones, such as Strands. Each is some program's own.
var NamedSource = &host.Source{Servers: true}

// Named returns the files that "hosts" in a project's settings gives to a host that has no fixed ones.
// One that is named without a wildcard need not exist. A "**" searches the project, so this is not for every keystroke.
func (p *Project) Named(h *host.Host, root string) []Place {
	settings := p.Settings(root)
	if len(host.FilesOf(h)) > 0 || settings.Folder != root {
		return nil
	}
	var names []string
	for member := range settings.root.Get("hosts").Members() {
		if member.Str() == h.ID {
			names = append(names, p.matching(root, path.Clean(member.Key))...)
		}
	}
	var places []Place
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		// An earlier glob may give the file to another host, and a package may have settings of its own.
		if settings.hostOf(name) == h && p.Settings(path.Dir(name)) == settings && p.Owner(name) == nil {
			places = append(places, NamedPlace(root, name))
		}
	}
	return places
}

// NamedPlace returns the place of one such file.
func NamedPlace(root, name string) Place {
	return Place{name, host.File{Source: NamedSource, Path: Relative(root, name)}}
}

// IsNamed reports whether a document is among those that [Project.Named] finds.
func (d *Document) IsNamed() bool {
	return d.Host != nil && len(host.FilesOf(d.Host)) == 0 && d.Settings.hostOf(d.Path) != nil
}

// matching returns at least the files under a folder that a glob matches.
func (p *Project) matching(folder, glob string) []string {
	if !strings.ContainsAny(glob, `*?[{\`) {
		return []string{path.Join(folder, glob)}
	}
	type key struct{ folder, glob string }
	return Remember(p, key{folder, glob}, func() []string {
		// What cannot be read is no target.
		if strings.Contains(glob, "**") {
			names, _ := p.Files(folder, nil)
			return names
		}
		names, _ := doublestar.Glob(p.FS, path.Join(EscapeGlob(folder), glob), doublestar.WithFilesOnly())
		return slices.DeleteFunc(names, p.Settings(folder).excludes)
	})
}
