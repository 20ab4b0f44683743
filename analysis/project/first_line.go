package project

import (
	"io"
	"io/fs"
	"path"
	"strings"
)

// FirstLine returns the start of a program, which may be large. The name is as for [Project.MayExist].
func (p *Project) FirstLine(folder, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = path.Join(p.Home(), rest)
	} else if path.IsAbs(name) {
		name = p.Locate(path.Clean(name), folder)
	} else {
		name = path.Join(folder, name)
	}
	p.lookups.Add(1)
	if info, err := fs.Stat(p.FS, name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := p.FS.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	const longest = 256 // what the system reads of it
	start, _ := io.ReadAll(io.LimitReader(file, longest))
	line, _, _ := strings.Cut(string(start), "\n")
	return line
}
