package plan

import (
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// conversion rewrites what was pasted from one host's config.
type conversion struct {
	from  *host.Host
	steps []*step
	edits []syntax.Edit
}

// converter works out the conversions for one document.
type converter struct {
	*merger
	target  *snapshot
	origins paste.Origins
	servers map[*syntax.Node]*model.Server
}

// Convert returns a fix for each of some nodes that one other host's syntax explains.
// A node is an entry of the document, or its misplaced root key with all the entries there.
func (p Planner) Convert(d *project.Document, nodes []*syntax.Node) map[*syntax.Node]diag.Fix {
	m := p.mergerInto(d)
	if m.refusal != "" || d.Host == host.Generic || d.Host.Layout.Shape == host.List {
		return nil
	}
	c := converter{merger: m, target: m.files[0].before, origins: paste.Origins{}, servers: map[*syntax.Node]*model.Server{}}
	for _, s := range d.Servers {
		c.servers[s.Node] = s
	}
	var misplaced []string
	for entry := range d.Misplaced.Members() {
		misplaced = append(misplaced, entry.Key)
	}
	c.target.index(misplaced)

	conversions := map[*syntax.Node]*conversion{}
	for _, n := range nodes {
		if found := c.evident(n); found != nil && conversions[n] == nil {
			conversions[n] = found
			for _, s := range found.steps {
				m.addStep(s)
			}
		}
	}
	if len(conversions) == 0 || m.finishInPlace() != "" {
		return nil
	}
	fixes := map[*syntax.Node]diag.Fix{}
	for n, found := range conversions {
		if edits, refusal := m.editsOf(found.steps); refusal == "" {
			fixes[n] = diag.Fix{Title: "Convert from " + found.from.Name + " syntax", Edits: edits}
		}
	}
	return fixes
}

// evident returns the conversion from the first main host that explains a node, or else the one on which all the others agree.
func (c converter) evident(n *syntax.Node) *conversion {
	var first *conversion
	for _, from := range c.candidates(n) {
		found := c.convertFrom(from, n)
		switch {
		case found == nil:
			return nil
		case from.Main:
			return found
		case first == nil:
			first = found
		case !slices.Equal(first.edits, found.edits):
			return nil
		}
	}
	return first
}

// candidates returns the other hosts that read all of a node.
func (c converter) candidates(n *syntax.Node) []*host.Host {
	const longestPasted = 64 << 10 // trying each host on more would hold up the findings
	if n.Span.End-n.Span.Start > longestPasted {
		return nil
	}
	d := c.target
	isRootKey := n == d.Misplaced
	convertible := d.Container == nil && n.Parent == d.Tree.Root && d.Host.Layout.Shape == host.Map
	if !isRootKey {
		convertible = paste.IsForeign(n, d.Host)
	}
	if !convertible {
		return nil
	}
	hosts := slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool {
		hasOtherKey := isRootKey && h.Layout.Key != n.Key
		return h.ID == d.Host.ID || hasOtherKey
	})
	for _, entry := range c.entriesIn(n) {
		origins := c.origins.Of(entry)
		hosts = slices.DeleteFunc(hosts, func(h *host.Host) bool { return !slices.Contains(origins, h) })
	}
	return hosts
}

func (c converter) entriesIn(n *syntax.Node) []*syntax.Node {
	if n == c.target.Misplaced {
		return slices.Collect(n.Members())
	}
	return []*syntax.Node{n}
}

// convertFrom reads a node as one host does. It returns nil if the result would need the user's hand, or change nothing.
func (c converter) convertFrom(from *host.Host, n *syntax.Node) *conversion {
	var specs []codec.Spec
	for _, entry := range c.entriesIn(n) {
		server := codec.DecodeServer(entry, from)
		if own := c.servers[entry]; own != nil {
			server.Name = own.Name // a file that holds one server has no key for it
		}
		specs = append(specs, codec.Meaning(server, from))
	}
	options := codec.EncodeOptions{CopySecrets: true, User: c.user, Patterns: true, Inexact: true, Variables: codec.NameVariables(specs, nil)}
	found := &conversion{from: from}
	for _, spec := range specs {
		s := &step{spec: &spec, name: spec.Name, file: c.files[0], have: c.servers[spec.Node], site: &pasteSite{entry: spec.Node}}
		c.encode(s, options)
		if !c.keepUntranslated(s) || s.entry.Skipped || len(s.entry.Inputs) > 0 || needsHand(s.entry) {
			return nil
		}
		s.outcome = c.compare(s, c.target)
		found.steps = append(found.steps, s)
	}
	if n == c.target.Misplaced {
		found.steps = append(found.steps, c.rootKeyStep(from))
	}
	found.edits, _ = c.editsOf(found.steps) // there are none if a step is skipped
	if len(found.edits) == 0 {
		return nil
	}
	return found
}

// keepUntranslated leaves in the entry its name, and what has no translation, which keeps its own finding.
// It reports false if the target's host reads some of that: the entry is then no more the other host's than its own.
func (c converter) keepUntranslated(s *step) bool {
	nameKey := c.dialect.Layout.NameKey
	s.entry.Members = slices.DeleteFunc(s.entry.Members, func(member syntax.Member) bool { return member.Key == nameKey })
	s.site.stays = map[*syntax.Node]bool{s.spec.Node.Get(nameKey): true}
	for _, loss := range s.entry.Losses {
		if loss.Kind != codec.Dropped {
			continue
		}
		if c.isOwnKey(loss.Node, s.spec) {
			return false
		}
		s.site.stays[loss.Node] = true
	}
	return true
}

// rootKeyStep gives another host's root key the name that the target's host reads.
func (c converter) rootKeyStep(from *host.Host) *step {
	d := c.target
	return editStep(c.files[0], func(p *patch) {
		p.Rename(d.Misplaced, d.Host.Layout.Key)
		if inputs := d.Tree.Root.Get(from.Layout.Inputs); inputs != nil {
			p.remove(inputs) // each has become a variable
		}
	})
}
