package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// maxLinks ends a loop of links.
const maxLinks = 40

// RealPath returns a path with its symbolic links followed. The file need not exist.
func (p *Project) RealPath(name string) string {
	resolved := "."
	rest := strings.Split(name, "/")
	for followed := 0; len(rest) > 0; {
		next := path.Join(".", path.Join("/", resolved, rest[0])) // ".." stops at the top
		rest = rest[1:]
		target := p.links.get(next, func() string {
			target, _ := fs.ReadLink(p.FS, next) // empty for anything but a link
			return target
		})
		if target == "" {
			resolved = next
			continue
		}
		followed++
		if followed > maxLinks {
			return name
		}
		if path.IsAbs(target) {
			resolved = "."
		}
		rest = slices.Concat(strings.Split(target, "/"), rest)
	}
	return resolved
}

// SameFile reports whether two paths lead to one file, which need not exist.
func (p *Project) SameFile(a, b string) bool {
	hardLinked := p.Machine.SameFile != nil && p.Machine.SameFile(a, b)
	return hardLinked || p.RealPath(a) == p.RealPath(b)
}

// Linked returns the same file as other hosts of the project read it, through links.
// It holds the text of d, which may be newer than the file's.
func (p *Project) Linked(d *Document) []*Document {
	var linked []*Document
	for _, name := range p.Configs(d.Root, p.AtHome(d)) {
		if name == d.Path || !p.SameFile(name, d.Path) {
			continue
		}
		other, err := p.Load(name, nil)
		if err != nil || other.Tree.Text != d.Tree.Text {
			other = p.Parse(name, d.Tree.Text, nil)
		}
		if other.Host != nil {
			linked = append(linked, other)
		}
	}
	return linked
}
