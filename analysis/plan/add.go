package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/secret"
)

// Add plans new entries. The error is for wrong options and unreadable files.
func (p Planner) Add(server NewServer, options Scope) (Plan, error) {
	snippet, err := server.read()
	if refusal, ok := errors.AsType[*paste.Refusal](err); ok {
		return Plan{Code: InvalidSource, Refusal: refusal.Reason}, nil
	} else if err != nil {
		return Plan{}, err
	}
	if snippet.ForUser && !options.User {
		options = Scope{Folder: options.Folder, To: options.To, User: true}
		if len(options.To) == 0 && snippet.Host != host.Generic {
			options.To = []string{snippet.Host.ID}
		}
		snippet.Notes = append(snippet.Notes, "The line asks for the user's scope. Without that option, the server goes to the project.")
	}
	from := madeUp(snippet.Specs, snippet.Inputs)
	from.dropRepeats()
	plan, err := p.addFrom(from, server, options)
	plan.Notes = append(plan.Notes, snippet.Notes...)
	plan.Registry = server.Registry
	plan.Deprecated = snippet.Deprecated
	for _, target := range plan.Targets {
		plan.Findings = append(plan.Findings, p.findingsOn(target)...)
	}
	return plan, err
}

func (p Planner) addFrom(from *source, server NewServer, options Scope) (Plan, error) {
	s, err := p.scopeForAdding(options)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Root: s.root, Servers: from.names()}
	written := s.synced
	if written == nil {
		written = onePerHost(s.requests)
	}
	variables := variablesOf(from.specs...)
	for i, r := range s.requests {
		r.prune = server.Replace // only within the entries that are named
		r.copySecrets = server.CopySecrets
		r.leavesProject = s.User
		r.only = plan.Servers
		if from.whole && len(p.Files.Glob(r.Path)) == 0 {
			r.only = nil // a new target of the sync gets all of the source, or it would be out of step at once
		}
		m := p.newMerger(r, from, s.root)
		if err := m.planSteps(); err != nil {
			return Plan{}, err
		}
		target := m.finish()
		if why := m.additionRefusal(plan.Servers); why != "" {
			return Plan{Code: ServerRefused, Refusal: why}, nil
		}
		isWritten := slices.ContainsFunc(written, func(other request) bool { return other.Path == r.Path })
		if !isWritten && len(target.Updated) == 0 {
			continue // another file of the host, which only had to be free of the name
		}
		if len(target.Servers) > 0 {
			target.Losses = slices.Concat(target.Losses, m.switchedOff(), p.reasonsUnread(r, s.root, written))
			target.Variables = sortedSet(slices.Concat(target.Variables, variables))
		}
		plan.Targets = append(plan.Targets, target)
		if s.synced != nil && i == 0 {
			if len(target.Servers) == 0 {
				break
			}
			from = m.result() // the targets follow the source, as in any later run
		}
	}
	plan = p.judge(p.makeLast(plan, s, plan.Servers...))
	if !slices.ContainsFunc(plan.Targets, func(t Target) bool { return len(t.Servers) > 0 || t.Refusal != "" }) {
		plan = plan.refused(ServerRefused, "no config can take "+diag.List(diag.QuoteAll(plan.Servers), "or"))
	}
	return plan, nil
}

// scopeForAdding is the usual scope or, in a project with no config yet, the first host's file.
func (p Planner) scopeForAdding(options Scope) (scope, error) {
	s, err := p.scope(options)
	if s.synced == nil && options.File == "" {
		s.requests = slices.DeleteFunc(s.requests, p.holdsOneServer)
	}
	if err != nil || len(s.requests) > 0 {
		return s, err
	}
	if s.User {
		return s, errors.New("you have no user-level config yet; name the hosts with --to")
	}
	s.To = []string{host.All[0].ID}
	err = p.chooseHosts(&s)
	return s, err
}

// additionRefusal says why one of the new servers cannot have its name in the target, or would be wrong there.
func (m *merger) additionRefusal(servers []string) string {
	for _, s := range m.steps {
		if !slices.Contains(servers, s.spec.Name) {
			continue
		}
		if entry := readBack(s.entry, m.dialect); entry != nil && known.Refusal(entry) != "" {
			return known.Refusal(entry)
		}
		if s.have != nil && !s.isSettled() && !m.prune {
			return fmt.Sprintf("%s already has a different server named %s; choose another name, or %s",
				m.label(), diag.Quote(s.name), m.Files.Advice("use --replace", "remove that one first"))
		}
		if s.have != nil && m.dropsSecret() {
			return fmt.Sprintf("%s in %s holds a secret that would be lost; keep that elsewhere, and remove the server first", diag.Quote(s.name), m.label())
		}
		if why := m.unfitName(s.spec.Name, s.spec.Name); why != "" {
			return why
		}
		if s.skipReason != "" {
			return secret.Redact("in " + m.label() + ", " + s.skipReason)
		}
	}
	return ""
}

// switchedOff tells of the servers that a setting beside the entries, such as an allow-list, keeps from starting.
func (m *merger) switchedOff() (losses []Loss) {
	for _, s := range m.steps {
		if held := s.file.after.servers[s.name]; held != nil && held.Excluded {
			loss := codec.NewLoss(codec.Manual, nil, "another setting of the file keeps %s from starting it; allow it there", m.host.Name)
			losses = append(losses, Loss{Server: s.name, Loss: loss})
		}
	}
	return losses
}

// unfitName says why the host refuses a name for a server that is now called oldName, or cannot tell it from another server's.
func (m *merger) unfitName(name, oldName string) string {
	rules := m.dialect.Names
	if rules.Fault != nil && rules.Fault(name) != "" {
		return fmt.Sprintf("for %s, the name %s %s; choose another", m.host.Name, diag.Quote(name), rules.Fault(name))
	}
	if rules.Fit != nil && rules.Fit(name) != name {
		return fmt.Sprintf("%s cannot use the name %s; use %s", m.host.Name, diag.Quote(name), diag.Quote(rules.Fit(name)))
	}
	for _, other := range slices.Sorted(maps.Keys(m.fileOf)) {
		if other != oldName && rules.Fold != nil && rules.Fold(other) == rules.Fold(name) {
			return fmt.Sprintf("%s cannot tell %s from %s in %s; choose another name",
				m.host.Name, diag.Quote(name), diag.Quote(other), m.label())
		}
	}
	return ""
}

// result returns the target as a source, as it is once the changes are made.
func (m *merger) result() *source {
	s := &source{whole: true}
	for _, f := range m.files {
		if f.after != nil && f.after.Host != nil {
			s.Document = f.after.Document
			s.add(m.Files, s.Document)
		}
	}
	s.dropRepeats()
	m.placeSource(s)
	return s
}
