package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

// syncState is what a source or a target of "sync" says about itself. Any other file has no title.
type syncState struct {
	title string
	// stale is set when there is something to update, and hosts holds a target's own.
	stale bool
	hosts []string
}

func (state syncState) isTarget() bool { return len(state.hosts) > 0 }

func (state syncState) offer() offer {
	return offer{state.title, commandSync, arguments{Hosts: state.hosts}}
}

// syncState makes the plan that its action would, so that the two cannot disagree.
// The user is asked before one of their own files changes, so a client that cannot be asked gets no such action.
func (s *server) syncState(d *document, file *project.Document) syncState {
	source := s.workspace.files().SyncSource(file.Root)
	if source == "" {
		return syncState{}
	}
	planned, known := s.workspace.syncPlans[source]
	if !known {
		var err error
		if planned, err = s.workspace.planner().Generate(source, plan.Options{AtDestinations: true, Folder: file.Root}); err != nil {
			planned.Refusal = err.Error()
		}
		s.workspace.syncPlans[source] = planned
	}
	if source == file.Source() || source == d.path {
		if slices.ContainsFunc(planned.Targets, changesUserFile) && !s.client.canBeAsked() {
			return syncState{}
		}
		return sourceState(planned)
	}
	i := slices.IndexFunc(planned.Targets, func(t plan.Target) bool { return t.Path == file.Source() && t.Refusal == "" })
	if i < 0 {
		return syncState{}
	}
	target := planned.Targets[i]
	from := project.Relative(file.Root, source)
	if len(target.Changes) > 0 {
		if target.User && !s.client.canBeAsked() {
			return syncState{}
		}
		return syncState{"Update from " + from, true, []string{target.Host}}
	}
	if len(target.StillStarted)+len(target.Stale) > 0 || planned.RecordFault != "" {
		return syncState{} // generating does not help, and a diagnostic says what does
	}
	return syncState{title: "In step with " + from, hosts: []string{target.Host}}
}

func sourceState(planned plan.Plan) syncState {
	stale := slices.DeleteFunc(slices.Clone(planned.Targets), func(t plan.Target) bool { return !hasChanges(t) })
	starting := labels(planned, func(t plan.Target) bool { return len(t.StillStarted) > 0 })
	older := labels(planned, func(t plan.Target) bool { return len(t.Stale) > 0 })
	switch {
	case refusal(planned) != nil:
		return syncState{title: "Cannot sync: see why"}
	case len(planned.Targets) == 0:
		return syncState{}
	case len(stale) == 0 && len(starting) > 0:
		return syncState{title: "A disabled server still starts in " + listed(starting)}
	case len(stale) == 0 && len(older) > 0:
		return syncState{title: "An older entry stays in " + listed(older)}
	case len(stale) == 0 && planned.RecordFault != "":
		return syncState{title: "Cannot follow removals: see why"}
	case len(stale) == 0:
		return syncState{title: diag.Count(len(planned.Targets), "config") + " in step"}
	case len(stale) == 1:
		return syncState{title: "Update stale " + stale[0].Label, stale: true}
	}
	var names []string
	for _, t := range stale {
		names = append(names, t.Name)
	}
	return syncState{title: fmt.Sprintf("Update %d stale configs: %s", len(stale), strings.Join(names, ", ")), stale: true}
}

// sync generates from the source of a file's or a folder's project: for the hosts that are named, or else for those of the settings.
func (s *server) sync(ctx context.Context, d *document, args arguments) error {
	return s.carryOut(ctx, d, func(p plan.Planner) (plan.Plan, error) {
		settings := p.Files.Settings(s.workspace.folder(d))
		if err := p.SyncError(settings); err != nil {
			return plan.Plan{}, fileError{err, settings.Path}
		}
		source := p.Files.SyncSource(s.workspace.folder(d))
		if source == "" {
			return plan.Plan{}, errors.New(`this project has no sync; open the config to keep, and choose "Set up sync from this file"`)
		}
		return generated(p, source, plan.Options{To: args.Hosts, AtDestinations: true, Folder: s.workspace.folder(d)})
	}, withPreview)
}

const syncRule = "out-of-sync"

// joinDrift makes one finding of those on a stale target's servers. Each stays as a related place.
func joinDrift(name string, findings []diag.Finding) []diag.Finding {
	isDrift := func(f diag.Finding) bool { return f.Brief != "" }
	drift := slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool { return !isDrift(f) })
	if len(drift) < 2 {
		return findings
	}
	joined := drift[0]
	joined.Server = ""
	joined.Message = diag.JoinBriefs(drift)
	for _, f := range drift {
		joined.Related = append(joined.Related, diag.Related{Path: name, Span: f.Span, Message: f.Fault})
	}
	return append(slices.DeleteFunc(findings, isDrift), joined)
}

// noteStaleTargets tells each open source which of its targets have a finding. It plans nothing.
func (s *server) noteStaleTargets() {
	w := &s.workspace
	stale := map[string][]string{}
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.closed.published)), maps.Keys(w.documents))
	slices.Sort(names)
	for _, name := range names {
		diagnostics := s.closed.published[name].Diagnostics
		if open := w.documents[name]; open != nil {
			diagnostics = open.published
		}
		if !slices.ContainsFunc(diagnostics, isAboutSync) {
			continue
		}
		if source := w.files().SyncSource(path.Dir(name)); source != name {
			stale[source] = append(stale[source], name)
		}
	}
	for _, d := range w.all() {
		if !slices.Equal(d.staleTargets, stale[d.path]) {
			d.staleTargets = stale[d.path]
			s.publish(d, ifChanged)
		}
	}
}

func isAboutSync(diagnostic protocol.Diagnostic) bool {
	return diagnostic.Code == protocol.String(syncRule)
}

// sourceFindings is only advice, since the targets have the warnings.
func (s *server) sourceFindings(d *document) []diag.Finding {
	if len(d.staleTargets) == 0 || s.workspace.config(d) == nil {
		return nil
	}
	file := s.workspace.config(d)
	finding := diag.Finding{Rule: syncRule, Severity: diag.Info, Span: file.RootKey()}
	var names []string
	for _, name := range d.staleTargets {
		names = append(names, project.Relative(file.Root, name))
		finding.Related = append(finding.Related, diag.Related{Path: name, Message: "out of step"})
	}
	finding.Message = "not yet in step with this file: " + listed(names)
	return []diag.Finding{finding}
}
