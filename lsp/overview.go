package lsp

import (
	"maps"
	"path"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/doctor"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// methodOverview asks for the state of the servers, as a tree of rows: projects, their servers, and each one's hosts.
const methodOverview = "mcpconf/overview"

type row struct {
	// Kind is "project", "server", "host", or "problem" for a cause that no server's row has.
	Kind  string       `json:"kind"`
	Name  string       `json:"name"`
	Level doctor.Level `json:"level"`
	// Summary is a few words, and Message the cause with what to do.
	Summary  string             `json:"summary"`
	Message  string             `json:"message"`
	URI      uri.URI            `json:"uri,omitzero"`
	Range    protocol.Range     `json:"range"`
	Actions  []protocol.Command `json:"actions"`
	Children []row              `json:"children"`

	// path and server name the entry of a host's row, and tested is its last result.
	path, server string
	tested       testResult
	isStale      bool
}

var levelWords = map[doctor.Level]string{
	doctor.Fails: "fails", doctor.Warning: "warning", doctor.Pending: "waits for approval", doctor.Off: "off", doctor.OK: "ok",
}

func byLevel(a, b row) int { return a.Level.Rank() - b.Level.Rank() }

func namesAt(level doctor.Level, rows []row) (names []string) {
	for _, r := range rows {
		if r.Level == level {
			names = append(names, r.Name)
		}
	}
	return names
}

// overview is about the project of a file or a folder or, without one, about all in the workspace.
// That grows with the workspace, so it works beside the read loop.
func (s *server) overview(args *arguments) (any, error) {
	w := s.workspace.snapshot()
	folders := slices.Clone(s.closed.folders)
	configs := s.closed.configs
	var rows []row
	s.await(func() {
		roots := slices.Clone(folders)
		for _, name := range configs {
			roots = append(roots, w.root(w.at(name)))
		}
		if d := w.at(pathOf(args.URI)); d != nil {
			roots = []string{w.files().ProjectRoot(w.root(d))}
		}
		shown := map[protocol.Location]bool{}
		for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
			rows = append(rows, w.projectRow(root, projectName(root, folders), shown))
		}
	})
	return rows, nil
}

func projectName(root string, folders []string) string {
	for _, folder := range folders {
		switch {
		case folder == root || !isWithin(folder, root):
		case len(folders) == 1:
			return project.Relative(folder, root)
		default:
			return path.Join(path.Base(folder), project.Relative(folder, root))
		}
	}
	return path.Base(root)
}

// projectRow leaves out a server that is all from files above the project, such as the user's, if an earlier project has shown it.
func (w *workspace) projectRow(root, name string, shown map[protocol.Location]bool) row {
	d := w.at(root)
	top := row{Kind: "project", Name: plain(name), Level: doctor.OK, URI: d.uri}
	listing := w.loader().List(root, nil)
	if len(listing.Hosts) == 0 {
		return top
	}
	report := doctor.Examine(w.loader(), root, doctor.Options{})
	top.Children = w.problemRows(report)
	groups := w.hostRows(d, listing, report.Worst())
	source := w.files().SyncSource(root)
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		isNew := false
		for _, host := range groups[group] {
			at := protocol.Location{URI: host.URI, Range: host.Range}
			isNew = isNew || !shown[at] || isWithin(root, host.path)
			shown[at] = true
		}
		if isNew {
			top.Children = append(top.Children, w.serverRow(group, groups[group], source))
		}
	}
	if source != "" {
		top.Actions = []protocol.Command{offer{"Update from " + project.Relative(root, source), commandSync, arguments{}}.commandOn(d)}
	}
	if len(top.Children) > 0 {
		top.Level = slices.MinFunc(top.Children, byLevel).Level
	}
	if top.Level != doctor.OK {
		top.Summary = levelWords[top.Level] + ": " + listed(namesAt(top.Level, top.Children))
	}
	return top
}

// problemRows has the causes that hit no server which a host has, such as a file that does not parse.
func (w *workspace) problemRows(report *doctor.Report) (rows []row) {
	hasRow := func(hit doctor.Server) bool { return slices.Contains(report.Servers, hit) }
	for _, cause := range report.Causes {
		if cause.Level == doctor.Note || slices.ContainsFunc(cause.Hits, hasRow) {
			continue
		}
		problem := row{Kind: "problem", Name: cause.Hits[0].HostName, Level: cause.Level, Summary: plain(cause.Message), Message: plain(cause.Message)}
		if len(cause.Places) > 0 {
			place := cause.Places[0]
			at := protocol.Position{Line: uint32(max(place.Line-1, 0))}
			problem.Name = plain(place.Name)
			problem.URI = w.uriOf(place.Path)
			problem.Range = protocol.Range{Start: at, End: at}
		}
		rows = append(rows, problem)
	}
	return rows
}

// hostRows has, by server, what each host does with it.
func (w *workspace) hostRows(d *document, listing layer.Listing, worst map[doctor.Server]*doctor.Cause) map[string][]row {
	groups := map[string][]row{}
	locate := w.locator(d)
	for _, h := range listing.Hosts {
		// The entries of a name after the first have lost to that one.
		for _, entry := range slices.CompactFunc(h.Servers, func(a, b layer.ListedServer) bool { return a.Name == b.Name }) {
			at := locate(entry.Path, entry.NameSpan)
			host := row{Kind: "host", Name: h.Name, Level: doctor.OK, URI: at.URI, Range: at.Range, path: entry.Path, server: entry.Name}
			if cause := worst[doctor.Server{Host: h.Host, HostName: h.Name, Name: entry.Name}]; cause != nil {
				host.Level = cause.Level
				host.Message = plain(cause.Message)
				host.isStale = cause.Rule == syncRule
			}
			host.tested, _ = w.testOf(w.files().Config(entry.Path), entry.Name)
			if host.tested.needsWork() && host.tested.level.Rank() < host.Level.Rank() && host.Level != doctor.Off {
				host.Level = host.tested.level
				host.Message = host.tested.message
			}
			host.Summary = host.summary("")
			for _, o := range host.tested.offers(entry.Name) {
				host.Actions = append(host.Actions, o.commandOn(w.at(entry.Path)))
			}
			groups[entry.Group] = append(groups[entry.Group], host)
		}
	}
	return groups
}

// summary has the state, the last result and the reason.
func (r row) summary(where string) string {
	if r.tested.level == doctor.Fails && r.Level == doctor.Fails {
		return r.tested.brief + ": " + r.tested.cause
	}
	text := levelWords[r.Level] + where
	if r.isStale {
		text = "out of step" + where
	}
	if r.tested.brief != "" {
		text += " (" + r.tested.brief + ")"
	}
	if r.Message != "" {
		text += ": " + r.Message
	}
	return text
}

// serverRow has the state of its worst host. It acts on the entry that was tested, or else on the sync's source.
func (w *workspace) serverRow(name string, hosts []row, source string) row {
	worst := slices.MinFunc(hosts, byLevel)
	main := hosts[max(slices.IndexFunc(hosts, func(host row) bool { return host.path == source }), 0)]
	isOff := false
	for _, host := range hosts {
		if host.tested.brief != "" && !main.tested.needsWork() {
			main = host
		}
		isOff = isOff || host.Level == doctor.Off
	}
	for i, host := range hosts {
		if main.tested.level == doctor.Fails && host.Level == doctor.OK && host.tested.brief == "" {
			hosts[i].Level = doctor.Warning
			hosts[i].Summary = "not tested; it failed in " + main.Name
		}
	}
	if !worst.tested.needsWork() {
		worst.tested = main.tested
	}
	server := row{Kind: "server", Name: plain(name), Level: worst.Level, Message: worst.Message, URI: main.URI, Range: main.Range, Children: hosts}
	server.Summary = worst.summary("")
	if where := namesAt(worst.Level, hosts); len(where) < len(hosts) {
		server.Summary = worst.summary(" in " + listed(where))
	}

	offers := main.tested.offers(main.server)
	if file := w.files().Config(main.path); file != nil {
		if i := slices.IndexFunc(file.Servers, func(entry *model.Server) bool { return entry.Name == main.server }); i >= 0 {
			offers = append(offers, w.changeOffers(file, file.Servers[i], isOff)...)
		}
	}
	for _, o := range offers {
		o.args.Everywhere = true
		server.Actions = append(server.Actions, o.commandOn(w.at(main.path)))
	}
	return server
}
