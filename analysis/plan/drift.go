package plan

import (
	"cmp"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
	"mcpconf/analysis/syntax"
)

// Drift is all the ways in which one file is out of step. It is in step when there are no Servers.
type Drift struct {
	// Source is what Target is generated from.
	Source, Target *project.Document
	Servers        []ServerDrift
}

// ServerDrift is a server that generating would change, or has to leave out of step.
type ServerDrift struct {
	Server string
	Kind   DriftKind
	// Entry is the server as the file has it. It is nil for one that the file lacks.
	Entry *model.Server
	// Differing holds the fields that are not as in the source.
	Differing model.Role
	// Dropped are the parts of the entry that are to go, as the source does not have them.
	Dropped []record.Part
	// NeedsPrune is set when generating alone leaves the entry, as it has additions of its own.
	NeedsPrune bool
	// Reason says why a stale entry cannot be brought in step, and what to do.
	Reason string
	// Edits bring this server in step. There are none where that takes more than editing the file.
	Edits []syntax.Edit
}

// DriftKind is the way in which a file is out of step.
type DriftKind uint8

// The kinds of drift.
const (
	EntryDiffers DriftKind = iota
	EntryMissing
	EntryExtra       // the source has no such server, or no longer
	EntryStillStarts // the source disables it, and the host has no switch for that
	EntryStale       // generating skips the server, and leaves this older entry
)

// Drift compares d with what generating from the source in the settings would make of it.
// A source that is missing or wrong gives none: it has its own findings.
func (p Planner) Drift(d *project.Document, lasting *project.Project) Drift {
	if len(d.Tree.Problems) > 0 {
		return Drift{}
	}
	from, h := p.followedBy(d, lasting)
	if from == nil || from.refusal(nil) != "" {
		return Drift{}
	}
	options := Options{To: []string{h.ID}, User: p.Files.ServesUser(from.Document)}
	if d.IsNamed() && d.Host.Layout.Shape != host.Single {
		options.named = d.Path
	}
	requests, _ := p.requests(from.Document, options)
	if len(requests) == 0 || !requests[0].holds(d.Path) {
		return Drift{}
	}

	p.User = lasting
	m := p.newMerger(requests[0], from, from.TargetRoot())
	changed := m.changedSteps
	if loaded, err := p.Files.Load(d.Path, nil); err == nil && loaded == d {
		type planKey struct{ from, to string } // the files of a folder share one plan
		changed = func() map[string][]*step {
			return project.Remember(p.Files, planKey{d.Settings.Sync().From, m.Path}, m.changedSteps)
		}
	} else {
		m.unsaved = d
	}
	drift := Drift{Source: from.Document, Target: d}
	for _, s := range changed()[d.Path] {
		server := s.drift()
		if s.isMoved && m.isApproved(s.name) {
			server.Edits = nil // the approvals have to go too
		}
		drift.Servers = append(drift.Servers, server)
	}
	return drift
}

// followedBy returns the source of the "sync" that lists a document's host as a target, and the host as it is listed. Otherwise both are nil.
func (p Planner) followedBy(d *project.Document, lasting *project.Project) (*source, *host.Host) {
	isPlaced := d.File.Path != "" || d.IsNamed()
	if d.Settings.Sync().From == "" || d.IsSyncSource() || !isPlaced {
		return nil, nil
	}
	hosts, _ := p.targetHosts(d, Options{}) // the settings have their own findings
	i := slices.IndexFunc(hosts, func(h *host.Host) bool { return h.ID == d.Host.ID || cmp.Or(h.GeneratedAs, h).ID == d.Host.ID })
	if i < 0 {
		return nil, nil
	}
	return p.syncSource(d.Settings, lasting), hosts[i]
}

func (s *step) drift() ServerDrift {
	drift := ServerDrift{Server: s.name, Entry: s.have, Differing: s.differing, Dropped: s.dropped}
	switch {
	case s.isStale():
		loss, _ := s.skipped()
		drift.Kind = EntryStale
		drift.Reason = loss.Message
		return drift
	case s.spec == nil:
		drift.Kind = EntryExtra
	case s.entry.Skipped:
		drift.Kind = EntryStillStarts
		drift.NeedsPrune = s.needsPrune
	case s.have == nil:
		drift.Kind = EntryMissing
	}
	if patch := applyAll(s.file.before.Tree, []*step{s}); !patch.deletes {
		if edits, err := patch.edits(); err == nil {
			drift.Edits = edits
		}
	}
	return drift
}

// syncSource reads the source once for all targets, and keeps it in the lasting view until its text or the settings change.
func (p Planner) syncSource(settings *project.Settings, lasting *project.Project) *source {
	type sourceKey struct{ settings string }
	type lastingKey sourceKey
	name := settings.Sync().From
	read := func() *source {
		from, _ := p.readFor(settings, name, nil)
		return from
	}
	return project.Remember(p.Files, sourceKey{settings.Path}, func() *source {
		text, err := p.Files.Read(name)
		if err != nil { // a folder of definitions has no one text
			return read()
		}
		return project.RememberLatest(lasting, lastingKey{settings.Path}, [...]string{text, settings.Path, settings.Tree.Text}, read)
	})
}

// changedSteps returns, by file, the steps that change something. It runs on every keystroke, so it does not verify the
// whole result as generating does. It only leaves out the servers that generating would skip even for a new file.
func (m *merger) changedSteps() map[string][]*step {
	if err := m.planSteps(); err != nil || m.refusal != "" {
		return nil
	}
	m.foreseeHarm()
	changed := map[string][]*step{}
	for _, f := range m.files {
		if f.isNew || f.ambiguousDuplicate() != "" {
			continue
		}
		m.skipInvalidEntries(f)
		for _, s := range f.steps {
			if m.stillStarts(s) {
				s.entry.Skipped = true
				s.needsPrune = true
				s.operations = removal(s.have)
			}
		}
		changed[f.before.Path] = slices.DeleteFunc(f.steps, func(s *step) bool {
			isSettled := len(s.operations) == 0 && !s.isStale()
			return isSettled || s.isEdit()
		})
	}
	return changed
}

// foreseeHarm has the target judged as generating would, but only if a change to it could do harm.
func (m *merger) foreseeHarm() {
	plan := Plan{Root: m.root, Source: m.source.Path, Targets: []Target{{Destination: m.destination(m.request, m.root), merger: m}}}
	touchesSecret := slices.ContainsFunc(m.steps, func(s *step) bool { return len(s.operations) > 0 && s.holdsSecret() })
	if touchesSecret || len(m.risks(&plan, team)) > 0 || len(m.risks(&plan, person)) > 0 {
		plan.Targets[0] = m.finish()
		m.preventHarm(plan)
	}
}

// skipInvalidEntries checks the entries that are missing from a file, in a new one that holds only them.
func (m *merger) skipInvalidEntries(f *targetFile) {
	missing := slices.DeleteFunc(slices.Clone(f.steps), func(s *step) bool { return s.have != nil || len(s.operations) == 0 || s.isEdit() })
	if len(missing) == 0 {
		return
	}
	scratch := m.blank(f.before.Path)
	scratch.before.index(f.before.patterns.servers())
	for _, s := range missing {
		alone := *s
		alone.outcome = m.compare(&alone, scratch.before)
		scratch.steps = append(scratch.steps, &alone)
	}
	m.applyAndVerify(scratch)
	for i, s := range missing {
		if reason := scratch.steps[i].skipReason; reason != "" {
			s.skip(reason)
		}
	}
}

// MissingTargets names the files that generating from the source in the settings would create.
func (p Planner) MissingTargets(source *project.Document) []string {
	hosts, _ := p.targetHosts(source, Options{}) // the settings have their own findings
	var missing []string
	for _, h := range hosts {
		r, err := p.requestFor(h, source, Options{User: p.Files.ServesUser(source)})
		if err == nil && len(p.Files.Glob(r.Path)) == 0 && !p.getsNoServer(r, source) {
			missing = append(missing, r.File.String())
		}
	}
	return missing
}

// getsNoServer reports whether each server is skipped for a new target, which is then not made.
func (p Planner) getsNoServer(r request, source *project.Document) bool {
	const mostServers = 50 // with more it is too unlikely to be worth the time, on a keystroke
	if len(source.Servers) > mostServers {
		return false
	}
	from := p.syncSource(source.Settings, p.Files)
	if from == nil {
		return false
	}
	r.except = source.Settings.Sync().Except[r.named.ID]
	m := p.newMerger(r, from, source.TargetRoot())
	return m.planSteps() == nil && !slices.ContainsFunc(m.steps, (*step).writes)
}

var roleWords = []struct {
	roles model.Role
	word  string
}{
	{model.Type, "transport"}, {model.Command, "command"}, {model.Args, "arguments"}, {model.Cwd, "folder"},
	{model.Env | model.EnvFile, "environment"}, {model.URL, "URL"}, {model.Headers | model.HeadersHelper, "headers"},
	{model.OAuth, "OAuth client"}, {model.Timeouts, "timeout"}, {model.AllowTools | model.DenyTools | model.Prefix, "tools"},
	{model.Enabled, "switch"}, {model.Description, "description"},
}

// DescribeRoles names some fields of a server for a message, as in "command and arguments".
func DescribeRoles(roles model.Role) string {
	var words []string
	for _, role := range roleWords {
		if roles.Has(role.roles) {
			words = append(words, role.word)
		}
	}
	if slices.Contains(words, "transport") {
		return "transport" // the rest follows from that
	}
	return diag.List(words, "and")
}
