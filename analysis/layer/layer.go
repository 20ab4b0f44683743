// Package layer works out which servers a host loads when it starts in a folder, and why not the others.
// It follows the table in the host's declaration: list the files, apply trust, drop what the host drops,
// merge, and apply the switches.
package layer

import (
	"cmp"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Loader loads from one view of the files.
type Loader struct {
	Files *project.Project
	// User is the view that the files outside the project are read from. It may be older than Files.
	// When it is nil they are left out, and the user is taken to have trusted and approved everything.
	User *project.Project
	// Open takes the place of the file with its path. It may be nil.
	Open *project.Document
	// ForCheck gives what the host loads once the folder is trusted and nothing stops it, and skips what only a listing needs.
	ForCheck bool
	// Local makes a listing say which active servers cannot start on this machine.
	Local bool
	// WorkingFolder is what files are named from, when that is not the start folder.
	WorkingFolder string
}

// State is what a host does with an entry.
type State string

// The states.
const (
	Active   State = "active"
	Off      State = "off"      // by a switch or a policy
	Pending  State = "pending"  // it waits for approval, or for trust in the folder
	Shadowed State = "shadowed" // another entry of the name wins
	Invalid  State = "invalid"
)

// Setup is what one host makes of its files in one folder.
type Setup struct {
	Host   *host.Host
	Layers *host.Layers
	// Files are those that exist, the strongest first. One that is read in several ways is there for each.
	Files []*LoadedFile
	// Missing names the user's files for servers that do not exist.
	Missing []string
	// Servers has each entry, by name. The first of a name is what the host does with that name.
	Servers []*LoadedServer
	// Fatal says why the host refuses to start.
	Fatal string

	loader Loader
	// folder is where the host starts, and root its repository or else the same. Both are empty for no project.
	folder, root string
	inRepository bool
	byNode       map[*syntax.Node]*LoadedServer
	switches     []*setting
	unread       []*LoadedFile
	// pluginFolders are where plugins may be, and consulted the files that were read to find them.
	pluginFolders []candidate
	consulted     []*LoadedFile
	env           map[string]string
}

// LoadedServer is one entry, with what the host does about it.
type LoadedServer struct {
	Name  string
	State State
	// Reason gives the cause of any state but Active, and what to do. Note is a surprise about an active server.
	Reason, Note string
	// Cause is the spot that Reason speaks of, if there is one.
	Cause Spot
	File  *LoadedFile
	// Entry is the server as it is written, and Merged is the same with what weaker entries add to it.
	Entry, Merged *model.Server
	// Parts are the entries that Merged is made of, the strongest first.
	Parts []*LoadedServer
	// Winner is the first entry of the name.
	Winner *LoadedServer
	// StopsHost is set on an entry whose merge makes the host refuse to start.
	StopsHost bool
	// Clash is the key that cannot stand beside the one at Cause.
	Clash Spot

	// faults are the findings that keep the entry from running.
	faults []diag.Finding
}

// Spot is a value in a file.
type Spot struct {
	File *LoadedFile
	Node *syntax.Node
}

// Load runs the pipeline. With no folder, only the user's files count.
func (l Loader) Load(h *host.Host, folder string) *Setup {
	s := l.Find(h, folder)
	s.Resolve()
	return s
}

// Resolve finishes what [Loader.Find] began, the first time that it is called.
func (s *Setup) Resolve() {
	if s.byNode != nil {
		return
	}
	for _, f := range s.Files {
		s.judge(f)
	}
	s.applyTrust()
	s.addPlugins()
	s.readSwitches()
	entries := s.entries()
	s.byNode = make(map[*syntax.Node]*LoadedServer, len(entries))
	for _, entry := range entries {
		s.byNode[entry.Entry.Node] = entry
	}
	for _, entries := range s.byName(entries) {
		s.Servers = append(s.Servers, s.choose(entries)...)
	}
	s.shadowRepeats()
	if i := slices.IndexFunc(s.Files, s.stopsHost); i >= 0 {
		s.Fatal = s.Files[i].Fault
	}
	if s.Fatal == "" || s.loader.ForCheck {
		return
	}
	for _, server := range s.Servers {
		server.Note = ""
		if server.State != Invalid {
			server.set(Invalid, Spot{}, "%s does not start, because of %s", s.Host.Name, s.Fatal)
		}
	}
}

// ServerAt returns the entry that is written at a node, or nil when the host does not read that.
func (s *Setup) ServerAt(n *syntax.Node) *LoadedServer { return s.byNode[n] }

// stopsHost holds for an untrusted file too, where the host reads it before it asks.
func (s *Setup) stopsHost(f *LoadedFile) bool {
	isRead := !f.Untrusted || s.Layers.Trust.ForAll
	return f.Fault != "" && f.Source.Fatal && !f.Unreadable && isRead
}

// byName groups the entries, and keeps the order within each name.
func (s *Setup) byName(entries []*LoadedServer) [][]*LoadedServer {
	groups := split(entries, func(entry *LoadedServer) string {
		if entry.File.Source == project.NamedSource { // each file is another program's
			return entry.Name + "\x00" + entry.File.Location
		}
		if s.Layers.Fold == nil {
			return entry.Name
		}
		return s.Layers.Fold(entry.Name)
	})
	slices.SortStableFunc(groups, func(a, b []*LoadedServer) int { return cmp.Compare(a[0].Name, b[0].Name) })
	return groups
}
