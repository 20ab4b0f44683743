package host

import (
	"path"
	"slices"
)

// Source is one row of a host's table of files: some paths that it reads in one way.
// Recognising, searching, listing and writing all go by these rows.
type Source struct {
	In Where
	// Folders are the places that a UserFolder may have. Only the first that this machine has is read.
	Folders []Folder
	// Paths are the files of one folder, the strongest first. One element of a path may hold a "*".
	// A project's path that an earlier host in [All] has too is that host's, and is only read here.
	Paths []string
	// Creates is the one of Paths that is made when the host has no file yet.
	Creates string
	// OnlyFirst is set when the first file that exists is the only one read, and FirstInFolder when that holds for each folder.
	OnlyFirst, FirstInFolder bool
	// Unordered is set when it is not known which of the files wins.
	Unordered bool
	// Needs is a file in the project root without which the host reads none of these.
	Needs string

	// KnownBy is how many elements at the end of its path tell a user's file anywhere, such as in a repository of dotfiles.
	// With 0, the file is recognised only in its own place.
	KnownBy int
	// Beside is a name in the file's folder that tells it too.
	Beside string
	// Managed is set for files that are another's to change: an administrator's, an extension's or the host's own.
	Managed bool
	// Unlisted is set when no file shows whether the host loads these, as with VS Code's profiles.
	Unlisted bool

	// Reader is the declaration that the files are read by, when that is not the host's.
	Reader *Host
	// ByProject is the key of a map that has a section for each project. Only this project's is read.
	ByProject string
	// ByFolder is set when the whole file is a map with a section for each start folder.
	ByFolder bool

	// Servers is set when the files are configs, and NeedsApproval when each server waits for a switch that approves it.
	Servers, NeedsApproval bool
	// Fatal is set when the host does not start if it rejects one of the files.
	Fatal bool
	// General is set when the files are there for other ends, and so do not show that the host is used for servers.
	General bool
	// Exclusive is set when one of the files, even a broken one, shuts out all other servers.
	Exclusive bool
	// FailsClosed is set when a file that the host rejects blocks every server.
	FailsClosed bool
	Switches    []*Switch
	// Plugins is set when the one path is a folder of plugins. Reader then reads their files of servers.
	Plugins *Plugins
	// Env is the key that holds variables.
	Env string
}

// Where is the folder, or the folders, of a source.
type Where uint8

// The places of a source.
const (
	StartFolder Where = iota
	GitRoot
	NearestFirst   // each folder from the start folder upwards
	OutermostFirst // the same folders, the other way round
	UserFolder     // one of Source.Folders
	Variable       // no file: the text of the variable that Source.Paths names
)

// Folder is a folder outside the project.
type Folder struct {
	// Base is the variable that names the folder under which Path lies, or SystemBase.
	Base, Path string
	// OS limits the folder to "linux", "darwin", "windows" or "unix".
	OS string
}

// SystemBase is the Base of a folder at the top of the disk.
const SystemBase = "/"

// On reports whether the folder is used on that operating system.
func (f Folder) On(os string) bool {
	if f.OS == "unix" {
		return os != "windows"
	}
	return f.OS == "" || f.OS == os
}

// String names the usual file of a source, as a person would.
func (s *Source) String() string {
	name := s.Paths[len(s.Paths)-1]
	if s.In != UserFolder {
		return name
	}
	if s.ByProject != "" {
		return "the project's section of ~/" + name
	}
	if folder := s.Folders[len(s.Folders)-1]; folder.Base == "HOME" {
		return path.Join("~", folder.Path, name)
	}
	return "the administrator's " + name
}

// inProject is a config in the start folder.
func inProject(name string) *Source {
	return &Source{Paths: []string{name}, Creates: name, Servers: true}
}

func ofUser(folders []Folder, name string) *Source {
	return &Source{In: UserFolder, Folders: folders, Paths: []string{name}, Creates: name, Servers: true}
}

// managed is some files that an administrator or an extension fills.
func managed(folders []Folder, names ...string) *Source {
	return &Source{In: UserFolder, Folders: folders, Paths: names, Managed: true}
}

// unlisted is some files of the project that have a declaration of their own, and are only checked.
func unlisted(reader *Host, names ...string) *Source {
	return &Source{Paths: names, Reader: reader, Unlisted: true}
}

func (s *Source) knownBy(elements int) *Source {
	s.KnownBy = elements
	return s
}

// withServers makes configs of some sources, which are alike in what they do with faults and switches.
func withServers(like Source, sources ...*Source) []*Source {
	for _, source := range sources {
		source.Servers = true
		source.Fatal = like.Fatal
		source.Switches = like.Switches
	}
	return sources
}

func inFolders(names []string, folders ...string) (paths []string) {
	for _, folder := range folders {
		for _, name := range names {
			paths = append(paths, path.Join(folder, name))
		}
	}
	return paths
}

func home(name string) []Folder { return []Folder{{Base: "HOME", Path: name}} }

// namedBy is the folder that a variable names.
func namedBy(variable string) []Folder { return []Folder{{Base: variable}} }

// movable is a folder in the home folder, which a variable replaces.
func movable(variable, name string) []Folder { return append(namedBy(variable), home(name)...) }

// inMovableHome is a folder in the home folder, where a variable replaces the home folder itself.
func inMovableHome(variable, name string) []Folder {
	return []Folder{{Base: variable, Path: name}, {Base: "HOME", Path: name}}
}

// configHome is a folder in ~/.config, which XDG_CONFIG_HOME replaces.
func configHome(name string) []Folder {
	return []Folder{{Base: "XDG_CONFIG_HOME", Path: name}, {Base: "HOME", Path: ".config/" + name}}
}

// appData is a folder in each system's place for the settings of applications.
func appData(name string) []Folder {
	return []Folder{
		{Base: "XDG_CONFIG_HOME", Path: name, OS: "linux"},
		{Base: "HOME", Path: ".config/" + name, OS: "linux"},
		{Base: "HOME", Path: "Library/Application Support/" + name, OS: "darwin"},
		{Base: "APPDATA", Path: name, OS: "windows"},
	}
}

// system is a folder that an administrator fills. A system for which it is "" is not known to have one.
func system(linux, darwin, windows string) []Folder {
	folders := []Folder{
		{Base: SystemBase, Path: linux, OS: "linux"},
		{Base: SystemBase, Path: darwin, OS: "darwin"},
		{Base: SystemBase, Path: windows, OS: "windows"},
	}
	return slices.DeleteFunc(folders, func(folder Folder) bool { return folder.Path == "" })
}
