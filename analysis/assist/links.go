package assist

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Link is a path in a config that names an existing file.
type Link struct {
	Span syntax.Span
	Path string
}

// Links returns the paths that lead to a file, as the host would follow them.
func (f *File) Links() []Link {
	var links []Link
	isFile := map[string]bool{"": false}
	add := func(value *model.Value, start, end int, name string) {
		if _, known := isFile[name]; !known {
			info, err := fs.Stat(f.Files.FS, name)
			isFile[name] = err == nil && info.Mode().IsRegular()
		}
		if isFile[name] {
			links = append(links, Link{f.Tree.Inner(value.Node, start, end), name})
		}
	}
	for _, s := range f.Servers {
		folder := f.Root
		if cwd := s.Value(model.Cwd); cwd != nil {
			folder = f.follow(cwd, 0, f.Root)
		}
		for value := range s.Strings(model.Expandable) {
			for _, v := range value.Vars {
				if v.Source == model.FromFile && v.Expanded() {
					add(value, v.Start, v.End, f.anchor(v.Name, path.Dir(f.Path)))
				}
			}
			start := 0
			if strings.HasPrefix(value.Text, "-") {
				start = strings.IndexByte(value.Text, '=') + 1
			}
			switch {
			case value.Role == model.EnvFile:
				add(value, 0, len(value.Text), f.follow(value, 0, f.Root))
			case value.Role == model.Args && strings.ContainsAny(value.Text, "./"),
				value.Role.Has(model.Command|model.Env) && strings.Contains(value.Text, "/"):
				add(value, start, len(value.Text), f.follow(value, start, folder))
			}
		}
	}
	slices.SortFunc(links, func(a, b Link) int { return a.Span.Start - b.Span.Start })
	return links
}

// follow returns the path that a value names from start on, or "" when that depends on more than the project and home folders.
func (f *File) follow(value *model.Value, start int, folder string) string {
	text := model.Slashed(value.Text[start:])
	if len(value.Vars) == 0 {
		if model.BaseOf(value.Role, f.Host.Process.Unanchored, folder != f.Root) == model.UnknownBase {
			folder = ""
		}
		return f.anchor(text, folder)
	}
	v := value.Vars[0]
	if len(value.Vars) > 1 || v.Start != start || v.Foreign {
		return ""
	}
	switch rest := text[v.End-start:]; {
	case v.Source == model.ProjectFolder, v.Form == model.Plugin && v.Name == f.Host.Vars.OwnFolder:
		return path.Join(f.Root, rest)
	case v.Source == model.HomeFolder:
		return f.anchor("~"+rest, "")
	}
	return ""
}

// anchor turns a path from a config into one of the file system. Without a folder, a relative one leads nowhere.
func (f *File) anchor(name, folder string) string {
	switch {
	case model.IsAbsolute(name):
		folder = f.Files.Locate(model.Slashed(name), f.Path)
		name = ""
	case strings.HasPrefix(name, "~/") && f.Files.Machine.Folder != nil:
		folder = f.Files.Machine.Folder("HOME")
		name = name[len("~/"):]
	}
	if folder == "" {
		return ""
	}
	return path.Join(folder, name)
}
