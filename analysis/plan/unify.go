package plan

import (
	"slices"

	"mcpconf/analysis/syntax"
)

// nextRenaming plans the renaming of one copy that is to follow a winner, and has another name than the source's.
// A copy that cannot be renamed is passed over, and so ends under "sync.except".
func (p Planner) nextRenaming(configs []config, servers []adoptedServer, root string, options InitOptions) []Target {
	for _, server := range servers {
		for i, c := range server.copies {
			if c == nil || c.Name == server.name || options.Winners[server.name] == "" {
				continue
			}
			renaming, err := p.Rename(c.Name, server.name, Scope{Folder: root, File: configs[i].Document.Path, Alone: true})
			if err == nil && !renaming.IsRefused() && len(renaming.Changes()) > 0 {
				return renaming.Targets
			}
		}
	}
	return nil
}

// initAfter plans the rest of an adoption on the files as some targets leave them, and makes one plan of the two.
func (p Planner) initAfter(first []Target, folder string, options InitOptions) (Plan, error) {
	plan, err := p.after(Plan{Targets: first}.Changes()).Init(folder, options)
	for _, earlier := range first {
		i := slices.IndexFunc(plan.Targets, func(t Target) bool { return t.Path == earlier.Path })
		if i < 0 {
			plan.Targets = append(plan.Targets, earlier)
		} else if plan.Targets[i].Refusal == "" {
			plan.Targets[i].follow(earlier)
		}
	}
	return plan, err
}

// follow takes in the changes that were planned for the same target before its own.
func (t *Target) follow(earlier Target) {
	t.Added = slices.Concat(earlier.Added, t.Added)
	t.Removed = slices.Concat(earlier.Removed, t.Removed)
	for _, change := range earlier.Changes {
		i := slices.IndexFunc(t.Changes, func(later Change) bool { return later.Path == change.Path })
		if i < 0 {
			t.Changes = append(t.Changes, change)
		} else {
			t.Changes[i] = change.then(t.Changes[i])
		}
	}
}

// then makes one change of two, of which the later was planned on the result of this one.
func (c Change) then(later Change) Change {
	return c.edited(c.Before, syntax.Compose(c.Before, c.Edits, later.Edits))
}
