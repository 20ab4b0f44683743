package plan

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/record"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

var (
	offSwitch = record.Part{Kind: record.Off}
	allowList = record.Part{Kind: record.AllowList}
)

func offIn(r request) record.Part { return record.Part{Kind: record.OffIn, Name: r.named.ID} }

// switched returns a copy of a server that is off, or that says nothing about it.
func switched(spec *codec.Spec, on bool) *codec.Spec {
	other := *spec
	other.Unset(model.Enabled)
	if !on {
		other.Settings = append(other.Settings, codec.Setting{Role: model.Enabled, Node: spec.Node})
	}
	return &other
}

// followSwitch decides whether a step's server is off in this target, and reports whether the source has lifted its switch.
func (m *merger) followSwitch(s *step) (isLifted bool) {
	past := m.record[s.spec.Name]
	if past.Has(offIn(m.request)) {
		s.spec = switched(s.spec, false)
	}
	if !s.spec.Disabled() {
		return past.Has(offSwitch)
	}
	if past != nil && s.have != nil && len(m.offList(s.name).items()) > 0 {
		s.spec = switched(s.spec, true) // the list keeps it off, so the entry can stay in step
	}
	return false
}

// losesEntry reports whether the target can keep a disabled server from starting only by giving up its entry, and loses nothing by that.
func (m *merger) losesEntry(s *step, options codec.EncodeOptions) bool {
	if !m.stillStarts(s) || secret.Within(s.have.Node) {
		return false
	}
	on := &step{spec: switched(s.spec, true), name: s.name, file: s.file, have: s.have}
	m.encode(on, options)
	if on.entry.Skipped || !m.record[s.spec.Name].Identifies(codec.Meaning(s.have, m.dialect)) {
		return false
	}
	outcome := m.compare(on, s.file.before)
	return len(outcome.own) == 0 && !outcome.hasOwnValue && outcome.skipReason == ""
}

// offList is a list of names by which a host keeps servers from starting, beside its entries or in its shared settings.
type offList struct {
	// file is nil when the host has no such list, or fault says why its file cannot be changed.
	file   *targetFile
	fault  string
	keys   []string
	server string
}

func (m *merger) offList(server string) offList {
	if _, hasKey := m.dialect.Key(model.Enabled); hasKey || m.File.Source == nil || m.dialect.Vars.OwnFolder != "" {
		return offList{}
	}
	name := []*syntax.Node{{Kind: syntax.String, Text: server}}
	takesName := func(s *host.Switch) bool {
		turnsOff := s.Does == host.Disables || s.Does == host.Rejects
		return turnsOff && s.Key != "" && s.Match(name)(host.Subject{Name: server}) != nil
	}
	for _, source := range host.LayersOf(m.dialect).Sources {
		i := slices.IndexFunc(source.Switches, takesName)
		if i < 0 {
			continue
		}
		list := offList{keys: strings.Split(source.Switches[i].Key, "."), server: server}
		if source == m.File.Source {
			list.file = m.files[0]
			return list
		}
		if source.In == host.StartFolder && !source.Servers && !m.user {
			list.file, list.fault = m.settingsFile(path.Join(m.files[0].before.Root, source.Paths[len(source.Paths)-1]))
			return list
		}
	}
	return offList{}
}

// settingsFile returns a further file of the target's host, or says why it cannot be changed.
func (m *merger) settingsFile(name string) (f *targetFile, fault string) {
	if i := slices.IndexFunc(m.files, func(f *targetFile) bool { return f.before.Path == name }); i >= 0 {
		return m.files[i], ""
	}
	f, err := m.load(name)
	if err != nil {
		return nil, m.nameOf(name, m.root) + ", which holds its switches, cannot be read"
	}
	if fault := syntaxFault(f.before.Tree); fault != "" {
		return nil, "first repair " + m.nameOf(name, m.root) + ", which holds its switches: " + fault
	}
	return f, ""
}

// items returns those that name just the server. A pattern is about others too, and is left alone.
func (l offList) items() []*syntax.Node {
	if l.file == nil {
		return nil
	}
	all := slices.Clone(l.file.before.Tree.Root.Get(l.keys...).Items())
	return slices.DeleteFunc(all, func(item *syntax.Node) bool { return !isString(item, l.server) })
}

func (m *merger) editList(l offList, edit operation) {
	if !slices.Contains(m.files, l.file) {
		m.addFile(l.file)
	}
	m.addStep(editStep(l.file, edit))
}

// unlist takes a step's server out of the host's list, and the list too if that was all.
func (m *merger) unlist(s *step, list offList) {
	for _, n := range list.items() {
		m.editList(list, func(p *patch) { p.clear(n, list.file.before.Tree.Root) })
		s.sideEdits = append(s.sideEdits, m.steps[len(m.steps)-1])
		// The list may be in another file. This makes the step count as a change of the server all the same.
		s.operations = append(s.operations, func(*patch) {})
		s.differing |= model.Enabled
		s.dropped = append(s.dropped, offSwitch)
	}
}
