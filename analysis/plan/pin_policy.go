package plan

import (
	"cmp"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// setups returns what each host loads, where the changed lines may count.
func (run *pinner) setups(files *project.Project) (setups []*layer.Setup) {
	if len(run.lines) == 0 {
		return nil
	}
	folder := run.scope.root
	if run.scope.User && files.WorkingFolder != "" {
		folder = files.WorkingFolder
	}
	loader := layer.Loader{Files: files, User: files, ForCheck: true}
	for _, h := range host.All {
		version, _ := loader.Version(h, folder)
		setups = append(setups, loader.Load(version, folder))
	}
	return setups
}

// lineOf returns the changed line that a host runs for a server, or nil.
func (run *pinner) lineOf(server *layer.LoadedServer) *launchLine {
	for _, line := range run.lines[server.Name] {
		isEntry := func(part *layer.LoadedServer) bool {
			return run.Files.RealPath(part.File.Path) == run.Files.RealPath(line.file.Path)
		}
		isPart := isEntry(server) || slices.ContainsFunc(server.Parts, isEntry)
		if isPart && slices.Equal(textsOf(wordNodes(server.Merged)), textsOf(wordNodes(line.server))) {
			return line
		}
	}
	return nil
}

func textsOf(nodes []*syntax.Node) (texts []string) {
	for _, n := range nodes {
		texts = append(texts, n.Text)
	}
	return texts
}

// A listItem is a launch line in an allow or deny list, with the changed lines that it matches.
type listItem struct {
	layer.Spot
	lines []*launchLine
	// stays is set on a denial, and on an item that another server still needs.
	stays bool
}

// followLists returns the edits to the scope's own allow and deny lists, by file.
func (run *pinner) followLists() map[string][]syntax.Edit {
	patches := map[string]*patch{}
	for _, item := range run.listItems() {
		if patches[item.File.Path] == nil {
			patches[item.File.Path] = newPatch(item.File.Tree)
		}
		item.follow(patches[item.File.Path])
	}
	edits := map[string][]syntax.Edit{}
	for name, p := range patches {
		if own, err := p.edits(); err == nil && len(own) > 0 { // without them, the server is found to be blocked
			edits[name] = own
		}
	}
	return edits
}

func (run *pinner) listItems() (items []*listItem) {
	for _, setup := range run.setups(run.Files) {
		for _, server := range setup.Servers {
			for _, spot := range setup.CommandItems(server) {
				if spot.File.Source.Managed || spot.File.Personal != run.scope.User || !project.Contains(run.scope.root, spot.File.Path) {
					continue
				}
				i := slices.IndexFunc(items, func(item *listItem) bool { return item.File.Path == spot.File.Path && item.Node.Span == spot.Node.Span })
				if i < 0 {
					i = len(items)
					items = append(items, &listItem{Spot: spot, stays: setup.Denies(spot)})
				}
				items[i].add(run.lineOf(server))
			}
		}
	}
	return items
}

func (item *listItem) add(line *launchLine) {
	if line == nil {
		item.stays = true
		return
	}
	isListed := slices.ContainsFunc(item.Node.Parent.Parent.Children, func(other *syntax.Node) bool {
		return slices.Equal(textsOf(other.Get(item.Node.Key).Items()), line.words())
	})
	isAdded := slices.ContainsFunc(item.lines, func(other *launchLine) bool { return slices.Equal(other.words(), line.words()) })
	if !isListed && !isAdded {
		item.lines = append(item.lines, line)
	}
}

func (item *listItem) follow(p *patch) {
	object := item.Node.Parent
	for i, line := range item.lines {
		if i == 0 && !item.stays {
			line.rewriteIn(p, item.Node.Children)
		} else {
			p.Insert(object.Parent, object.Index()+1, "", syntax.Members{{Key: item.Node.Key, Value: line.words()}})
		}
	}
}

// blockFlipped notes each server that the plan would have a list block, or no longer block. It reports whether there is one.
func (run *pinner) blockFlipped(plan Plan) (found bool) {
	after := run.setups(run.after(plan.Changes()).Files)
	for i, setup := range run.setups(run.Files) {
		// Only words change, so the entries stay in their order.
		for j, server := range setup.Servers[:min(len(setup.Servers), len(after[i].Servers))] {
			line := run.lineOf(server)
			if line == nil {
				continue
			}
			was, will := setup.Verdict(server, nil), after[i].Verdict(after[i].Servers[j], nil)
			reason := ""
			if was.Reason == "" && will.Reason != "" {
				reason = setup.Host.Name + " would block the new line, with " + line.changes() + ": " + will.Reason
			} else if was.Reason != "" && will.Reason == "" {
				reason = setup.Host.Name + " blocks it at " + was.Cause.String() + ", and would not block the new line"
			}
			found = found || reason != ""
			run.blocked[line.name] = cmp.Or(run.blocked[line.name], reason)
		}
	}
	return found
}
