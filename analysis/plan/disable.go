package plan

import (
	"fmt"
	"maps"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
)

// Disable plans to switch a server off by each host's own means. Under a sync, a target that has none loses the entry.
func (p Planner) Disable(name string, options Scope) (Plan, error) {
	return p.flip(name, options, false)
}

// Enable plans to undo [Planner.Disable].
func (p Planner) Enable(name string, options Scope) (Plan, error) { return p.flip(name, options, true) }

func (p Planner) flip(name string, options Scope, on bool) (Plan, error) {
	found, plan, err := p.findServer(name, options)
	if err != nil {
		return plan, err
	}
	root := found.scope.root
	if sync, ok := p.syncIn(root); ok && slices.Contains(sync.names(), name) {
		plan.Code = ""
		plan.Refusal = "" // the targets that were chosen may have lost the entry
	}
	if plan.IsRefused() {
		return plan, nil
	}
	byEntry := map[string]bool{} // for each path that the record is to know of
	for _, h := range found.holders {
		hasMeans := h.planSwitch(on)
		// A switch for one host is that file's own. One for all must reach a teammate's too, even if the source has no switch.
		if on || !hasMeans || len(found.scope.To) == 0 {
			byEntry[h.Path] = byEntry[h.Path] || on || !hasMeans
		}
		if len(h.steps) > 0 || h.refusal != "" {
			plan.Targets = append(plan.Targets, h.finishSwitch())
		}
	}
	if !plan.IsRefused() {
		err = p.switchByEntry(&plan, root, byEntry, on)
	}
	plan = p.judge(plan)
	if !plan.IsRefused() {
		after := p.after(plan.Changes())
		after.noteUnswitched(&plan, found.scope, on)
		after.noteOverruled(&plan, found.scope)
	}
	if len(plan.Targets)+len(plan.Notes) == 0 {
		plan.Notes = []string{"No config had to change."}
	}
	return plan, err
}

// IsDisabled reports whether there is anything for [Planner.Enable] to do about one of a file's entries.
func (p Planner) IsDisabled(d *project.Document, s *model.Server) bool {
	past, _ := p.Record(d.Settings) // a fault has its own finding
	for _, part := range past[s.Name] {
		if part.Kind == record.OffIn {
			return true
		}
	}
	return p.isOff(d, s)
}

// isOff reports whether an entry is switched off, in its own file or in another of the project's.
func (p Planner) isOff(d *project.Document, s *model.Server) bool {
	if s.Disabled() {
		return true
	}
	loaded := layer.Loader{Files: p.Files, Open: d, ForCheck: true}.Load(d.Host, d.Root).ServerAt(s.Node)
	return loaded != nil && loaded.State == layer.Off
}

// planSwitch adds the steps that switch the server with a key or a list. It reports whether the config has the entry, and such a means.
func (h holder) planSwitch(on bool) (hasMeans bool) {
	for _, s := range h.stepsForServer() {
		key, hasKey := switchKey(s.have, h.dialect)
		list := h.offList(s.name)
		if h.inSection != nil {
			list = sectionList(h.inSection, s.file)
		}
		h.refusal = list.fault
		hasMeans = hasKey || list.file != nil
		switch {
		case on:
			s.operations = switchOn(s, key)
			h.unlist(s, list)
		case s.have.Disabled() || len(list.items()) > 0:
		case hasKey:
			s.operations = []operation{func(p *patch) { p.put(s.have.Node, key.Keys, codec.Switch(key.Key, false)) }}
		case hasMeans:
			h.editList(list, func(p *patch) { p.push(list.file.before.Tree.Root, list.keys, s.name) })
		}
		if len(s.operations) > 0 {
			h.addStep(s)
		}
	}
	return hasMeans
}

// switchKey returns the key that an entry has its switch under, or else the one for a new switch.
func switchKey(s *model.Server, h *host.Host) (key codec.Binding, ok bool) {
	for _, b := range codec.Bindings(h, s.Variant) {
		if b.Role == model.Enabled && s.Node.Get(b.Keys...) != nil {
			return b, true
		}
		if b.Role == model.Enabled && !b.ReadOnly && !ok {
			key = b
			ok = true
		}
	}
	return key, ok
}

// switchOn takes the switch out of an entry, or turns it where the entry needs it or the file's others have theirs.
func switchOn(s *step, key codec.Binding) []operation {
	d := s.file.before
	spec := codec.Meaning(s.have, d.Host)
	setting := spec.Setting(model.Enabled)
	if setting == nil || setting.On || setting.Node == s.have.Node {
		return nil
	}
	saysOn := func(other *model.Server) bool { return other.Field(model.Enabled) != nil && !other.Disabled() }
	isNeeded := key.On != "" || d.Host.Layout.Shape == host.Single || s.have.Transport == model.NoTransport
	isUsual := isNeeded || slices.ContainsFunc(d.Servers, saysOn)
	if isUsual && setting.Node == s.have.Node.Get(key.Keys...) {
		return []operation{func(p *patch) { p.Set(setting.Node, codec.Switch(key.Key, true)) }}
	}
	return []operation{func(p *patch) { p.remove(setting.Node) }}
}

// finishSwitch names the host's settings as the target, when only those change.
func (h holder) finishSwitch() Target {
	target := h.finish()
	if target.Refusal != "" {
		return target
	}
	target.Removed = nil
	target.Updated = []string{h.server}
	if len(target.Changes) == 1 && !h.holds(target.Changes[0].Path) {
		target.Destination = h.otherFile(target.Changes[0].Path, h.root, h.user)
		target.IsNew = target.Changes[0].Create
	}
	return target
}

// switchByEntry has the record remember that the server is off in the sync's targets at some paths, or forget that.
// Where byEntry is true, the target loses its entry, or gets it back.
func (p Planner) switchByEntry(plan *Plan, root string, byEntry map[string]bool, on bool) error {
	name := plan.Servers[0]
	sync, ok := p.after(plan.Changes()).syncIn(root)
	if !ok || !slices.Contains(sync.names(), name) || sync.refusal(plan.Servers) != "" {
		return nil
	}
	targets := slices.DeleteFunc(sync.targets, func(r request) bool {
		_, isChosen := byEntry[r.Path]
		return !isChosen || !r.selects(name)
	})
	plan.editRecord = func(past record.Record) {
		for _, r := range targets {
			if on {
				past[name].Delete(offIn(r))
			} else {
				past.Add(name, offIn(r))
			}
		}
	}
	stored, fault := p.Record(sync.Settings)
	if fault != nil {
		return nil //nolint:nilerr // keepRecord tells of it
	}
	past := stored.Clone()
	sync.noteIn(past)
	plan.editRecord(past)
	for _, r := range targets {
		if !byEntry[r.Path] {
			continue
		}
		r.prune = false
		m, err := p.follower(sync, r, past, name)
		if err != nil {
			return err
		}
		m.followEntry(plan, on)
	}
	return nil
}

// followEntry adds a target to the plan if it is to lose the server's entry, or to get it back. A missing file stays missing.
func (m *merger) followEntry(plan *Plan, on bool) {
	s := m.stepFor(plan.Servers[0])
	switch {
	case s == nil || len(m.Files.Glob(m.Path)) == 0:
	case on && s.have == nil:
		plan.Targets = append(plan.Targets, m.finish())
	case !on && m.stillStarts(s):
		const note = `%s keeps its entry for %s, which has additions of its own. "check" fails until you remove it, or list it under "sync.except".`
		plan.Notes = append(plan.Notes, fmt.Sprintf(note, m.label(), s.name))
	case !on && s.have != nil:
		target := m.finish()
		target.Losses = nil // they only say that the server is left out
		plan.Targets = append(plan.Targets, target)
	}
}

// noteUnswitched names each host in which the server is still on, or still off, with where to switch it.
func (p Planner) noteUnswitched(plan *Plan, s scope, on bool) {
	name := plan.Servers[0]
	loader := layer.Loader{Files: p.Files, User: p.Files, ForCheck: true} // a folder that is not trusted yet will be
	folder := s.root
	if s.User {
		folder = ""
	}
	readers := map[string][]string{} // of each file that is another host's
	for _, h := range host.All {
		version, _ := loader.Version(h, folder)
		servers := loader.Load(version, folder).Servers
		i := slices.IndexFunc(servers, func(server *layer.LoadedServer) bool { return server.Name == name })
		if i < 0 {
			continue
		}
		server := servers[i]
		starts := server.State == layer.Active || server.State == layer.Pending
		switch {
		case on && server.State == layer.Off:
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s still has %s off: %s.", h.Name, name, server.Reason))
		case !on && starts && !server.File.Own:
			readers[server.File.Name] = append(readers[server.File.Name], h.Name)
		case !on && starts:
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s still starts %s, from %s; %s.", h.Name, name, server.File.Name, p.whereToSwitch(h, server, s)))
		default:
			continue
		}
		plan.Unswitched = append(plan.Unswitched, h.Name)
	}
	for _, file := range slices.Sorted(maps.Keys(readers)) {
		const note = "%s is also read by %s, where %s still starts; whoever uses one of these has to switch it off in that tool."
		plan.Notes = append(plan.Notes, fmt.Sprintf(note, file, diag.List(readers[file], "and"), name))
	}
}

// noteOverruled names the targets that generating will switch, once a command for some hosts has set them apart from the source.
func (p Planner) noteOverruled(plan *Plan, s scope) {
	sync, ok := p.syncIn(s.root)
	if !ok || len(s.To) == 0 || len(plan.Changes()) == 0 {
		return
	}
	name := plan.Servers[0]
	past, _ := p.Record(sync.Settings) // keepRecord tells of a fault
	var labels []string
	for _, r := range sync.targets {
		m, err := p.follower(sync, r, past, name)
		own := m.stepFor(name)
		if err != nil || own == nil || len(own.operations) == 0 {
			continue
		}
		if own.removes() || own.differing.Has(model.Enabled) {
			labels = append(labels, m.label())
		}
	}
	if labels != nil {
		const note = `The next "generate" switches %s in %s as it is in the source, unless you list it under "sync.except".`
		plan.Notes = append(plan.Notes, fmt.Sprintf(note, name, diag.List(labels, "and")))
	}
}

// whereToSwitch gives the command for a file that was not chosen, if it has a means.
func (p Planner) whereToSwitch(h *host.Host, server *layer.LoadedServer, s scope) string {
	for _, r := range p.existing(s.root, server.File.Personal) {
		m := holder{merger: p.newMerger(r, &source{}, s.root), server: server.Name}
		if !r.holds(server.File.Location) || m.open() != nil || !m.planSwitch(false) {
			continue
		}
		if p.Files.InEditor {
			return `choose "Disable server" in that file`
		}
		if r.user {
			return fmt.Sprintf(`run "mcpconf disable %s --to %s --user"`, server.Name, h.ID)
		}
		return fmt.Sprintf(`run "mcpconf disable %s --to %s"`, server.Name, h.ID)
	}
	return "that file has no switch, so switch it off in " + h.Name + " itself, or remove the entry"
}
