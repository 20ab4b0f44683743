// Package mention finds the names of servers outside their entries: in approvals, permissions,
// hooks, tool patterns and our own settings. The hosts' declarations say where to look.
package mention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Mention is one place that names a server.
type Mention struct {
	// Host is the id of the host whose file is at Path.
	Host, Path string
	// Span holds just the name, as it is spelt there.
	Span   syntax.Span
	Server string
	// Wide is set on a pattern that matches other servers too, as "db*" does "dbhub".
	Wide bool
	// Approves is set where the server, or one of its tools, is let run without asking.
	Approves bool

	// Node holds the name in its text or, with InKey, in its key. It is nil in a Markdown file.
	Node  *syntax.Node
	InKey bool
	// Slip is set when no server has the name as written, and Server is one slip from it.
	Slip bool
	// Wildcard is set on a pattern in a setting that takes only names. Server is then empty.
	Wildcard bool
	// Meant is the whole text as it should be, when it is a slip or is spelt so that it never matches.
	Meant string

	form host.NameForm
}

// Text returns the string or key of Node that holds the name.
func (m Mention) Text() string {
	if m.InKey {
		return m.Node.Key
	}
	return m.Node.Text
}

// Rename returns the edit that makes the place name another server.
// It fails where that would change what else the place matches, repeat a key, or could break a Markdown file's front matter.
func (m Mention) Rename(server string) (syntax.Edit, bool) {
	text := m.spell(server)
	if m.Node == nil {
		return syntax.Edit{Span: m.Span, Text: text}, !m.Wide && text != "" && host.Replace(text, "_-./", '_') == text
	}
	quoted := syntax.Quote(text)
	repeats := m.InKey && server != m.Server && m.Node.Parent.Get(strings.Replace(m.Node.Key, m.spell(m.Server), text, 1)) != nil
	return syntax.Edit{Span: m.Span, Text: quoted[1 : len(quoted)-1]}, !m.Wide && !repeats
}

func (m Mention) spell(server string) string {
	if m.form.Either {
		return server
	}
	return m.form.Spell(server)
}

// All returns every mention of a server in a project's files or, with user, in the user's, by file and in the order of the text.
// It leaves out slips, wildcards and the files that cannot be read.
func All(files *project.Project, root string, user bool) []Mention {
	// "db_admin_*" is not about "db" if any file has a server "db_admin".
	servers := namesIn(files, append(files.Configs(root, user), files.UserFiles()...))
	var all []Mention
	for _, h := range host.Owners {
		for _, name := range files.Existing(h, root, user) {
			if d, err := files.Load(name, nil); err == nil && d.Host != nil && d.Host.ID == h.ID {
				all = append(all, newReader(d.Host, servers, nil).document(d)...)
			}
		}
	}
	for _, h := range host.All {
		for _, place := range h.NamePlaces() {
			if place.In != "" {
				all = append(all, newReader(h, servers, nil).markdownFiles(files, root, place)...)
			}
		}
	}
	all = slices.DeleteFunc(all, func(m Mention) bool { return m.Wildcard })
	slices.SortFunc(all, func(a, b Mention) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Span.Start-b.Span.Start) })
	return slices.CompactFunc(all, func(a, b Mention) bool { return a.Path == b.Path && a.Span == b.Span })
}

// In returns the mentions in one file, with the slips and wildcards.
// Seen gives the servers that the host takes from further files, and is called only when there is a setting to read.
func In(files *project.Project, d *project.Document, seen func() []string) []Mention {
	if !slices.ContainsFunc(placesOf(d), func(place host.NamePlace) bool { return len(nodesAt(d.Tree.Root, place)) > 0 }) {
		return nil
	}
	own := append(Servers(files, d, nil), seen()...)
	all := slices.Concat(own, namesIn(files, files.Configs(d.Root, false)))
	return newReader(d.Host, all, own).document(d)
}

// Servers returns the names of the servers that a file can mean: its host's, or any host's for our settings.
// The user's own are read through a view, which may be nil.
func Servers(files *project.Project, d *project.Document, user *project.Project) []string {
	if d.Host == host.Settings {
		return namesIn(files, append(files.Configs(d.Root, false), d.Settings.Sync().From))
	}
	h := host.ByID(d.Host.ID)
	paths := files.Existing(h, d.Root, false)
	for _, file := range host.FilesOf(h) {
		if file.HiddenBy != "" {
			paths = append(paths, path.Join(d.Root, file.HiddenBy))
		}
	}
	servers := namesIn(files, slices.DeleteFunc(paths, func(name string) bool { return name == d.Path }))
	for _, s := range d.Servers {
		servers = append(servers, s.Name)
	}
	if user != nil {
		servers = append(servers, namesIn(user, user.Existing(h, "", true))...)
	}
	return servers
}

func namesIn(files *project.Project, paths []string) []string {
	var names []string
	for _, name := range paths {
		if d, err := files.Load(name, nil); err == nil {
			for _, s := range d.Servers {
				names = append(names, s.Name)
			}
		}
	}
	return names
}

func placesOf(d *project.Document) (places []host.NamePlace) {
	if d.Host == nil || d.Stray != nil {
		return nil
	}
	for _, place := range d.Host.NamePlaces() {
		if place.In == "" && place.InSettings == d.Host.IsSettingsFile() {
			places = append(places, place)
		}
	}
	return places
}

func nodesAt(root *syntax.Node, place host.NamePlace) []*syntax.Node {
	nodes := []*syntax.Node{root}
	for _, step := range place.Steps() {
		var next []*syntax.Node
		for _, n := range nodes {
			if step == "*" {
				next = slices.AppendSeq(append(next, n.Items()...), n.Members())
			} else if member := n.Get(step); member != nil {
				next = append(next, member)
			}
		}
		nodes = next
	}
	return slices.DeleteFunc(nodes, func(n *syntax.Node) bool { return !hasAction(n.Parent, place) })
}

func hasAction(object *syntax.Node, place host.NamePlace) bool {
	return place.Action == "" || object.Get("action").Str() == place.Action
}

// FormAt returns how a server's name is written in a value of parent, with that key if it is a member.
func FormAt(d *project.Document, parent *syntax.Node, key string) (host.NameForm, bool) {
	for _, place := range placesOf(d) {
		above, last := "", place.Path
		if i := strings.LastIndex(last, "."); i >= 0 {
			above, last = last[:i], last[i+1:]
		}
		isAnyItem := last == "*" && parent.Is(syntax.Array)
		fits := last == key || isAnyItem
		parents := host.NamePlace{Path: above, OneKey: place.OneKey}
		if fits && !place.Keys && hasAction(parent, place) && slices.Contains(nodesAt(d.Tree.Root, parents), parent) {
			return place.Form, true
		}
	}
	return host.NameForm{}, false
}

func (r *reader) document(d *project.Document) []Mention {
	var all []Mention
	for _, place := range placesOf(d) {
		for _, n := range nodesAt(d.Tree.Root, place) {
			text, inner := n.Str(), d.Tree.Inner
			if place.Keys {
				text, inner = n.Key, d.Tree.InnerKey
			}
			for _, m := range r.read(text, place.Form) {
				m.Host, m.Path = d.Host.ID, d.Path
				m.Node, m.InKey = n, place.Keys
				m.Approves = place.Approves
				m.Span = inner(n, m.Span.Start, m.Span.End)
				all = append(all, m)
			}
		}
	}
	return all
}

// ServerName is a place where the name of a server is written: its entry, which is a Definition, or a mention.
type ServerName struct {
	Name, Path string
	Span       syntax.Span
	Definition bool
}

// ServerNames returns every such place in the project of a config, which may be nil. It leaves out a name that holds a secret.
func ServerNames(files *project.Project, d *project.Document) []ServerName {
	if d == nil {
		return nil
	}
	var names []ServerName
	for _, config := range append([]*project.Document{d}, files.Siblings(d)...) {
		for _, s := range config.Servers {
			names = append(names, ServerName{Name: s.Name, Path: config.Path, Span: s.NameSpan, Definition: true})
		}
	}
	for _, m := range All(files, d.Root, files.AtHome(d)) {
		if !m.Slip {
			names = append(names, ServerName{Name: m.Server, Path: m.Path, Span: m.Span})
		}
	}
	return slices.DeleteFunc(names, func(n ServerName) bool { return secret.Redact(n.Name) != n.Name })
}
