package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Rename plans a new name for a server, in its entries and wherever else the project's files name it.
// The error is for wrong options and unreadable files.
func (p Planner) Rename(name, newName string, options Scope) (Plan, error) {
	if newName == "" {
		return Plan{}, errors.New("the new name is empty")
	}
	found, plan, err := p.findServer(name, options)
	if err != nil || plan.IsRefused() {
		return plan, err
	}
	plan = plan.refused(ServerRefused, found.leaveAdjustments())
	if plan.Refusal != "" {
		return plan, nil
	}
	for _, h := range found.holders {
		plan = plan.refused(ServerRefused, h.planRenaming(newName))
		if plan.Refusal != "" {
			return plan, nil
		}
	}
	edits := map[string][]syntax.Edit{} // by file
	for _, m := range found.mentions() {
		if edit, ok := m.Rename(newName); ok {
			edits[m.Path] = append(edits[m.Path], edit)
		} else {
			plan.Mentions = append(plan.Mentions, p.mentionAt(m.Path, m.Span))
		}
	}
	for _, h := range found.holders {
		h.takeEdits(edits)
		if len(h.steps) == 0 {
			continue
		}
		target := h.finish()
		h.moveFile(&target, name, newName)
		plan.Targets = append(plan.Targets, target)
		if !found.scope.User {
			plan.Mentions = append(plan.Mentions, p.usersMentions(h.host, h.server, plan.Root)...)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		plan.Targets = append(plan.Targets, p.spliced(file, edits[file], found.scope))
	}
	if err := p.refuseBrokenSettings(&plan, found.scope); err != nil {
		return Plan{}, err
	}
	plan.Mentions = distinct(plan.Mentions)
	plan.LeftOut = found.leftOut
	plan = p.renameInSync(plan, found.scope.root, name, newName)
	if len(options.To) > 0 {
		plan = p.makeLast(plan, found.scope, name, newName)
	}
	return p.judge(plan), nil
}

// planRenaming adds a step for each entry of the server, or says why the new name is refused.
func (h holder) planRenaming(newName string) (refusal string) {
	if slices.Contains(h.except, newName) && h.entry().Node == nil {
		return "" // the host keeps its own server of that name, and goes without this one
	}
	isTakenInSection := h.inSection != nil && h.inSection.Entry.Node.Parent.Get(newName) != nil
	if h.fileOf[newName] != nil || isTakenInSection {
		return fmt.Sprintf("%s already has a server named %s", h.label(), diag.Quote(newName))
	}
	if h.fileOf[h.server] != nil || h.inSection != nil {
		refusal = h.unfitName(newName, h.server)
	}
	for _, s := range h.stepsForServer() {
		rename := func(p *patch) { p.Rename(s.have.Node, newName) }
		if key := h.dialect.Layout.NameKey; key != "" {
			rename = func(p *patch) { p.put(s.have.Node, []string{key}, newName) }
		}
		s.newName = newName
		s.operations = []operation{rename}
		if h.inSection != nil {
			s.operations = append(s.operations, renameInSection(h.inSection, newName))
		}
		h.addStep(s)
	}
	return refusal
}

// takeEdits makes steps of the edits to the target's own files, and deletes those from the map.
func (m *merger) takeEdits(edits map[string][]syntax.Edit) {
	for _, f := range m.files {
		if own := edits[f.before.Path]; len(own) > 0 {
			m.addStep(editStep(f, func(p *patch) { p.splice(own) }))
			delete(edits, f.before.Path)
		}
	}
}

// moveFile gives a definition that is named after its server the new name, where that is free.
func (m *merger) moveFile(target *Target, name, newName string) {
	if !m.isFolder() || len(target.Changes) != 1 {
		return
	}
	old := target.Changes[0]
	to := m.fileNamed(newName)
	if old.Path != m.fileNamed(name) || m.fileFor(newName).before.Path != to {
		return
	}
	text := old.After
	if m.fileOf[name].before.Tree.Root.Get(m.dialect.Layout.NameKey) == nil {
		text = old.Before // the file's name is all the name that it has
	}
	moved := creation(to, text)
	moved.Private = secret.Within(m.fileOf[name].before.Tree.Root)
	target.Changes = []Change{moved, {Path: old.Path, Delete: true, Before: old.Before}}
}

// spliced plans the edits to a file that only mentions the server.
func (p Planner) spliced(name string, edits []syntax.Edit, s scope) Target {
	text, _ := p.Files.Read(name) // it has been read
	slices.SortFunc(edits, func(a, b syntax.Edit) int { return a.Span.Start - b.Span.Start })
	change := Change{Path: name}.edited(text, edits)
	return Target{Destination: p.otherFile(name, s.root, s.User), Changes: []Change{change}}
}

// otherFile is the destination for a file that is no place for servers.
func (p Planner) otherFile(name, root string, user bool) Destination {
	to := Destination{Path: name, Label: project.Relative(root, name), User: user}
	if owner := p.Files.Owner(name); owner != nil {
		to.Host, to.Name = owner.ID, owner.Name
	}
	return to
}

// refuseBrokenSettings stops a renaming that could miss a permission, since a file of them cannot be read.
func (p Planner) refuseBrokenSettings(plan *Plan, s scope) error {
	for _, h := range host.Owners {
		isSettings := h.IsSettingsFile() || h == host.Settings
		if !isSettings || !isChosen(s.To, h.ID) {
			continue
		}
		for _, name := range p.Files.Existing(h, s.root, s.User) {
			d, err := p.Files.Load(name, nil)
			if err != nil {
				return err
			}
			if fault := syntaxFault(d.Tree); fault != "" {
				plan.Targets = []Target{Refused(p.otherFile(name, s.root, s.User), InvalidTarget, fault+"; repair the file, as it may name the server")}
			}
		}
	}
	return nil
}
