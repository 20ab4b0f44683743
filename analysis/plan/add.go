package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// NewServer describes what to add: Text, or else Words, or else the well-known server of that Name.
type NewServer struct {
	// Name may be empty, for the text's own or one made from the package or the URL.
	// Text is anything that can be pasted into a config, and may hold several servers.
	Name, Text string
	// Words are a URL, or a program and its arguments. Env holds "NAME=value", and Headers "Name: value".
	Words, Env, Headers []string
	// Transport is told from the words when it is empty.
	Transport string
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
}

// Add plans new entries. The error is for wrong options and unreadable files.
func (p Planner) Add(server NewServer, options Scope) (Plan, error) {
	from, refusal, err := server.read()
	if err != nil || refusal != "" {
		return Plan{Refusal: refusal}, err
	}
	s, err := p.scopeForAdding(options)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Root: s.root, Servers: from.names()}
	written := s.synced
	if written == nil {
		written = onePerHost(s.requests)
	}
	variables := from.variables()
	for i, r := range s.requests {
		r.prune = false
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
			return Plan{Refusal: why}, nil
		}
		if !slices.ContainsFunc(written, func(other request) bool { return other.Path == r.Path }) {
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
	if !slices.ContainsFunc(plan.Targets, func(t Target) bool { return len(t.Servers) > 0 || t.Refusal != "" }) {
		plan.Refusal = "no config can take " + diag.List(diag.QuoteAll(plan.Servers), "or")
	}
	return p.judge(plan), nil
}

// scopeForAdding is the usual scope or, in a project with no config yet, the first host's file.
func (p Planner) scopeForAdding(options Scope) (scope, error) {
	s, err := p.scope(options)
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

// read returns the servers as a source. The refusal is for a name that the catalogue lacks.
func (n NewServer) read() (from *source, refusal string, err error) {
	var snippet paste.Snippet
	if n.Text != "" {
		if snippet, err = paste.Read(n.Text); err != nil {
			return nil, "", err
		}
	} else {
		server := paste.Server{Name: n.Name, Words: n.Words, Transport: n.Transport, Env: n.Env, Headers: n.Headers}
		if len(n.Words) == 0 {
			if refusal := fillFromCatalogue(&server); refusal != "" {
				return nil, refusal, nil
			}
		}
		spec, err := server.Spec()
		if err != nil {
			return nil, "", err
		}
		snippet.Specs = []codec.Spec{spec}
	}
	if n.Name != "" && len(snippet.Specs) > 1 {
		return nil, "", fmt.Errorf("the text has %d servers, so it cannot take one name", len(snippet.Specs))
	} else if n.Name != "" {
		snippet.Specs[0].Name = n.Name
	}
	from = madeUp(snippet.Specs, snippet.Inputs)
	from.dropRepeats()
	return from, "", nil
}

// madeUp returns a source that is no file.
func madeUp(specs []codec.Spec, inputs map[string]*syntax.Node) *source {
	return &source{Document: &project.Document{Config: codec.Config{Inputs: inputs}}, specs: specs}
}

// fillFromCatalogue completes a server that has only a name. Its own variables and headers win.
func fillFromCatalogue(server *paste.Server) (refusal string) {
	var names []string
	for _, offered := range known.Offered() {
		var entry struct {
			Command, URL string
			Args         []string
			Env, Headers map[string]string
		}
		names = append(names, offered.Name)
		if !strings.EqualFold(offered.Name, server.Name) || json.Unmarshal(offered.Entry, &entry) != nil {
			continue
		}
		server.Words = append([]string{entry.Command + entry.URL}, entry.Args...)
		server.Env = append(joined(entry.Env, "="), server.Env...)
		server.Headers = append(joined(entry.Headers, ": "), server.Headers...)
		return ""
	}
	return unknownName("there is no well-known server", server.Name, names, `give its URL, or its command after "--"`)
}

func joined(pairs map[string]string, separator string) (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		texts = append(texts, name+separator+pairs[name])
	}
	return texts
}

// variables returns those that the servers need from the environment.
func (s *source) variables() (names []string) {
	for _, spec := range s.specs {
		for part := range spec.Parts() {
			if v := part.Var; v != nil && v.Source == model.FromEnv && !v.HasDefault {
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// additionRefusal says why one of the new servers cannot have its name in the target, or would be wrong there.
func (m *merger) additionRefusal(servers []string) string {
	for _, s := range m.steps {
		if !slices.Contains(servers, s.spec.Name) {
			continue
		}
		if s.have != nil && !s.isSettled() {
			return fmt.Sprintf("%s already has a different server named %s; choose another name, or remove that one first",
				m.label(), diag.Quote(s.name))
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
			s.add(s.Document)
		}
	}
	s.dropRepeats()
	return s
}
