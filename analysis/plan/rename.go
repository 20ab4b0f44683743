package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Mention is a place outside the entries that names a server, such as a permission. Its Line counts from 1.
type Mention struct {
	Path string
	Line int
}

// Remove plans the removal of a server's entries. The error is for wrong options and unreadable files.
func (p Planner) Remove(name string, options Scope) (Plan, error) { return p.rename(name, "", options) }

// Rename plans a new name for a server, in its entries and wherever else the project's files name it.
func (p Planner) Rename(name, newName string, options Scope) (Plan, error) {
	if newName == "" {
		return Plan{}, errors.New("the new name is empty")
	}
	return p.rename(name, newName, options)
}

// rename plans a server's new name or, when that is "", its removal.
func (p Planner) rename(name, newName string, options Scope) (Plan, error) {
	s, err := p.scope(options)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Root: s.root, Servers: []string{name}}
	var mergers []*merger
	held := map[string]bool{} // every name, and whether the first config has it
	for _, r := range s.requests {
		m := &merger{Planner: p, request: r, source: &source{}}
		if refusal, err := m.open(); err != nil || refusal != "" {
			plan.Targets = []Target{m.finish(s.root, refusal)}
			return plan, err
		}
		for server := range m.fileOf {
			held[server] = held[server] || len(mergers) == 0
		}
		mergers = append(mergers, m)
	}
	if _, ok := held[name]; !ok {
		names := slices.Sorted(maps.Keys(held))
		plan.Refusal = unknownName("there is no server", name, names, cmp.Or(advice(names), `"mcpconf list" shows where each server is`))
		return plan, nil
	}

	// Generating may have fitted the name to a target.
	names := map[string]string{}
	for _, m := range mergers {
		own := name
		if fitted := codec.NameServers([]string{name}, m.dialect)[0]; m.fileOf[name] == nil && s.synced != nil && !held[fitted] {
			own = fitted
		}
		if plan.Refusal = m.planRenaming(own, newName, s.root); plan.Refusal != "" {
			return plan, nil
		}
		names[m.host.ID] = own
	}
	for _, r := range p.leftOut(s.root, s.User, s.requests) {
		if from, err := p.read(p.destination(r, s.root).Path, nil); err == nil && slices.Contains(from.names(), name) {
			plan.LeftOut = append(plan.LeftOut, p.destination(r, s.root))
		}
	}

	edits := p.followMentions(&plan, s, names, newName)
	for _, m := range mergers {
		for _, f := range m.files {
			if own := edits[f.before.Path]; len(own) > 0 {
				m.addStep(&step{file: f, outcome: outcome{operations: []operation{func(p *patch) { p.splice(own) }}}})
				delete(edits, f.before.Path)
			}
		}
		if target := m.finish(s.root, ""); len(m.steps) > 0 {
			m.moveFile(&target, name, newName)
			plan.Targets = append(plan.Targets, target)
			if newName != "" && !s.User {
				for _, left := range p.usersMentions(m, names[m.host.ID], s.root) {
					if !slices.Contains(plan.Mentions, left) {
						plan.Mentions = append(plan.Mentions, left)
					}
				}
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		plan.Targets = append(plan.Targets, p.spliced(file, edits[file], s))
	}
	if newName != "" {
		if err := p.refuseBrokenSettings(&plan, s); err != nil {
			return Plan{}, err
		}
	}
	p.guard(&plan)
	return plan, nil
}

// advice lists the servers that there are, if they are few.
func advice(names []string) string {
	if len(names) == 0 || len(names) > 10 {
		return ""
	}
	return "choose from " + diag.List(diag.QuoteAll(names), "and")
}

func unknownName(complaint, name string, names []string, advice string) string {
	nearest := diag.Nearest(name, names)
	if i := slices.IndexFunc(names, func(other string) bool { return diag.OneEditApart(name, other) }); nearest == "" && i >= 0 && len(name) > 1 {
		nearest = names[i]
	}
	if nearest != "" {
		advice = "did you mean " + diag.Quote(nearest) + "?"
	}
	return secret.Redact(fmt.Sprintf("%s %s; %s", complaint, diag.Quote(name), advice))
}

// planRenaming adds a step for each entry of that name, or says why the new name is refused.
func (m *merger) planRenaming(name, newName, root string) (refusal string) {
	if newName != "" && m.fileOf[newName] != nil {
		return fmt.Sprintf("%s already has a server named %s", m.destination(m.request, root).Label, diag.Quote(newName))
	}
	if newName != "" && m.fileOf[name] != nil {
		refusal = m.unfitName(newName, name, root)
	}
	for _, f := range m.files {
		f.before.index(nil)
		for _, server := range f.before.Servers {
			if server.Name != name || !server.Node.Within(f.before.Container) || f.isNew {
				continue
			}
			s := &step{name: name, newName: newName, file: f, have: server}
			switch key := m.dialect.Layout.NameKey; {
			case newName == "" && server.Node.Parent == nil && !m.isFolder():
				return path.Base(f.before.Path) + " holds nothing but this server; delete the file"
			case newName == "":
				s.operations = append(removal(server), removeInputs(f.before.Document, server))
			case key == "":
				s.operations = []operation{func(p *patch) { p.Rename(server.Node, newName) }}
			default:
				s.operations = []operation{func(p *patch) { p.put(server.Node, []string{key}, newName) }}
			}
			m.addStep(s)
		}
	}
	return refusal
}

// removeInputs takes out the definitions of the inputs that only one server uses.
func removeInputs(d *project.Document, s *model.Server) operation {
	unused := slices.DeleteFunc(d.DeclaredInputs(), func(input *syntax.Node) bool {
		use := "${input:" + input.Get("id").Str() + "}"
		own := strings.Count(d.Tree.Raw(s.Node), use)
		return own == 0 || own < strings.Count(d.Tree.Text, use)
	})
	// A list that was made for them is the file's last key.
	if keys := d.Tree.Root.Children; len(unused) > 0 && len(unused) == len(d.InputList.Children) && keys[len(keys)-1] == d.InputList {
		unused = []*syntax.Node{d.InputList}
	}
	return func(p *patch) {
		for _, n := range unused {
			p.remove(n)
		}
	}
}

// moveFile gives a definition that is named after its server the new name, where that is free.
func (m *merger) moveFile(target *Target, name, newName string) {
	if !m.isFolder() || newName == "" || len(target.Changes) != 1 {
		return
	}
	old, to := target.Changes[0], m.fileNamed(newName)
	if old.Path != m.fileNamed(name) || m.fileFor(newName).before.Path != to {
		return
	}
	text := old.After
	if m.fileOf[name].before.Tree.Root.Get(m.dialect.Layout.NameKey) == nil {
		text = old.Before // the file's name is all the name that it has
	}
	target.Changes = []Change{
		{Path: to, Create: true, Private: secret.Within(m.fileOf[name].before.Tree.Root), After: text, Edits: []syntax.Edit{{Text: text}}},
		{Path: old.Path, Delete: true, Before: old.Before},
	}
}

// followMentions returns, by file, the edits to the places that name the server, and lists in the plan those that stay.
// Names holds the server's name in each host of the scope.
func (p Planner) followMentions(plan *Plan, s scope, names map[string]string, newName string) map[string][]syntax.Edit {
	all := mention.All(p.Files, s.root, s.User)
	if d, err := p.Files.Load(p.Files.Settings(s.root).Path, nil); err == nil && (d.Root == s.root || s.synced != nil) {
		all = slices.DeleteFunc(all, func(m mention.Mention) bool { return m.Path == d.Path })
		all = append(all, mention.In(p.Files, d, func() []string { return plan.Servers })...)
	}
	// A host whose entry stays as it is still needs the old name, and so do the settings for it.
	stays := map[string]bool{}
	for _, left := range plan.LeftOut {
		stays[left.Host], stays[host.Settings.ID] = true, s.synced == nil
	}
	edits := map[string][]syntax.Edit{}
	for _, m := range all {
		name, inScope := names[m.Host]
		isOthers := !inScope && (stays[m.Host] || len(s.To) > 0 && m.Host != host.Settings.ID)
		if m.Server != cmp.Or(name, plan.Servers[0]) || m.Slip || isOthers {
			continue
		}
		if edit, ok := m.Rename(newName); ok && newName != "" {
			edits[m.Path] = append(edits[m.Path], edit)
			continue
		}
		plan.Mentions = append(plan.Mentions, p.mentionAt(m.Path, m.Span))
	}
	plan.Mentions = slices.Compact(plan.Mentions)
	return edits
}

// spliced plans the edits to a file that only mentions the server.
func (p Planner) spliced(name string, edits []syntax.Edit, s scope) Target {
	text, _ := p.Files.Read(name) // it has been read
	slices.SortFunc(edits, func(a, b syntax.Edit) int { return a.Span.Start - b.Span.Start })
	change := Change{Path: name, Before: text, After: syntax.Apply(text, edits), Edits: edits}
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
		if !h.IsSettingsFile() && h != host.Settings || !isChosen(s.To, h.ID) {
			continue
		}
		for _, name := range p.Files.Existing(h, s.root, s.User) {
			d, err := p.Files.Load(name, nil)
			if err != nil {
				return err
			}
			if fault := syntaxFault(d.Tree); fault != "" {
				plan.Targets = []Target{{Destination: p.otherFile(name, s.root, s.User), Refusal: fault + "; repair the file, as it may name the server"}}
			}
		}
	}
	return nil
}
