package rule

import (
	"iter"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// A validation is how one server, or the rest of the file, departs from its schema. Several rules share it.
type validation struct {
	base    *syntax.Node
	schema  *shape.Schema
	faults  []shape.Fault
	unknown []unknownMember
}

// An unknownMember is a key that the schema of its object does not list.
type unknownMember struct {
	*syntax.Node
	in *shape.Schema
}

// everywhere makes a rule that runs on each server and on the rest of the file.
func everywhere(id, summary string, check func(p *Pass, v *validation)) *Rule {
	return &Rule{
		ID: id, Summary: summary,
		File:   func(p *Pass) { check(p, p.validate()) },
		Server: func(p *Pass, _ *model.Server) { check(p, p.validate()) },
	}
}

func (p *Pass) validate() *validation {
	if s := p.entry.server; s != nil {
		p.entry.run(s.Node, p.entry.variant, nil)
		return &p.entry.validation
	}
	if root := p.Tree.Root; p.outside.base == nil && hasOutside(p) {
		p.outside.run(root, p.Schema, func(n *syntax.Node) bool {
			isServer := p.Container != nil && n.Parent == p.Container
			unreadable := n.Broken && !n.IsCollection()
			return n == p.Misplaced || isServer || unreadable
		})
	}
	return &p.outside
}

// hasOutside reports whether the file holds more than its servers. Most do not, which spares compiling the schema of the root.
func hasOutside(p *Pass) bool {
	root := p.Tree.Root
	layout := p.Host.Layout
	if !root.Is(syntax.Object) || root == p.Container || root == p.Misplaced || p.Stray != nil || layout.Shape == host.Single {
		return false
	}
	return layout.Shape != host.Map || layout.Definition != "" || slices.ContainsFunc(root.Children, func(n *syntax.Node) bool {
		isServers := n == p.Container && n.Kind == syntax.Object
		isSchema := n.Key == "$schema" && n.Kind == syntax.String
		return !isServers && !isSchema
	})
}

func (v *validation) run(base *syntax.Node, schema *shape.Schema, skip func(*syntax.Node) bool) {
	if v.base == nil {
		*v = validation{base: base, schema: schema, faults: schema.Check(base, skip)}
		v.findUnknown(base, schema, skip)
	}
}

func (v *validation) findUnknown(n *syntax.Node, schema *shape.Schema, skip func(*syntax.Node) bool) {
	for _, child := range n.Children {
		isSkipped := skip != nil && skip(child)
		if child.Shadowed || child.Kind == syntax.Missing || isSkipped {
			continue
		}
		if inner := schema.Child(child); inner != nil {
			v.findUnknown(child, inner, skip)
		} else if n.Kind == syntax.Object && schema.Closed() {
			v.unknown = append(v.unknown, unknownMember{child, schema})
		}
	}
}

// faults yields the faults of some kinds that no finding accounts for yet.
func (p *Pass) faults(v *validation, kinds ...shape.FaultKind) iter.Seq[shape.Fault] {
	return func(yield func(shape.Fault) bool) {
		for _, fault := range v.faults {
			if p.isDone() {
				return
			}
			if slices.Contains(kinds, fault.Kind) && !fault.Node.Broken && !p.Claimed(fault.Node) && !yield(fault) {
				return
			}
		}
	}
}

// unknownKeys yields the unknown keys that no finding accounts for yet.
func (p *Pass) unknownKeys(v *validation) iter.Seq[unknownMember] {
	return func(yield func(unknownMember) bool) {
		for _, key := range v.unknown {
			if !p.Claimed(key.Node) && !yield(key) {
				return
			}
		}
	}
}

// effectAt is what the host does about an invalid value at n.
func (p *Pass) effectAt(n *syntax.Node) diag.Effect {
	v := p.validate()
	if p.inUnusedInput(n) {
		return diag.Tolerates
	}
	if n.Parent == p.Tree.Root && slices.Contains(p.Host.On.PassesOver, n.Key) {
		return diag.Ignores
	}
	if s, unread := p.entry.server, p.Host.On.Unread; s != nil && unread != nil && unread(s, n) {
		return diag.Ignores
	}
	return diag.EffectNamed(v.schema.EffectAt(v.base, n), p.Host.On.BadServer)
}

// absorbMissing lets a finding on a wrong key account for the right key being missing, and returns the effect of that.
func (p *Pass) absorbMissing(object *syntax.Node, key string) (diag.Effect, bool) {
	v := p.validate()
	i := slices.IndexFunc(v.faults, func(f shape.Fault) bool { return f.Kind == shape.MissingKey && f.Node == object && f.Key == key })
	if i >= 0 {
		v.faults = slices.Delete(v.faults, i, i+1)
	}
	if s := p.entry.server; s != nil && !p.entry.targetClaimed && targetOf(s) == nil && p.isTargetKey(key) {
		p.entry.targetClaimed = true
		return p.NoTarget(), true
	}
	return p.effectAt(object), i >= 0
}

// otherVariant returns the schema of the kind of server that the one in hand is not.
func (p *Pass) otherVariant() *shape.Schema {
	if p.entry.server.Transport.Remote() {
		return p.variantHere("stdio")
	}
	return p.variantHere("remote")
}

// variantHere returns the schema of a kind of server in the place of the one in hand.
func (p *Pass) variantHere(variant string) *shape.Schema {
	return codec.Variant(p.Host, codec.VariantIn(p.Host, p.entry.server.Node.Parent, variant))
}

// roleAt returns the role of the field that n is, in the server in hand.
func (p *Pass) roleAt(n *syntax.Node) model.Role {
	if s := p.entry.server; s != nil {
		for _, field := range s.Fields() {
			if field.Node == n {
				return field.Role
			}
		}
	}
	return 0
}
