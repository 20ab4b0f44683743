package layer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Listing is what the hosts load in one folder. It repeats no secret.
type Listing struct {
	Hosts       []ListedHost
	Differences []Difference
}

// ListedHost is what one host loads.
type ListedHost struct {
	// Host is its id, and Name is for a person.
	Host, Name string
	// Fatal says why the host refuses to start. Every server is then invalid.
	Fatal string
	// Servers are sorted by name. The first of a name is what the host does with it, and the others are shadowed or invalid.
	Servers []ListedServer
	// Elsewhere are the servers that it has for other folders only.
	Elsewhere []ListedServer
	// Files are those that it reads, the strongest first, and then the user's that it does not find.
	Files []ListedFile
	// Notes say what another version of the host does otherwise, and Unseen what is in no file that can be read.
	Notes  []string
	Unseen string
}

// ListedFile is one file that a host looks for.
type ListedFile struct {
	// Name is relative to the working folder, or starts with "~/" or "/".
	Name string
	// State is "read", "missing", "untrusted", "invalid" or "unreadable". Reason explains the last two.
	State, Reason string
}

// ListedServer is one entry, and what its host does with it.
type ListedServer struct {
	Name string
	// Group is the same for the copies of one server in all hosts. It is the name of the first.
	Group string
	State State
	// Reason gives the cause of any state but "active", and what to do. Note is anything else that would surprise.
	Reason, Note string
	// Problem says why an active server cannot start on this machine.
	Problem string
	// Target is the command line or the URL, with variables as written and secrets masked. Quoted shows where each word ends.
	Target, Quoted string
	// Command has the same words one by one. It is empty for a remote server.
	Command []string
	// Path is the file, and From is its name for a person. Span covers the entry, and NameSpan its name.
	Path, From     string
	Span, NameSpan syntax.Span
	// CausePath is the file that Reason speaks of, or "".
	CausePath string
}

// Difference is one way in which the copies of a server differ.
type Difference struct {
	// Server is the Group of the copies, and Hosts are the ids of those that have one.
	Server  string
	Hosts   []string
	Message string
}

// List says what each host loads when it starts in a folder: the chosen one or, when that is nil, all that have a file
// there or among the user's.
func (l Loader) List(folder string, chosen *host.Host) Listing {
	hosts := host.All
	if chosen != nil {
		hosts = []*host.Host{chosen}
	}
	listed := make([]ListedHost, len(hosts))
	copies := make([][]Copy, len(hosts))
	var running sync.WaitGroup
	for i, h := range hosts {
		running.Go(func() { listed[i], copies[i] = listHost(l, h, folder, chosen != nil) })
	}
	running.Wait()
	differences := compareCopies(listed, copies)
	return Listing{slices.DeleteFunc(listed, func(h ListedHost) bool { return h.Host == "" }), differences}
}

// LoadIfUsed is Load for the version of a host that a folder uses. Unless always is set, it returns nil when no file is meant for the host.
func (l Loader) LoadIfUsed(h *host.Host, folder string, always bool) *Setup {
	version, isKnown := l.Version(h, folder)
	setup := l.Find(version, folder)
	isOldestInUse := !isKnown && !setup.InUse() && l.Find(h.Versions[0], folder).InUse()
	if !always && !setup.InUse() && !isOldestInUse && len(setup.Unread()) == 0 {
		return nil
	}
	setup.Resolve()
	return setup
}

// listHost also returns what the host makes of each name. Both results are empty for a host that is not in use.
func listHost(loader Loader, h *host.Host, folder string, always bool) (ListedHost, []Copy) {
	setup := loader.LoadIfUsed(h, folder, always)
	if setup == nil {
		return ListedHost{}, nil
	}
	listed := ListedHost{Host: h.ID, Name: setup.Host.Name, Fatal: setup.Fatal, Files: listFiles(setup), Unseen: setup.Layers.Unseen}
	if setup.Host == h.Assumed() {
		listed.Notes = setup.compareWith(loader.Load(h.Versions[0], folder))
	}
	for _, s := range setup.Elsewhere() {
		listed.Elsewhere = append(listed.Elsewhere, listServer(s))
	}
	var copies []Copy
	for _, s := range setup.Servers {
		server := listServer(s)
		if loader.Local && s.State == Active {
			server.Problem = problemOf(s)
		}
		listed.Servers = append(listed.Servers, server)
		if s.Winner == s {
			copies = append(copies, Copy{Host: s.File.Host, Server: s.Merged})
		}
	}
	return listed, copies
}

func listServer(s *LoadedServer) ListedServer {
	listed := ListedServer{
		Name: secret.Redact(s.Name), Group: secret.Redact(s.Winner.Name), State: s.State, Reason: s.Reason, Note: s.Note,
		Target: launch.PlainTarget(s.Merged), Path: s.File.Location, From: s.File.Name,
		Quoted: launch.Target(s.Merged), Command: launch.CommandWords(s.Merged),
		Span: s.File.Tree.Extent(s.Entry.Node), NameSpan: s.Entry.NameSpan,
	}
	if s.Cause.File != nil {
		listed.CausePath = s.Cause.File.Location
	}
	return listed
}

// problemOf says what keeps a server from starting here, although its host loads it. An error is in its note already.
func problemOf(s *LoadedServer) string {
	f := s.File
	type key struct{ *project.Document }
	problems := project.Remember(f.view, key{f.Document}, func() map[*syntax.Node]string {
		problems := map[*syntax.Node]string{}
		for _, finding := range slices.Backward(rule.CheckFile(f.view, f.Document, rule.OnThisMachine)) {
			stops := finding.Severity != diag.Error && rule.BearingOf(f.Document, finding) == rule.Stops
			isAnothers := finding.Stops != nil && !slices.Contains(finding.Stops, finding.Server)
			for n := finding.Node; stops && !isAnothers && n != nil; n = n.Parent {
				problems[n] = finding.Message
			}
		}
		return problems
	})
	return problems[s.Entry.Node]
}

func listFiles(setup *Setup) []ListedFile {
	var files []ListedFile
	for _, f := range setup.Files {
		file := ListedFile{Name: f.Name, State: "read", Reason: f.Fault}
		switch {
		case f.Unreadable:
			file.State = "unreadable"
		case f.Fault != "":
			file.State = "invalid"
		case f.Untrusted:
			file.State = "untrusted"
		}
		if !slices.ContainsFunc(files, func(known ListedFile) bool { return known.Name == f.Name }) {
			files = append(files, file)
		}
	}
	for _, name := range setup.Missing {
		files = append(files, ListedFile{Name: name, State: "missing"})
	}
	return files
}

// compareCopies gives the servers their groups, and returns how the copies differ.
func compareCopies(hosts []ListedHost, copies [][]Copy) []Difference {
	var differences []Difference
	type nameInHost struct {
		side int
		name string
	}
	groupOf := map[nameInHost]string{}
	for _, group := range Match(copies) {
		name := secret.Redact(cmp.Or(group...).Name)
		var ids []string
		for side, c := range group {
			if c != nil {
				ids = append(ids, hosts[side].Host)
				groupOf[nameInHost{side, secret.Redact(c.Name)}] = name
			}
		}
		for _, message := range Differences(group) {
			differences = append(differences, Difference{name, ids, message})
		}
	}
	for side, h := range hosts {
		for i := range h.Servers {
			h.Servers[i].Group = groupOf[nameInHost{side, h.Servers[i].Group}]
		}
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return strings.Compare(a.Server, b.Server) })
	return differences
}

// ConfigsAbove returns the nearest folder above this one, within its repository, that has a host's config, and the configs.
func ConfigsAbove(files *project.Project, folder string) (string, []string) {
	root, inRepository := files.RootOf(folder, ".git")
	for inRepository && folder != root {
		folder = path.Dir(folder)
		if found := files.Configs(folder, false); len(found) > 0 {
			return folder, found
		}
	}
	return "", nil
}

// Version returns the version of a host that a folder uses: the one that the settings name, or that
// a file's spelling shows. It reports false when it is only the newest.
func (l Loader) Version(h *host.Host, folder string) (*host.Host, bool) {
	if version := h.InVersion(l.Files.Settings(cmp.Or(folder, ".")).Version(h.ID)); version != h || len(h.Versions) == 0 {
		return version, true
	}
	for _, version := range slices.Backward(h.Versions) {
		for _, f := range l.Find(version, folder).Files {
			if f.Document != nil && version.Marks(f.Tree.Root) {
				return version, true
			}
		}
	}
	return h.Assumed(), false
}

// compareWith says where another version of the host does something else.
func (s *Setup) compareWith(other *Setup) []string {
	if other.Fatal != "" {
		return []string{other.Host.Name + " would not start: " + other.Fatal}
	}
	own := map[string]*LoadedServer{}
	for _, server := range s.Servers {
		own[server.Name] = server.Winner
	}
	var notes []string
	for _, server := range other.Servers {
		mine := own[server.Name]
		target := launch.Target(server.Merged)
		isSame := mine != nil && mine.State == server.State && launch.Target(mine.Merged) == target
		if isSame || server != server.Winner {
			continue
		}
		note := fmt.Sprintf("in %s, %s is %s: %s", other.Host.Name, diag.Quote(server.Name), server.State,
			cmp.Or(server.Reason, target+", from "+server.File.Name))
		note = secret.Redact(note)
		if mine != nil {
			mine.Note = note
		} else {
			notes = append(notes, note)
		}
	}
	return notes
}
