package plan

import (
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/record"
	"mcpconf/analysis/syntax"
)

// ServerPart is a variable, a header, a setting, a filter or a switch of one of a target's servers.
type ServerPart struct {
	Server string
	record.Part
}

// String names the part in a message, as in "variable REGION of db".
func (p ServerPart) String() string { return p.Part.String() + " of " + p.Server }

// planRemovals takes out the servers that the source has dropped or, with prune, all that only the target has.
func (m *merger) planRemovals() {
	dropped := m.droppedNames()
	// A server that is written may need an input that a dropped one has.
	needsInputs := slices.ContainsFunc(m.steps, func(s *step) bool { return len(s.entry.Inputs) > 0 })
	for _, f := range m.files {
		for _, have := range f.before.Servers {
			if !m.isOwn(f.before, have) {
				continue
			}
			nameInSource, isDropped := m.droppedAs(dropped[have.Name], f, have)
			s := &step{name: have.Name, file: f, have: have}
			switch {
			case isDropped:
				m.dropServer(s, nameInSource, needsInputs)
			case m.prune && len(m.source.specs) > 0: // an empty source is more likely a slip than a wish to have nothing
				s.operations = removal(have)
				m.addStep(s)
			}
		}
	}
}

// droppedNames returns the servers that the source has had and has no more, by the names that they may have in the target.
func (m *merger) droppedNames() map[string][]string {
	names := slices.Sorted(maps.Keys(m.record))
	together := codec.NameServers(names, m.dialect)
	current := byName(m.source.specs)
	dropped := map[string][]string{}
	for i, name := range names {
		if current[name] != nil {
			continue
		}
		for _, fitted := range sortedSet([]string{name, together[i], codec.NameServers([]string{name}, m.dialect)[0]}) {
			dropped[fitted] = append(dropped[fitted], name)
		}
	}
	return dropped
}

// droppedAs returns the one of some dropped names under which the source had an entry's program or origin.
func (m *merger) droppedAs(names []string, f *targetFile, have *model.Server) (name string, ok bool) {
	for _, name := range names {
		if m.record[name].Identifies(codec.Meaning(have, f.before.Host)) {
			return name, true
		}
	}
	return "", false
}

// dropServer removes an entry, with the switch and the filters that the source gave it beside the entries.
func (m *merger) dropServer(s *step, nameInSource string, keepsInputs bool) {
	if !m.selects(nameInSource) {
		return
	}
	m.addStep(s)
	if m.awaitsHeir(s.have) {
		s.skip("it has the target's own switch or filter, and its new name is skipped")
		return
	}
	c := &comparison{step: s, target: s.file.before, past: m.record[nameInSource]}
	c.dropPatterns()
	s.operations = append(removal(s.have), c.operations...)
	if !keepsInputs {
		s.operations = append(s.operations, removeInputs(s.file.before.Document, s.have))
	}
	if c.past.Has(offSwitch) || c.past.Has(offIn(m.request)) {
		m.unlist(s, m.offList(s.name))
	}
}

// dropParts takes out of an entry what the source has dropped, and notes what was never the source's.
func (c *comparison) dropParts() {
	wanted := c.wantedParts()
	written := c.writtenParts()
	leftBehind := c.leftBehind()
	// One key can hold two parts, as a timeout for both start-up and calls does.
	settled, wasSources := map[*syntax.Node]bool{}, map[*syntax.Node]bool{}
	for _, w := range written {
		settled[w.Node] = settled[w.Node] || wanted.Has(w.Part)
		wasSources[w.Node] = wasSources[w.Node] || c.wasSources(w.Part) || c.isForBridge(w.Part) || leftBehind[w.Node]
	}
	for _, w := range written {
		switch {
		case settled[w.Node]:
		case !wasSources[w.Node] && !c.prunes(w.Kind):
			c.own = append(c.own, w.Part)
		case w.Node == c.have.Node: // a list beside the entries switches it off
		case w.Kind == record.Denial && c.wantSpec.Setting(model.DenyTools) != nil: // the whole list is set
			c.dropped = append(c.dropped, w.Part)
		default:
			c.dropped = append(c.dropped, w.Part)
			c.dropNode(w.Role, w.Node)
			if w.Role == model.EnvFile {
				c.haveSpec.Unset(w.Role) // the variables that it stood for are needed now
			}
		}
		settled[w.Node] = true
	}
	for _, n := range c.haveSpec.Unread { // it may confine the server, so not even prune takes it
		if n.IsMember() && c.counterpart(n) == nil {
			c.own = append(c.own, record.Part{Kind: record.Setting, Name: n.Key})
		}
	}
}

// wantedParts are those that the source has, even if they do not arrive: someone may have added them to the target by hand.
func (c *comparison) wantedParts() record.Parts {
	if c.isMoved {
		return record.PartsOf(c.wantSpec)
	}
	spec := *c.step.spec
	if spec.Setting(model.ClientID) == nil && c.past.Has(record.SettingPart(model.ClientID)) {
		spec.Unset(model.OAuth) // the rest of a client does not arrive without its id
	}
	return record.PartsOf(spec, c.wantSpec)
}

// wasSources reports whether a part of the entry came from the source. An allow-list that the target has narrowed is its own.
func (c *comparison) wasSources(part record.Part) bool {
	if part == allowList {
		have := record.PartsOf(c.haveSpec)
		for _, tool := range c.past {
			if tool.Kind == record.Allowed && !have.Has(tool) {
				return false
			}
		}
	}
	return c.past.Has(part)
}

// writtenParts lists those of the target's entry, with its approvals, which no source hands on.
func (c *comparison) writtenParts() []record.Written {
	written := record.In(c.haveSpec)
	if approval := c.haveSpec.Setting(model.Approve); approval != nil {
		written = append(written, record.Written{Part: record.Part{Kind: record.Setting, Name: approval.Node.Key}, Role: model.Approve, Node: approval.Node})
	}
	return written
}

// prunes reports whether a part of the target's own is to go. A switch or a filter never is, as that would allow what the target denied.
func (c *comparison) prunes(kind record.Kind) bool {
	if kind == record.Setting {
		return c.pruneSettings
	}
	return c.prune && !kind.Restricts()
}

// isForBridge reports whether a part is a variable that was made up to hand one of the source's headers to mcp-remote.
func (c *comparison) isForBridge(part record.Part) bool {
	if part.Kind != record.Variable || c.past == nil {
		return false
	}
	args, isBridge := c.have.Line().Bridge()
	return isBridge && slices.ContainsFunc(args, func(arg model.Value) bool {
		header, value, _ := strings.Cut(arg.Text, ":")
		return c.past.Has(record.Part{Kind: record.Header, Name: header}) && strings.Contains(value, "${"+part.Name+"}")
	})
}

// dropNode removes a value, and each object or list that this leaves empty.
func (c *comparison) dropNode(role model.Role, n *syntax.Node) {
	if instead := c.counterpart(n); instead != nil { // such as "tools": ["*"], or "enabled": true
		c.do(role, func(p *patch) { p.Set(n, instead) })
		return
	}
	top := n.Parent
	for c.counterpart(top) == nil {
		top = top.Parent
	}
	c.do(role, func(p *patch) { p.clear(n, top) })
}

// counterpart returns the value that a new entry would have in the place of one of the target's, or nil.
func (c *comparison) counterpart(n *syntax.Node) *syntax.Node {
	switch {
	case n == c.have.Node:
		return c.want.Node
	case !n.IsMember():
		return nil
	}
	return c.counterpart(n.Parent).Get(n.Key)
}

// dropPatterns is dropParts for a host that filters tools at the top of its file. It returns the patterns that stay.
func (c *comparison) dropPatterns() []toolRule {
	x := c.target.patterns
	rules := x.rules(c.step.name)
	if len(rules) == 0 {
		return nil
	}
	wanted := map[record.Part]bool{}
	for _, pattern := range c.step.entry.Patterns {
		wanted[patternPart(pattern)] = true
	}
	past := map[record.Part]bool{}
	for _, part := range c.past {
		past[record.Part{Kind: part.Kind, Name: x.spell(part.Name)}] = true
	}
	return slices.DeleteFunc(rules, func(r toolRule) bool {
		part := patternPart(r.Pattern)
		if !r.own || wanted[part] {
			return false
		}
		if !past[part] || r.Setting() != x.tools.PatternKey {
			c.own = append(c.own, part)
			return false
		}
		c.dropped = append(c.dropped, part)
		c.do(model.DenyTools, func(p *patch) { p.clear(r.Node, x.root) })
		return true
	})
}

// ownPatterns returns the filters that the target has for a server at the top of its file, with the tools spelt as in the source.
func (m *merger) ownPatterns(s *step) []codec.Setting {
	x := s.file.before.patterns
	settings := x.filterOf(s.name).settings()
	if len(settings) == 0 {
		return nil
	}
	inSource := map[string]string{}
	for _, parts := range []record.Parts{m.record[s.spec.Name], record.PartsOf(*s.spec)} {
		for _, part := range parts.Limits() {
			inSource[x.spell(part.Name)] = part.Name
		}
	}
	for _, setting := range settings {
		for i, item := range setting.Items {
			if name := inSource[item.Value.String()]; name != "" {
				setting.Items[i].Value = codec.Text(name)
			}
		}
	}
	return settings
}

// patternPart says what a pattern over one server's tools belongs to.
func patternPart(pattern codec.Pattern) record.Part {
	if pattern.Shows || pattern.Glob == "*" {
		return allowList
	}
	return record.Part{Kind: record.Denial, Name: pattern.Glob}
}

// reportParts names what a step takes out of its entry, and what it leaves as the target's own.
func (t *Target) reportParts(s *step) {
	for _, part := range slices.Compact(s.dropped) {
		t.RemovedParts = append(t.RemovedParts, ServerPart{s.name, part})
	}
	for _, part := range slices.Compact(slices.Concat(s.own, s.ownLimits)) {
		t.OwnParts = append(t.OwnParts, ServerPart{s.name, part})
	}
}
