package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
	"mcpconf/analysis/syntax"
)

func recordPath(settings *project.Settings) string {
	return path.Join(settings.Folder, record.FileName)
}

// IsRecord reports whether the change is to the record of a sync.
func (c Change) IsRecord() bool { return path.Base(c.Path) == record.FileName }

// Record returns the record beside some settings, which must not be changed. One that is missing or at fault is nil, and so removes nothing.
func (p Planner) Record(settings *project.Settings) (record.Record, error) {
	name := recordPath(settings)
	text, err := p.Files.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be read; restore it from git, or delete it", record.FileName)
	}
	type key struct{ name string }
	type result struct {
		record.Record
		err error
	}
	parsed := project.RememberLatest(cmp.Or(p.User, p.Files), key{name}, text, func() result {
		r, err := record.Parse(text)
		return result{r, err}
	})
	if parsed.err != nil {
		return nil, fmt.Errorf("%s %w", record.FileName, parsed.err)
	}
	return parsed.Record, nil
}

// recordFor returns what a source has had, if it is that of a sync. A project has no say over the user's files.
func (p Planner) recordFor(r request, from *source) record.Record {
	if from.Document == nil || !from.IsSyncSource() || r.leavesProject {
		return nil
	}
	past, _ := p.Record(from.Settings) // keepRecord tells of a fault
	return from.withInheritedOffIn(past)
}

// hasHadServers reports whether a source may have servers to take out of its targets. A record that is at fault has to be told of.
func (p Planner) hasHadServers(from *source) bool {
	if !from.IsSyncSource() {
		return false
	}
	past, err := p.Record(from.Settings)
	return len(past) > 0 || err != nil
}

// syncFiles are the source and the targets that some settings name.
type syncFiles struct {
	*source
	targets []request
}

// syncIn fails when a project has no sync, or its source cannot be read.
func (p Planner) syncIn(root string) (sync syncFiles, ok bool) {
	settings := p.SyncSettings(root)
	if settings.Sync().From == "" {
		return sync, false
	}
	from := p.syncSource(settings, p.Files)
	if from == nil || from.Host == nil {
		return sync, false
	}
	return p.syncFrom(from), true
}

func (p Planner) syncFrom(from *source) syncFiles {
	sync := syncFiles{source: from}
	hosts, _ := p.targetHosts(from.Document, Options{}) // the settings have their own findings
	for _, h := range hosts {
		requests, _ := p.requests(from.Document, Options{To: []string{h.ID}, User: p.Files.ServesUser(from.Document)})
		sync.targets = append(sync.targets, requests...)
	}
	return sync
}

// holds reports whether a file or folder is the source, a target or the settings.
func (s syncFiles) holds(name string) bool {
	isTarget := slices.ContainsFunc(s.targets, func(r request) bool { return r.holds(name) || r.holds(path.Join(name, "*")) })
	return isTarget || name == s.Settings.Path || project.Contains(s.Settings.Sync().From, name)
}

// follower plans one target for some servers alone, with a record that may not be written yet.
func (p Planner) follower(sync syncFiles, r request, past record.Record, servers ...string) (*merger, error) {
	r.only = servers
	m := p.newMerger(r, sync.source, sync.TargetRoot())
	m.record = past
	return m, m.planSteps()
}

// keepRecord is the one place where the record is brought up to date. It does so for a plan about the files of a sync.
func (p Planner) keepRecord(plan Plan, root string) Plan {
	after := p.after(plan.Changes())
	var states []syncFiles // before and after
	if plan.syncSource != nil {
		states = []syncFiles{p.syncFrom(plan.syncSource)}
	} else {
		for _, view := range []Planner{p, after} {
			if sync, ok := view.syncIn(root); ok {
				states = append(states, sync)
			}
		}
	}
	if len(states) == 0 || plan.IsRefused() {
		return plan
	}
	sync := states[len(states)-1]
	if !sync.isTouchedBy(plan) {
		return plan
	}
	stored, err := p.Record(sync.Settings)
	if err != nil {
		plan.RecordFault = err.Error() + ". Until then, nothing that the source has dropped is removed"
		return plan
	}
	updated := sync.withInheritedOffIn(stored).Clone()
	for _, state := range states { // a teammate's target may still have what this plan removes
		if state.Source() == sync.Source() {
			state.noteIn(updated)
		}
	}
	if plan.editRecord != nil {
		plan.editRecord(updated)
	}
	sync.settleOffIn(updated)
	after.settleLimits(sync, updated)
	if stored == nil || !maps.EqualFunc(updated, stored, maps.Equal) {
		p.writeRecord(&plan, sync.Settings, updated)
	}
	return plan
}

func (s syncFiles) isTouchedBy(plan Plan) bool {
	return plan.editRecord != nil ||
		slices.ContainsFunc(plan.Targets, func(t Target) bool { return s.holds(t.Path) }) ||
		slices.ContainsFunc(plan.Changes(), func(c Change) bool { return s.holds(c.Path) })
}

func (s *source) noteIn(r record.Record) {
	for _, spec := range s.specs {
		if s.refusal([]string{spec.Name}) == "" { // otherwise no target gets it
			r.Note(spec)
		}
	}
}

// settleOffIn forgets where a server was disabled once the source's own switch has taken over, or the server has gone.
// A later server of that name would otherwise skip those hosts.
func (s *source) settleOffIn(past record.Record) {
	if s.refusal(nil) != "" {
		return // it is not known what the source has
	}
	current := byName(s.specs)
	for name, parts := range past {
		if current[name] == nil || current[name].Disabled() {
			maps.DeleteFunc(parts, func(part, _ record.Part) bool { return part.Kind == record.OffIn })
		}
	}
}

// settleLimits leaves the record with just the source's switches and filters, for each server that no target here is behind in.
// So someone's own later switch is never taken for the source's.
func (p Planner) settleLimits(sync syncFiles, past record.Record) {
	changed := map[string]record.Parts{}
	for _, spec := range sync.specs {
		if past[spec.Name] == nil || sync.refusal([]string{spec.Name}) != "" {
			continue
		}
		if limits := record.PartsOf(spec).Limits(); !maps.Equal(limits, past[spec.Name].Limits()) {
			changed[spec.Name] = limits
		}
	}
	for _, r := range sync.targets {
		if len(changed) == 0 {
			return
		}
		m, err := p.follower(sync, r, past, slices.Collect(maps.Keys(changed))...)
		if err != nil || m.refusal != "" {
			return
		}
		for _, s := range m.steps {
			if s.isBehindInLimits() {
				delete(changed, s.spec.Name)
			}
		}
	}
	for server, limits := range changed {
		maps.DeleteFunc(past[server], func(part, _ record.Part) bool { return part.Kind.Restricts() })
		maps.Copy(past[server], limits)
	}
}

func (s *step) isBehindInLimits() bool {
	if s.spec == nil || s.have == nil {
		return false
	}
	hasOldValue := slices.ContainsFunc(s.dropped, func(part record.Part) bool { return part.Kind == record.Reads })
	return s.isStale() || hasOldValue || s.differing.Has(model.Enabled|model.AllowTools|model.DenyTools)
}

func (p Planner) writeRecord(plan *Plan, settings *project.Settings, r record.Record) {
	name := recordPath(settings)
	old, err := p.Files.Read(name)
	text := r.String()
	if strings.Contains(old, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	change := Change{Path: name, Create: err != nil}.edited(old, []syntax.Edit{{Span: syntax.Span{End: len(old)}, Text: text}})
	within := settings.Folder
	if p.Files.AreUsers(settings) {
		within = "" // people link their own files into a repository of dotfiles
	}
	if refusal := p.writeRefusal(change, within); refusal != "" {
		plan.RecordFault = record.FileName + " cannot be kept up to date: " + refusal
		return
	}
	plan.Record = []Change{change}
	if within == "" || !project.Contains(plan.Root, name) {
		plan.Root = ""
	}
}

// RecordAfter returns the change to the record, if any, that goes with changes that no plan has made, such as fixes.
// Like them it stays within root.
func (p Planner) RecordAfter(root string, changes ...Change) []Change {
	all := p.keepRecord(Plan{Targets: []Target{{Changes: changes}}}, root).Record
	return slices.DeleteFunc(all, func(c Change) bool { return !project.Contains(root, c.Path) })
}
