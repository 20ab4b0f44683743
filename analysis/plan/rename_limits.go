package plan

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// copyLimit returns the change that sets a limit for a server's new name too, or nil if it is not ours to make.
func (t *trial) copyLimit(l limit, f fate) func(*Plan) {
	if in := t.before.FileOf(l.Node); l.spell == nil || in != nil && in.Source.Managed {
		return nil
	}
	items := l.Items
	if l.Role != model.DenyTools { // the switch, or the pattern that hides all but the allowed tools
		items = slices.Insert(slices.Clone(items), 0, codec.Item{Node: l.Node, Value: codec.Text("*")})
	}
	var edits []settingsEdit
	for _, item := range items {
		edit := copyItem(item.Node, f.was.Name, l.spell(f.name, item.Value.String()))
		if edit == nil {
			return nil
		}
		edits = append(edits, edit)
	}
	name := t.homeOfCopy(l.in)
	return func(plan *Plan) {
		copied := t.mentionAt(l.in.Path, l.Node.Span)
		plan.Mentions = slices.DeleteFunc(plan.Mentions, func(m Mention) bool { return m == copied })
		t.amendJSON(plan, name, edits...)
		if t.Files.IsUsers(l.in.Path) && f.isRenamed {
			plan.note("Your own settings hold %s back, so the same is now set for %s in %s.", f.was.Name, f.name, t.nameOf(name, t.folder))
		}
		if name != l.in.Path && !t.Planner.after(plan.Changes()).Files.IsPrivate(name) {
			t.amend(plan, path.Join(t.folder, ".gitignore"), func(text string) ([]syntax.Edit, error) {
				return []syntax.Edit{AppendLine(text, "/"+project.Relative(t.folder, name))}, nil
			})
		}
	}
}

// homeOfCopy chooses the file for a copy of a limit. The user's settings hold in every project, so the project's local ones are better.
func (t *trial) homeOfCopy(d *project.Document) string {
	if !d.User || !d.Host.IsSettingsFile() || t.folder == "" || slices.ContainsFunc(t.targets, func(target *Target) bool { return target.User }) {
		return d.Path
	}
	for _, source := range t.before.Layers.Sources {
		if name := path.Join(t.folder, source.Paths[0]); source.In == host.GitRoot && source.Reader == d.Host && !t.Files.Tracked(name) {
			return name
		}
	}
	return d.Path
}

// copyItem adds the like of a key or an item, with a text in place of the one that stands for a server. It is nil for any other node.
func copyItem(n *syntax.Node, server, text string) settingsEdit {
	var value any = text
	item := n
	if n.IsMember() && n.Parent.Parent.Is(syntax.Array) { // a rule, as in {"action": "db_*", "effect": "deny"}
		item = n.Parent
	}
	if item.IsMember() {
		return func(p *patch, root *syntax.Node, _ string) { p.put(root, append(keysOf(n.Parent), text), n) }
	}
	if item.Is(syntax.Object) {
		var members syntax.Members
		for member := range item.Members() {
			members = append(members, syntax.Member{Key: member.Key, Value: member})
			if member == n || member.Str() == server {
				members[len(members)-1].Value = text
			}
		}
		if codec.Holds(item, members) {
			return nil
		}
		value = members
	}
	return func(p *patch, root *syntax.Node, _ string) { p.push(root, keysOf(item), value) }
}

func (p Planner) amendJSON(plan *Plan, name string, edits ...settingsEdit) {
	p.amend(plan, name, func(text string) ([]syntax.Edit, error) {
		tree := syntax.ParseJSON(text)
		settings := newPatch(tree)
		for _, edit := range edits {
			edit(settings, tree.Root, "")
		}
		return settings.edits()
	})
}

// amend adds edits to what a plan makes of a file, whether or not that is one of its targets yet.
func (p Planner) amend(plan *Plan, name string, edit func(text string) ([]syntax.Edit, error)) {
	i := slices.IndexFunc(plan.Targets, func(t Target) bool { return t.Path == name && len(t.Changes) == 1 })
	if i < 0 {
		i = len(plan.Targets)
		text, err := p.Files.Read(name)
		change := Change{Path: name, Create: err != nil}.edited(text, nil)
		to := p.otherFile(name, plan.Root, !project.Contains(plan.Root, name) || plan.Root == p.Files.Home())
		plan.Targets = append(plan.Targets, Target{Destination: to, IsNew: change.Create, Changes: []Change{change}})
	}
	t := &plan.Targets[i]
	change := t.Changes[0]
	edits, err := edit(change.After)
	if err != nil {
		*t = Refused(t.Destination, CannotMerge, layoutRefusal(err))
		return
	}
	t.Changes = []Change{change.edited(change.Before, syntax.Compose(change.Before, change.Edits, edits))}
}

// AppendLine returns the edit that adds a line to the end of a text, with the line ends that it has.
func AppendLine(text, line string) syntax.Edit {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		line = newline + line
	}
	return syntax.Edit{Span: syntax.Span{Start: len(text), End: len(text)}, Text: line + newline}
}
