package host

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
)

// File is one path of a source in one of its folders. Files are worked out from the sources, and never declared.
type File struct {
	Source *Source
	// Folder is the one of the source's that holds a user's file. It is empty for a project's.
	Folder Folder
	// Path is below the project root, or below the Base of Folder.
	Path string
	// Known is the end of the path by which the file is recognised anywhere, or "".
	Known string
	// HiddenBy is a file in the project root whose presence stops this one being read.
	HiddenBy string
	// Needs is that of the source.
	Needs string
	// Usual is set for the file that is made when there is none.
	Usual bool
	// Optional is set when only some versions or profiles load the file, so that nothing is generated into it.
	Optional bool
}

// User reports whether the file belongs to the user, and not to a project.
func (f File) User() bool { return f.Folder.Base != "" }

// String gives the place as a person would write it.
func (f File) String() string {
	switch {
	case !f.User():
		return f.Path
	case f.Folder.Base == "HOME":
		return "~/" + f.Path
	case f.Folder.OS == "windows":
		return "%" + f.Folder.Base + "%/" + f.Path
	}
	return path.Join("$"+f.Folder.Base, f.Path)
}

// Stray is a file in which people put servers, and which the host does not read.
type Stray struct {
	// Path is the end of the file's path.
	Path   string
	Effect diag.Effect
	// Instead says where the servers belong.
	Instead string
}

// Owners lists every declaration that owns a path: the hosts, our own settings, and the hosts' other kinds of file.
var Owners, ownedFiles = indexFiles()

// fileList holds the files of one declaration, in two orders.
type fileList struct{ ranked, usualFirst []File }

// FilesOf returns each of a host's own files once, whatever the dialect. The first is where a new config usually goes.
func FilesOf(h *Host) []File { return fileListOf(h).usualFirst }

// RankedFilesOf returns a host's own files, the strongest first. One that several sources read is there for each.
func RankedFilesOf(h *Host) []File { return fileListOf(h).ranked }

func fileListOf(h *Host) fileList {
	if list, ok := ownedFiles[h]; ok {
		return list
	}
	return ownedFiles[ByID(h.ID)]
}

// OtherFiles returns the declarations of the host's files other than its configs.
func (h *Host) OtherFiles() []*Host {
	return slices.DeleteFunc(slices.Clone(Owners), func(other *Host) bool { return other.ID != h.ID || other == h })
}

func indexFiles() ([]*Host, map[*Host]fileList) {
	tools := append(slices.Clone(All), Settings)
	owners := slices.Clone(tools)
	ranked := map[*Host][]File{}
	firstTool := map[string]*Host{}
	for _, tool := range tools {
		for _, file := range tool.tableFiles() {
			if !file.User() {
				firstTool[file.Path] = cmp.Or(firstTool[file.Path], tool)
			}
			isBorrowed := !file.User() && firstTool[file.Path] != tool
			owner := file.Source.owner(tool)
			if owner == nil || isBorrowed {
				continue
			}
			if !slices.Contains(owners, owner) {
				owners = append(owners, owner)
			}
			ranked[owner] = append(ranked[owner], file)
		}
	}
	lists := map[*Host]fileList{}
	for owner, files := range ranked {
		lists[owner] = fileList{files, usualFirst(files)}
	}
	return owners, lists
}

// tableFiles writes out the host's table, and then those of its versions.
func (h *Host) tableFiles() []File {
	var files []File
	if h.Layers != nil {
		for _, source := range h.Layers.Sources {
			files = append(files, source.files()...)
		}
	}
	for _, version := range h.Versions {
		for _, file := range version.tableFiles() {
			file.Optional = true
			files = append(files, file)
		}
	}
	return files
}

// owner returns the declaration that a source's files are recognised as, or nil when their paths tell nothing.
func (s *Source) owner(tool *Host) *Host {
	isUnknown := s.Managed && s.KnownBy == 0
	switch {
	case s.In == Variable, s.ByProject != "", isUnknown:
		return nil
	case s.Servers:
		return tool
	case s.Reader != nil && s.Reader.ID == tool.ID:
		return s.Reader
	}
	return nil
}

func (s *Source) files() []File {
	folders := s.Folders
	if s.In != UserFolder {
		folders = []Folder{{}}
	}
	hides := s.OnlyFirst || s.FirstInFolder
	var files []File
	for _, folder := range folders {
		for i, name := range s.Paths {
			file := File{Source: s, Folder: folder, Path: path.Join(folder.Path, name), Needs: s.Needs, Optional: s.Unlisted}
			file.Usual = name != "" && name == s.Creates
			switch folder.Base {
			case "":
				file.Known = name
				if hides && i > 0 {
					file.HiddenBy = s.Paths[0]
				}
			case "HOME", "APPDATA": // other variables may name any folder
				elements := strings.Split(file.Path, "/")
				file.Known = path.Join(elements[len(elements)-s.KnownBy:]...)
			}
			files = append(files, file)
		}
	}
	return files
}

// usualFirst drops the repeats, and puts first the usual files, and of those the project's.
func usualFirst(ranked []File) []File {
	var groups [4][]File
	seen, known := map[string]bool{}, map[string]bool{}
	for _, file := range ranked {
		if seen[file.String()] {
			continue
		}
		seen[file.String()] = true
		if known[file.Known] {
			file.Known = "" // as in the folder of another system
		}
		known[file.Known] = true
		group := 0
		if !file.Usual {
			group += 2
		}
		if file.User() {
			group++
		}
		groups[group] = append(groups[group], file)
	}
	return slices.Concat(groups[:]...)
}

// NameOf returns a host's name for a person. For a reader that is no host, such as "generic", it is the id itself.
func NameOf(id string) string {
	if h := ByID(id); h != nil && h != Generic {
		return h.Name
	}
	return id
}

// Paths returns the paths or globs of the host's files as a person would read them: those in a project, and the user's.
func (h *Host) Paths() (project, user []string) {
	files := slices.Clone(FilesOf(h))
	for _, other := range h.OtherFiles() {
		if !other.IsSettingsFile() && !other.IsManifest() {
			files = append(files, FilesOf(other)...)
		}
	}
	for _, file := range files {
		if file.User() {
			user = append(user, file.String())
		} else {
			project = append(project, file.String())
		}
	}
	return project, user
}

// Patterns returns globs, starting with "**/", that match every file that is this host's by its path.
func (h *Host) Patterns() []string {
	var patterns []string
	for _, owner := range append([]*Host{h}, h.OtherFiles()...) {
		for _, file := range FilesOf(owner) {
			if file.Known != "" {
				patterns = append(patterns, "**/"+file.Known)
			}
		}
	}
	for _, stray := range h.Strays {
		patterns = append(patterns, "**/"+stray.Path)
	}
	return patterns
}
