package project

import (
	"io/fs"
	"mcpconf/analysis/host"
	"path"
	"slices"
	"strings"
)

// cutSuffix removes the elements at the end of a path that match those of pattern.
func cutSuffix(name, pattern string) (string, bool) {
	if pattern == "" {
		return "", false
	}
	for ; pattern != "."; name, pattern = path.Dir(name), path.Dir(pattern) {
		if name == "." || !host.Matches(path.Base(pattern), path.Base(name)) {
			return "", false
		}
	}
	return name, true
}

func (p *Project) beside(name, glob string) bool {
	if !strings.Contains(glob, "*") {
		return p.Exists(path.Join(path.Dir(name), glob))
	}
	return len(p.Glob(path.Join(path.Dir(name), glob))) > 0
}

// Glob returns the files and buffers that match a path with a "*" in one element, in order.
func (p *Project) Glob(pattern string) []string {
	star := strings.LastIndex(pattern, "*")
	if star < 0 {
		if p.Exists(pattern) {
			return []string{pattern}
		}
		return nil
	}
	folder := path.Dir(pattern[:star+1])
	element, rest, _ := strings.Cut(strings.TrimPrefix(pattern, folder+"/"), "/")
	var found []string
	for _, name := range p.list(folder) {
		if !host.Matches(element, name) {
			continue
		}
		match := path.Join(folder, name, rest)
		if rest == "" || p.Exists(match) {
			found = append(found, match)
		}
	}
	return found
}

func (p *Project) list(folder string) []string {
	p.lookups.Add(1)
	return p.folders.get(folder, func() []string {
		entries, _ := fs.ReadDir(p.FS, folder) // a folder that cannot be read holds nothing for us
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		for name := range p.Buffers {
			if path.Dir(name) == folder {
				names = append(names, path.Base(name))
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}
