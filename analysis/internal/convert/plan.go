package convert

import (
	"path"
	"slices"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/syntax"
)

// Request asks for one host's config.
type Request struct {
	Host *host.Host
	// Path is the file. With a "*" in its name it stands for one file for each server.
	Path string
	// Fresh plans a new file, whatever is at Path.
	Fresh bool
	// Open takes the place of the file with its path.
	Open *project.Document
	// Only limits the plan to these servers, and Except leaves these out.
	Only, Except             []string
	Prune, CopySecrets, User bool
	// LeavesProject is set when the source belongs to a project, and the target to none.
	LeavesProject bool
}

// Target is the plan for one host.
type Target struct {
	Host, Path string
	// Refusal says why nothing may be written. The rest is then empty.
	Refusal string
	// Servers are those of the source that the target holds afterwards.
	Servers []string
	// Added, Updated and Removed are the entries that the changes touch, by their names in the target.
	Added, Updated, Removed []string
	Losses                  []Loss
	// Variables are those that the user now has to set.
	Variables []string
	Changes   []Change
	// IsNew is set when none of the target's files exists yet.
	IsNew bool

	steps []*step
}

// Change is what is to be done to one file.
type Change struct {
	Path           string
	Create, Delete bool
	Before, After  string
	Edits          []syntax.Edit
}

// step is all that happens to one server.
type step struct {
	// spec is nil for a server that is pruned.
	spec *codec.Spec
	// name is the server's in the target, and have its entry there, if any.
	name string
	file *file
	have *model.Server

	entry codec.Entry
	// want is the entry as the target's host reads it back.
	want *model.Server
	outcome
}

// outcome is the result of comparing a server with a target.
type outcome struct {
	operations []operation
	// differing holds the roles that the operations change in an entry that exists.
	differing model.Role
	losses    []codec.Loss
	// obstacle says why the server cannot be written.
	obstacle string
}

// Plan merges a source into a target. The error is for a file that cannot be read.
func (p Planner) Plan(source *Source, request Request) (Target, error) {
	m := &merger{Planner: p, Request: request, source: source}
	if refusal, err := m.open(); err != nil || refusal != "" {
		return Target{Refusal: refusal}, err
	}
	m.planServers()
	m.planPruning()
	target := Target{IsNew: !slices.ContainsFunc(m.files, func(f *file) bool { return !f.isNew })}
	for _, f := range m.files {
		if refusal := m.settle(f); refusal != "" {
			return Target{Refusal: m.inFile(f, refusal)}, nil
		}
		if change := f.change; change.Delete || len(change.Edits) > 0 {
			target.Changes = append(target.Changes, change)
		}
	}
	m.report(&target)
	return target, nil
}

// merger is the making of one plan.
type merger struct {
	Planner
	Request
	source *Source
	// dialect is the declaration that the target is read by.
	dialect *host.Host
	files   []*file
	steps   []*step
	// holders finds the file that has a server, and names holds the file names in use, in lower case.
	holders map[string]*file
	names   map[string]bool
	// ours holds the target's names for all the servers of the source.
	ours map[string]bool
}

func (m *merger) selects(name string) bool {
	return (len(m.Only) == 0 || slices.Contains(m.Only, name)) && !slices.Contains(m.Except, name)
}

func (m *merger) planServers() {
	names := codec.NameServers(m.source.Names(), m.dialect)
	m.ours = map[string]bool{}
	for _, name := range names {
		m.ours[name] = true
	}
	var others []codec.Spec
	for _, f := range m.files {
		f.before.index(names)
		for _, s := range f.before.Servers {
			if !m.ours[s.Name] {
				others = append(others, codec.Meaning(s, f.before.Host))
			}
		}
	}
	options := codec.EncodeOptions{CopySecrets: m.CopySecrets, User: m.User, LeavesProject: m.LeavesProject, Patterns: true, Variables: codec.NameVariables(m.source.specs, others)}
	for i := range m.source.specs {
		s := &step{spec: &m.source.specs[i], name: names[i]}
		if !m.selects(s.spec.Name) {
			continue
		}
		s.file = m.fileFor(s.name)
		s.have, options.Name = s.file.before.servers[s.name], s.name
		if s.entry = codec.Encode(*s.spec, m.dialect, options); !s.entry.Skipped {
			s.want = readBack(s.entry, m.dialect)
			s.entry.Losses = append(s.entry.Losses, caveats(s, m.dialect)...)
			s.outcome = m.compare(s, s.file.before)
		} else if s.have != nil && s.spec.Disabled() && m.Prune {
			s.operations = removal(s.have)
		}
		m.addStep(s)
	}
}

func readBack(entry codec.Entry, h *host.Host) *model.Server {
	s := codec.DecodeServer(syntax.ParseJSON(syntax.NewJSON(entry.Members)).Root, h)
	s.Name = entry.Name
	return s
}

func (m *merger) addStep(s *step) {
	m.steps = append(m.steps, s)
	s.file.steps = append(s.file.steps, s)
}

// planPruning removes the servers that only the target has. A part of a source says nothing about the rest.
func (m *merger) planPruning() {
	if !m.Prune || !m.source.whole || len(m.Only) > 0 {
		return
	}
	for _, loss := range m.source.passed {
		m.ours[loss.Server] = true
	}
	for _, f := range m.files {
		for _, s := range f.before.Servers {
			if !m.ours[s.Name] && m.selects(s.Name) && s.Node.Within(f.before.Container) && (s.Node.Parent != nil || m.isFolder()) {
				m.addStep(&step{name: s.Name, file: f, have: s, outcome: outcome{operations: removal(s)}})
			}
		}
	}
}

func removal(s *model.Server) []operation {
	return []operation{func(p *patch) { p.remove(s.Node) }}
}

func (m *merger) inFile(f *file, message string) string {
	if m.isFolder() {
		return path.Base(f.before.Path) + ": " + message
	}
	return message
}
