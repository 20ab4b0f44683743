package host

import (
	"path"
	"slices"

	"mcpconf/analysis/syntax"
)

// Layers says which files a host reads when it starts in a folder, and how it puts them together.
type Layers struct {
	// Sources are in order, the strongest first.
	Sources []*Source
	Merge   Merge
	// JoinsLists is set when a merge by key puts the weaker entry's items before the stronger's.
	JoinsLists bool
	// Together is set when a file that the host rejects costs the servers of all the others too.
	Together bool
	// ApprovesLast is set when approval comes after the merge, so that no weaker entry runs in place of one that lacks it.
	ApprovesLast bool
	// IgnoresPartial is set when an entry with nothing to run or contact is passed over, though it is no mistake.
	IgnoresPartial bool
	// Fold gives the form in which two names are one server. It is nil where names are compared exactly.
	Fold func(name string) string
	// Reach is how far up the search for a project's files goes.
	Reach Reach
	// RootMarkers is a key of the user's file that lists what marks a project's root, in place of ".git".
	RootMarkers string
	// NoProject is a variable that, when true, leaves out the project's files.
	NoProject string
	// Trust is nil for a host that asks for none, or keeps the answer where it cannot be read.
	Trust *Trust
	// EnvFiles supply variables. Only the first that exists is read.
	EnvFiles []*Source
	// BeatsShell is set when the variables of files win over those of the shell.
	BeatsShell bool
	// Unseen says what else decides which servers start, and is in no file that can be read.
	Unseen string
}

// Merge is what becomes of two entries with one name.
type Merge uint8

// The kinds of merge. By key, tables merge and lists are replaced.
const (
	Whole             Merge = iota // the stronger entry replaces the weaker
	ValidateThenMerge              // by key; an invalid entry keeps only its switch
	MergeThenValidate              // by key; any entry may be partial, and only the result is judged
)

// Reach is where a search upwards ends.
type Reach uint8

// The kinds of reach.
const (
	Repository      Reach = iota // at the git root; without one, there is no search
	RepositoryOrTop              // at the git root; without one, at the top of the disk
	Top
)

// Where is the folder, or the folders, of a source.
type Where uint8

// The places of a source.
const (
	StartFolder Where = iota
	GitRoot
	NearestFirst   // each folder from the start folder upwards
	OutermostFirst // the same folders, the other way round
	UserFolder     // the first of Source.Folders that this machine has
	Variable       // no file: the text of the variable that Source.Paths names
	ProjectFiles   // the host's own Files, by rank
	UserFiles
)

// Source is some files that a host reads in one way.
type Source struct {
	In      Where
	Folders []File
	// Paths are the files of one folder, the strongest first.
	Paths []string
	// OnlyFirst is set when the first file that exists is the only one read.
	OnlyFirst bool
	// Reader is the declaration that the files are read by, when that is not the host's.
	Reader *Host
	// ByProject is the key of a map that has a section for each project. Only this project's is read.
	ByProject string
	// ByFolder is set when the whole file is a map with a section for each start folder.
	ByFolder bool

	// Servers is set when the files define servers, and NeedsApproval when each waits for a switch that approves it.
	Servers, NeedsApproval bool
	// Fatal is set when the host does not start if it rejects one of the files.
	Fatal bool
	// General is set when the files are there for other ends, and so do not show that the host is used for servers.
	General bool
	// Exclusive is set when one of the files, even a broken one, shuts out all other servers.
	Exclusive bool
	Switches  []*Switch
	// Env is the key that holds variables.
	Env string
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

// SystemBase is the Base of a folder at the top of the disk.
const SystemBase = "/"

// Switch is a setting outside the entries that decides which servers start.
type Switch struct {
	// Key is a path with dots. It is empty when the whole file is the switch.
	Key  string
	Does Action
	// Match gets the items of all files, those of the strongest first.
	Match func(items []*syntax.Node) Picker
	// Undo says how to let the server start, when taking the item out, or putting it in, is not the usual way.
	Undo string
}

// Picker returns the item that picks a server, or nil.
type Picker func(Subject) *syntax.Node

// Action is what a switch does.
type Action uint8

// The actions. The first three are only about the servers that need approval, and usually come before the merge.
const (
	ApprovesAll Action = iota // a boolean; the strongest file decides
	Approves
	Rejects
	Disables
	Allows      // all else is off; the lists add up
	Restricts   // all else is off; the lists intersect, and an empty result is no limit
	LocksAllows // a boolean; when true, only this file's Allows counts
)

// Subject is a server as a switch sees it, with its variables expanded.
type Subject struct {
	Name    string
	Command []string
	URL     string
}

// Trust says how a host remembers the folders that the user trusts.
type Trust struct {
	// In is the one of the Sources that holds the answers, under Key. Read returns them by folder, as the system spells it.
	In   *Source
	Key  string
	Read func(answers *syntax.Node) map[string]bool
	// Covers says whose answer holds for a folder that has none.
	Covers Coverage
	// ForAll is set when the user's own servers wait for trust too.
	ForAll bool
	// Variable, when true, trusts every folder. So does Setting, when it is false in a file that is not the project's.
	Variable, Setting string
}

// Coverage is how far trust in a folder goes.
type Coverage uint8

// The kinds of coverage.
const (
	AllBelow     Coverage = iota
	ToRepository          // all below, but not into a repository
	RootOnly              // a repository, when the folder is its root
)

// Beside returns the switches that count in the same file as the servers.
func (l *Layers) Beside() []*Switch {
	for _, source := range l.Sources {
		if source.Servers && source.ByProject == "" {
			return source.Switches
		}
	}
	return nil
}

// LayersOf returns the table of a host, in any of its dialects. Without one of its own, the project's files beat the user's.
func LayersOf(h *Host) *Layers {
	if owner := ByID(h.ID); owner != nil && owner.InVersion(h.Major).Layers != nil {
		return owner.InVersion(h.Major).Layers
	}
	return projectOverUser
}

var (
	projectFiles    = &Source{In: ProjectFiles, Servers: true}
	userFiles       = &Source{In: UserFiles, Servers: true}
	projectOverUser = &Layers{Sources: []*Source{projectFiles, userFiles}}
)

// movable is a folder in the home folder, which a variable replaces.
func movable(variable, inHome string) []File { return []File{{Base: variable}, home(inHome)} }

// configHome is a folder in ~/.config, which XDG_CONFIG_HOME replaces.
func configHome(name string) []File {
	return []File{{Base: "XDG_CONFIG_HOME", Path: name}, home(".config/" + name)}
}

// system is a folder that an administrator fills. A system for which it is "" is not known to have one.
func system(linux, darwin, windows string) []File {
	folders := []File{
		{Base: SystemBase, OS: "linux", Path: linux},
		{Base: SystemBase, OS: "darwin", Path: darwin},
		{Base: SystemBase, OS: "windows", Path: windows},
	}
	return slices.DeleteFunc(folders, func(folder File) bool { return folder.Path == "" })
}

func firstItem(items []*syntax.Node, picks func(item *syntax.Node) bool) *syntax.Node {
	if i := slices.IndexFunc(items, picks); i >= 0 {
		return items[i]
	}
	return nil
}

// index picks the first item whose key is the server's name, after fold.
func index(items []*syntax.Node, key func(item *syntax.Node) string, fold func(name string) string) Picker {
	byKey := make(map[string]*syntax.Node, len(items))
	for _, item := range slices.Backward(items) {
		byKey[key(item)] = item
	}
	delete(byKey, "")
	return func(s Subject) *syntax.Node { return byKey[fold(s.Name)] }
}

func exactly(name string) string { return name }

func byName(items []*syntax.Node) Picker { return index(items, (*syntax.Node).Str, exactly) }

func byGlob(items []*syntax.Node) Picker {
	return func(s Subject) *syntax.Node {
		return firstItem(items, func(item *syntax.Node) bool { return globMatches(item.Str(), s.Name) })
	}
}

func byServerName(items []*syntax.Node) Picker {
	return index(items, func(item *syntax.Node) string { return item.Get("serverName").Str() }, exactly)
}

// plainFile reads a file of the host that has no servers, and about whose syntax nothing is known.
var plainFile = &Host{
	ID: Generic.ID, Name: "the host", Syntax: lenientJSON, Layout: Layout{Shape: None},
	On: Effects{NoRoot: Generic.On.NoRoot, UnknownKey: Generic.On.UnknownKey},
}
