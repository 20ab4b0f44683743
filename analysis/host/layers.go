package host

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

// Layers says which files a host reads when it starts in a folder, and how it puts them together.
type Layers struct {
	// Sources are all of the host's files, the strongest first.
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
	// ShellEnvFiles is set when they are read much as a shell would, with variables and escapes.
	ShellEnvFiles bool
	// BeatsShell is set when the variables of files win over those of the shell.
	BeatsShell bool
	// ServerLine is a setting whose command line starts one more server, named after the first key.
	ServerLine string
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

// Trust says how a host remembers the folders that the user trusts.
type Trust struct {
	// In is the one of the Sources that holds the answers, under Key. Read returns them by folder, as the system spells it.
	In   *Source
	Key  string
	Read func(answers *syntax.Node) map[string]bool
	// Also are other sources whose answers count.
	Also []*Source
	// Worktrees is set when a worktree has the answer of its main checkout, whatever Covers says.
	Worktrees bool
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

// LayersOf returns the table of a host, in any of its dialects. It is empty for a host whose files have no fixed place.
func LayersOf(h *Host) *Layers {
	if owner := ByID(h.ID); owner != nil && owner.Layers != nil {
		return owner.InVersion(h.Major).Layers
	}
	return noLayers
}

var noLayers = &Layers{}

// layers is the table of a host in which the strongest entry of a name simply wins.
func layers(sources ...*Source) *Layers { return &Layers{Sources: sources} }

// plainFile reads a file of the host that has no servers, and about whose syntax nothing is known.
var plainFile = &Host{
	ID: Generic.ID, Name: "the host", Syntax: lenientJSON, Layout: Layout{Shape: None},
	On: Effects{NoRoot: Generic.On.NoRoot, UnknownKey: Generic.On.UnknownKey},
}

func cleanFolder(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// ReaderOf returns the declaration by which a host reads servers at a path below the project root, or nil.
// The file may be another host's.
func ReaderOf(h *Host, name string) *Host {
	for _, source := range LayersOf(h).Sources {
		if source.Servers && source.In != UserFolder && slices.Contains(source.Paths, name) {
			return cmp.Or(source.Reader, h)
		}
	}
	return nil
}

// OtherReaders returns the declarations by which other hosts read one of a host's project files.
func OtherReaders(owner *Host, file File) []*Host {
	if file.User() || file.Path == "" || owner.Vars.OwnFolder != "" {
		return nil
	}
	var readers []*Host
	for _, h := range All {
		reader := ReaderOf(h, file.Path)
		if reader != nil && h.ID != owner.ID && reader.Layout.Key == owner.Layout.Key {
			readers = append(readers, reader)
		}
	}
	return readers
}
