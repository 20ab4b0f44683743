package plan

import (
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
)

// carriedLimits are what a target holds back, by its own choice, of a server that has been renamed by hand in the source.
type carriedLimits struct {
	have *model.Server
	// settings are the entry's own switch and filters. The rest is in the host's shared settings, under the old name.
	settings []codec.Setting
	isListed bool
	denials  []limit
}

// limitsOfRenamed returns them by the new name in the target.
func (m *merger) limitsOfRenamed(specs []codec.Spec, names []string) map[string][]carriedLimits {
	if len(m.record) == 0 || !m.keeps(DenialsHold) {
		return nil
	}
	var dropped map[string][]string
	found := map[string][]carriedLimits{}
	for _, f := range m.files {
		for _, have := range f.before.Servers {
			if m.fromSource[have.Name] {
				continue
			}
			if dropped == nil { // seldom needed, and this runs on a keystroke
				dropped = m.droppedNames()
			}
			nameInSource, isDropped := m.droppedAs(dropped[have.Name], f, have)
			if !isDropped {
				continue
			}
			old := codec.Meaning(have, f.before.Host)
			old.Name = nameInSource
			l := m.ownLimitsOf(&step{spec: &old, name: have.Name, file: f, have: have})
			if len(l.settings)+len(l.denials) == 0 && !l.isListed {
				continue
			}
			for _, name := range m.heirsOf(old, specs, names) {
				found[name] = append(found[name], l)
			}
		}
	}
	return found
}

// heirsOf names the new servers that may be an old one. Of several with its program, those with its very arguments are.
func (m *merger) heirsOf(old codec.Spec, specs []codec.Spec, names []string) []string {
	words := func(spec codec.Spec) []string {
		return meanings(slices.Concat(spec.Items(model.URL), spec.Items(model.Args)))
	}
	var alike, equal []string
	for i, spec := range specs {
		isInTarget := slices.ContainsFunc(m.files, func(f *targetFile) bool { return f.before.servers[names[i]] != nil })
		if isInTarget || !sameServer(old, spec) {
			continue
		}
		alike = append(alike, names[i])
		if slices.Equal(words(old), words(spec)) {
			equal = append(equal, names[i])
		}
	}
	if len(equal) > 0 {
		return equal
	}
	return alike
}

// ownLimitsOf leaves out what came from the source, which may have lifted it since.
func (m *merger) ownLimitsOf(old *step) carriedLimits {
	past := m.record[old.spec.Name]
	l := carriedLimits{have: old.have, isListed: !past.Has(offSwitch) && len(m.offList(old.name).items()) > 0}
	for _, setting := range slices.Concat(m.ownPatterns(old), old.spec.Settings) {
		isOwn := false
		switch setting.Role {
		case model.Enabled:
			isOwn = old.have.Disabled() && !past.Has(offSwitch)
		case model.AllowTools:
			c := comparison{past: past, haveSpec: codec.Spec{Settings: []codec.Setting{setting}}}
			isOwn = !c.wasSources(allowList)
		case model.DenyTools:
			setting.Items = slices.DeleteFunc(slices.Clone(setting.Items), func(item codec.Item) bool {
				return past.Has(record.Part{Kind: record.Denial, Name: item.Value.String()})
			})
			isOwn = len(setting.Items) > 0
		}
		if isOwn {
			l.settings = append(l.settings, setting)
		}
	}
	for _, f := range m.sharedDenials() {
		for _, denial := range f.denials {
			if tools := denial.Tools(old.name); tools != "" {
				setting := codec.Setting{Node: denial.Node, Items: []codec.Item{codec.FilterItem(host.Glob(tools), denial.Node)}}
				l.denials = append(l.denials, limit{Setting: setting, in: f.Document})
			}
		}
	}
	return l
}

// sharedDenials returns the shared files of the target's host, with the tools that each denies.
func (m *merger) sharedDenials() []limitFile {
	type key struct{ host, root string }
	return project.Remember(m.Files, key{m.host.ID, m.root}, func() []limitFile {
		setup := m.find(m.host, m.root, team, "")
		return limitsIn(setup, m.unlistedSettings(setup, m.root, team)).files
	})
}

// inheritLimits gives a server the switch and the filters of its old entry, before it is spelt.
func (m *merger) inheritLimits(s *step) {
	for _, l := range s.carried {
		spec := *s.spec
		for _, setting := range l.settings {
			setting.Node = spec.Node
			tighten(&spec, setting)
		}
		if len(l.settings) > 0 || l.isListed {
			loss := codec.NewLoss(codec.Approximated, spec.Node, "it keeps the switch or filter that the target had for %s", diag.Quote(l.have.Name))
			spec.Losses = append(slices.Clip(spec.Losses), loss)
		}
		s.spec = &spec
	}
}

// inheritSettings has the host's list switch off the new name too. It skips a server whose tools are denied only under the old one.
func (m *merger) inheritSettings(s *step, isUnfiltered bool) {
	if len(s.carried) == 0 || s.skipReason != "" {
		return
	}
	var denials []mention.Denial
	for _, f := range m.sharedDenials() {
		denials = append(denials, f.denials...)
	}
	for _, l := range s.carried {
		for _, denial := range l.denials {
			if !isUnfiltered && !denies(denials, s.name, denial.Items[0]) {
				s.skip(fmt.Sprintf("%s in %s denies tools under its old name, %s; deny them for the new name too",
					diag.Quote(denial.key()), m.nameOf(denial.in.Path, m.root), diag.Quote(l.have.Name)))
				return
			}
		}
	}
	isListed := slices.ContainsFunc(s.carried, func(l carriedLimits) bool { return l.isListed })
	if list := m.offList(s.name); isListed && list.file != nil && len(list.items()) == 0 {
		m.editList(list, func(p *patch) { p.push(list.file.before.Tree.Root, list.keys, s.name) })
		s.sideEdits = append(s.sideEdits, m.steps[len(m.steps)-1])
	}
}

// awaitsHeir reports whether an old entry has to stay. Without it, the next run would write its heir with no limit.
func (m *merger) awaitsHeir(have *model.Server) bool {
	return slices.ContainsFunc(m.steps, func(s *step) bool {
		isSkipped := s.entry.Skipped || s.skipReason != ""
		return isSkipped && slices.ContainsFunc(s.carried, func(l carriedLimits) bool { return l.have == have })
	})
}

// withInheritedOffIn returns a record in which a server that has a new name is disabled for the same hosts as before.
func (s *source) withInheritedOffIn(past record.Record) record.Record {
	result := past
	for name, parts := range past {
		for _, part := range parts {
			if part.Kind != record.OffIn || slices.Contains(s.names(), name) {
				continue
			}
			for _, spec := range s.specs {
				if past[spec.Name] == nil && parts.Identifies(spec) {
					result = result.Clone()
					result.Add(spec.Name, part)
				}
			}
		}
	}
	return result
}
