package plan

import (
	"index/suffixarray"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

// report fills in what became of each server, and what was lost on the way.
func (m *merger) report(target *Target) {
	for _, s := range m.steps {
		m.reportStep(target, s)
	}
	for _, loss := range m.source.skipped {
		if m.selects(loss.Server) {
			target.Losses = append(target.Losses, loss)
		}
	}
	for _, f := range m.files {
		for _, s := range f.after.Servers {
			if m.isOwn(f.after, s) && !slices.Contains(target.Stale, s.Name) {
				target.OwnServers = append(target.OwnServers, s.Name)
			}
		}
		if f.oldError != "" {
			target.Losses = append(target.Losses, fileLoss("%s", m.inFile(f, f.oldError)))
		}
	}
	target.Variables = sortedSet(append(target.Variables, m.neededVariables(len(target.Variables) > 0)...))
}

func (m *merger) reportStep(target *Target, s *step) {
	if len(s.operations) > 0 && s.name != "" {
		target.record(s)
	}
	if s.isStale() {
		target.Stale = append(target.Stale, s.name)
	}
	if s.spec == nil {
		if loss, skipped := s.skipped(); skipped {
			target.Losses = append(target.Losses, Loss{Server: s.name, Loss: loss})
		}
		return
	}
	target.reportParts(s)
	held := s.file.after.entryFor(s)
	if held != nil {
		target.Servers = append(target.Servers, s.spec.Name)
	}
	losses := m.remainingLosses(s, held)
	if m.stillStarts(s) {
		target.StillStarted = append(target.StillStarted, s.name)
		losses = []codec.Loss{codec.NewLoss(codec.Skipped, losses[0].Node,
			"the server is disabled, and %s still starts the target's own entry; remove that%s", m.host.Name, m.Files.Advice(", or use --prune", ""))}
	}
	for _, loss := range losses {
		target.Losses = append(target.Losses, Loss{Server: s.spec.Name, Loss: loss, Label: isLabel(loss, s.spec)})
		if loss.Variable != "" {
			target.Variables = append(target.Variables, loss.Variable)
		}
	}
}

// neededVariables returns all that the source's servers take from the environment in the target.
// There are none unless some are to be named anyway, or an entry that is written has one.
func (m *merger) neededVariables(anyway bool) (names []string) {
	if !anyway && !slices.ContainsFunc(m.steps, (*step).writes) {
		return nil
	}
	for _, s := range m.steps {
		if held := s.file.after.entryFor(s); s.spec != nil && held != nil && !held.Disabled() {
			own := variablesOf(codec.Meaning(held, m.dialect))
			names = append(names, own...)
			if s.writes() && len(own) > 0 {
				anyway = true
			}
		}
	}
	if !anyway {
		return nil
	}
	return names
}

var labelKeys = strings.Fields("description label title name displayname serverinfo comment $comment note notes icon")

func isLabel(loss codec.Loss, spec *codec.Spec) bool {
	n := loss.Node
	return loss.Kind == codec.Dropped && n != nil && n.Parent == spec.Node && slices.Contains(labelKeys, diag.Fold(n.Key))
}

// remainingLosses leaves out those that the user has resolved in the target.
func (m *merger) remainingLosses(s *step, held *model.Server) []codec.Loss {
	if loss, skipped := s.skipped(); skipped {
		if s.isStale() && m.isSynced() {
			loss.Message += ` (its older entry stays, and is out of step until you remove it, or list it under "sync.except")`
		} else if held != nil {
			loss.Message += " (the target's own entry is left as it is)"
		}
		return []codec.Loss{loss}
	}
	var text strings.Builder
	for n := range held.Node.All() {
		text.WriteString(n.Str() + "\n")
	}
	// An index, since one entry can have as many losses as values.
	index := sync.OnceValue(func() *suffixarray.Index { return suffixarray.New([]byte(text.String())) })
	resolved := func(loss codec.Loss) bool {
		return loss.Written != "" && index().Lookup([]byte(loss.Written), 1) == nil
	}
	return append(slices.DeleteFunc(slices.Clone(s.entry.Losses), resolved), s.losses...)
}

// record lists a changed server as added, removed or updated.
func (t *Target) record(s *step) {
	switch {
	case s.have == nil:
		t.Added = append(t.Added, s.name)
	case s.newName != "":
		t.Removed, t.Added = []string{s.name}, []string{s.newName}
	case s.removes():
		t.Removed = append(t.Removed, s.name)
	default:
		t.Updated = append(t.Updated, s.name)
	}
}
