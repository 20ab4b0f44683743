package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
	"mcpconf/analysis/syntax"
)

// makeLast changes "sync.except" so that the next generating does not undo a command about some servers for some hosts only.
// It also takes out a name that no longer stands for any server, as a later server of that name would skip the host.
func (p Planner) makeLast(plan Plan, s scope, servers ...string) Plan {
	before, ok := p.syncIn(s.root)
	if !ok || plan.IsRefused() || len(plan.Changes()) == 0 {
		return plan
	}
	after := p.after(plan.Changes())
	sync, ok := after.syncIn(s.root)
	if !ok || len(sync.errors) > 0 || s.User != p.Files.ServesUser(sync.Document) {
		return plan
	}
	stored, _ := p.Record(sync.Settings) // keepRecord tells of a fault
	past := stored.Clone()
	before.noteIn(past)
	except := sync.Settings.Sync().Except
	for _, server := range servers {
		needs := map[string]bool{}
		for _, r := range sync.targets {
			needs[r.named.ID] = needs[r.named.ID] || after.needsException(sync, r, past, server, s)
		}
		var added []string
		for _, id := range slices.Sorted(maps.Keys(needs)) {
			if !needs[id] {
				except[id] = slices.DeleteFunc(except[id], func(name string) bool { return name == server })
			} else if !slices.Contains(except[id], server) {
				except[id] = append(except[id], server)
				added = append(added, host.NameOf(id))
			}
		}
		if added != nil {
			const note = `%s is now under "sync.except" for %s, so that "generate" does not undo this.`
			plan.Notes = append(plan.Notes, fmt.Sprintf(note, server, diag.List(added, "and")))
		}
	}
	return p.withExceptions(plan, sync, except)
}

// needsException reports whether a server belongs under a target's "sync.except", once a command has written its scope.
func (p Planner) needsException(sync syncFiles, r request, past record.Record, server string, s scope) bool {
	isListed := slices.Contains(r.except, server)
	r.except = nil
	m, err := p.follower(sync, r, past)
	if err != nil || m.refusal != "" {
		return isListed
	}
	isChosen := slices.ContainsFunc(s.requests, func(other request) bool { return other.Path == r.Path })
	// In an editor, a change to the source alone is like one by hand, which the targets then follow.
	isByHand := s.Alone && !isChosen
	isSourceChosen := slices.ContainsFunc(s.requests, func(other request) bool { return p.isSource(other, sync.Document) })
	isPartial := len(s.To) > 0 && !isByHand && isChosen != isSourceChosen
	own := m.stepFor(server)
	switch {
	case isPartial && own != nil && len(own.operations) > 0:
		return true
	case own == nil && m.fileOf[server] == nil:
		return isPartial && !isChosen && len(p.Files.Glob(r.Path)) == 0 // a teammate has the file that is missing here
	case own != nil && own.isSettled() && isChosen && len(s.To) > 0:
		return false
	}
	return isListed
}

// stepFor returns the step about a server, by its name in the source or else in the target, or nil.
func (m *merger) stepFor(server string) *step {
	for _, s := range m.steps {
		if s.spec != nil && s.spec.Name == server {
			return s
		}
		if s.spec == nil && s.name == server {
			return s
		}
	}
	return nil
}

// withExceptions adds to a plan the edits that leave "sync.except" with those names, each once. Sync is as the plan leaves it.
func (p Planner) withExceptions(plan Plan, sync syncFiles, except map[string][]string) Plan {
	old := sync.Settings.Sync().Except
	change, err := p.editSettings(sync.Document, func(settings *patch, root *syntax.Node, _ string) {
		left := 0
		for _, id := range slices.Sorted(maps.Keys(except)) {
			names, list := withoutRepeats(except[id]), root.Get("sync", "except", id)
			left += len(names)
			switch {
			case slices.Equal(names, old[id]):
			case len(names) == 0:
				settings.remove(list)
			case list.Is(syntax.Array):
				settings.SetStrings(list, names)
			default:
				settings.put(root, []string{"sync", "except", id}, names)
			}
		}
		if left == 0 && len(settings.removed) > 0 {
			settings.remove(root.Get("sync", "except"))
		}
	})
	if err != nil || len(change.Edits) == 0 {
		return plan
	}
	if !project.Contains(plan.Root, change.Path) {
		plan.Root = sync.Settings.Folder // the source lies in a package below
	}
	for _, t := range plan.Targets {
		if t.Path == change.Path && len(t.Changes) == 1 {
			t.Changes[0] = t.Changes[0].then(change)
			return plan
		}
	}
	to := p.otherFile(change.Path, sync.Settings.Folder, p.Files.AreUsers(sync.Settings))
	plan.Targets = append(plan.Targets, Target{Destination: to, Changes: []Change{change}})
	return plan
}

func withoutRepeats(names []string) (distinct []string) {
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// renameInSync keeps a renaming from listing a name twice, and from bringing back an entry that "disable" has taken out.
func (p Planner) renameInSync(plan Plan, root, name, newName string) Plan {
	sync, ok := p.after(plan.Changes()).syncIn(root)
	if !ok || plan.IsRefused() {
		return plan
	}
	if slices.Contains(sync.names(), newName) {
		plan.editRecord = func(past record.Record) {
			for _, r := range sync.targets {
				if past[name].Has(offIn(r)) {
					past.Add(newName, offIn(r))
				}
			}
		}
	}
	except := sync.Settings.Sync().Except
	for id, names := range except {
		if slices.Contains(names, name) && slices.Contains(sync.names(), newName) { // the host keeps its own server, and still goes without this one
			except[id] = append(names, newName)
		}
	}
	return p.withExceptions(plan, sync, except)
}

func isException(m mention.Mention) bool {
	return m.Host == host.Settings.ID && strings.HasPrefix(m.Node.Pointer(), "/sync/except/")
}

// exceptionSlip describes a name under "sync.except" that is a slip from a server's, which would then go to that host.
func (p Planner) exceptionSlip(d *project.Document) string {
	if len(d.Settings.Sync().Except) == 0 || d.Settings.Ignores("misspelled-server", d.Path, "") {
		return ""
	}
	past, _ := p.Record(d.Settings)
	for _, m := range mention.In(p.Files, d, func() []string { return nil }) {
		if !m.Slip || !isException(m) {
			continue
		}
		listsBoth := slices.ContainsFunc(m.Node.Parent.Items(), func(n *syntax.Node) bool { return n.Str() == m.Server })
		hadBoth := past[m.Text()] != nil && past[m.Server] != nil
		if !listsBoth && !hadBoth {
			return atLine(d.Tree, m.Span, fmt.Sprintf("%s names no server; did you mean %s?", diag.Quote(m.Text()), diag.Quote(m.Server)))
		}
	}
	return ""
}
