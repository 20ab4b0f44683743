package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

// File is a place where a host looks for its config. The first that suits the scope and system is where a new one goes.
type File struct {
	// Path is below the project root or, for a user's file, below Base. Its last element may hold one "*".
	Path string
	// Base is the variable that names the folder of a user's file. It is empty for a project's.
	Base string
	// OS limits the file to "linux", "darwin", "windows" or "unix".
	OS string
	// Known is the end of the path by which the file is recognised anywhere.
	// It is Path for a project's file; a user's file without one is recognised only in its own place.
	Known string
	// Beside is something in the file's folder by which it is known wherever that folder is.
	Beside string
	// HiddenBy is a file in the project root whose presence stops this one being read.
	HiddenBy string
	// Needs is a file in the project root without which the host reads nothing.
	Needs string
	// Rank orders the files that exist side by side: the highest has the last word.
	Rank int
}

// User reports whether the file belongs to the user, and not to a project.
func (f File) User() bool { return f.Base != "" }

// On reports whether the file is used on that operating system.
func (f File) On(os string) bool {
	return f.OS == "" || f.OS == os || f.OS == "unix" && os != "windows"
}

func project(path string) File { return File{Path: path, Known: path} }
func home(path string) File    { return File{Path: path, Base: "HOME"} }

func (f File) known(suffix string) File {
	f.Known = suffix
	return f
}

func (f File) ranked(rank int) File {
	f.Rank = rank
	return f
}

// appData lists a file in each system's folder for application settings.
func appData(path, known string) []File {
	return []File{
		{Path: path, Base: "XDG_CONFIG_HOME", OS: "linux", Known: known},
		{Path: ".config/" + path, Base: "HOME", OS: "linux"},
		{Path: "Library/Application Support/" + path, Base: "HOME", OS: "darwin"},
		{Path: path, Base: "APPDATA", OS: "windows"},
	}
}

// Stray is a file in which people put servers, and which the host does not read.
type Stray struct {
	// Path is the end of the file's path.
	Path   string
	Effect diag.Effect
	// Instead says where the servers belong.
	Instead string
}

// Place is what a host may consider when it chooses a dialect.
type Place struct {
	Path string
	// User is set for a user's own file.
	User bool
	// InManifest is set for a file that a plugin's manifest names.
	InManifest bool
	Root       *syntax.Node
	// Beside reports whether the file's folder holds a name that matches a glob.
	Beside func(glob string) bool
}

// String gives the place as a person would write it.
func (f File) String() string {
	switch {
	case !f.User():
		return f.Path
	case f.Base == "HOME":
		return "~/" + f.Path
	case f.OS == "windows":
		return "%" + f.Base + "%/" + f.Path
	}
	return "$" + f.Base + "/" + f.Path
}
