package shape

import (
	"cmp"
	"math"
	"slices"

	"mcpconf/analysis/syntax"
)

// FaultKind is the way in which a value departs from its schema.
type FaultKind uint8

// The kinds of fault.
const (
	WrongType FaultKind = iota
	BadValue            // not among the values, not of the pattern or format, or empty
	OutOfRange
	MissingKey
	ForbiddenKey
)

// Fault is one departure from a schema.
type Fault struct {
	Kind   FaultKind
	Node   *syntax.Node // the object, for MissingKey
	Key    string       // the missing key
	Schema *Schema      // of the value, or of the missing key
	Expect string       // what the value must be, in words
}

// Check validates n. It returns faults in the order of the text, at most one
// for a node or a missing key. Unknown keys are no faults. Missing values,
// placeholders, and nodes for which skip is true are not looked into; skip may be nil.
func (s *Schema) Check(n *syntax.Node, skip func(*syntax.Node) bool) []Fault {
	if s == nil || n == nil {
		return nil
	}
	c := checker{skip: skip}
	c.check(n, s, s)
	slices.SortStableFunc(c.faults, func(a, b Fault) int {
		return cmp.Or(
			cmp.Compare(a.Node.Span.Start, b.Node.Span.Start), cmp.Compare(a.Node.KeySpan.Start, b.Node.KeySpan.Start),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Kind, b.Kind),
		)
	})
	return slices.CompactFunc(c.faults, func(a, b Fault) bool { return a.Node == b.Node && a.Key == b.Key })
}

// checker walks a tree beside its schema. It knows the keywords that the schemas use, and tests hold it to a full validator.
type checker struct {
	skip   func(*syntax.Node) bool
	faults []Fault
	// inCondition makes a value that is not looked into count as null, so that a half-typed "type" picks no kind of server.
	inCondition bool
}

var null = &syntax.Node{Kind: syntax.Null}

// check holds n to branch, which is either the schema that describes n or one of its alternatives or conditions.
func (c *checker) check(n *syntax.Node, schema, branch *Schema) {
	if branch == nil {
		return
	}
	if c.hides(n) {
		if !c.inCondition {
			return
		}
		n = null
	}
	// A union of server kinds has no type of its own; the chosen kind speaks for it.
	if len(schema.Types) == 0 {
		schema = branch
	}
	if branch.body.anyOf != nil {
		c.checkAlternatives(n, schema, branch.body.anyOf)
		return
	}
	if !branch.hasType(n) {
		c.add(WrongType, n, schema, schema.TypeWords())
		return
	}
	c.checkValue(n, schema, branch)
	c.checkChildren(n, schema, branch)

	p := branch.parts()
	if p.not != nil && c.holds(n, p.not) {
		c.add(ForbiddenKey, n, schema, schema.TypeWords())
	}
	for _, part := range p.allOf {
		c.check(n, schema, part)
	}
	if p.condition != nil && c.holds(n, p.condition) {
		c.check(n, schema, p.then)
	} else {
		c.check(n, schema, p.els)
	}
}

// checkAlternatives picks by type, in which they all differ, except in a condition.
func (c *checker) checkAlternatives(n *syntax.Node, schema *Schema, branches []*Schema) {
	if c.inCondition && slices.ContainsFunc(branches, func(b *Schema) bool { return c.holds(n, b) }) {
		return
	}
	if i := slices.IndexFunc(branches, func(b *Schema) bool { return b.Allows(n.Kind) }); i >= 0 {
		c.check(n, schema, branches[i])
	} else {
		c.add(WrongType, n, schema, schema.TypeWords())
	}
}

func (c *checker) checkValue(n *syntax.Node, schema, branch *Schema) {
	b := branch.body
	isCollection := n.Kind == syntax.Object || n.Kind == syntax.Array
	isListed := b.values == nil
	if !isListed && !isCollection {
		isListed = slices.Contains(b.values, n.Any())
	}
	if !isListed || !b.takesText(n) {
		c.add(BadValue, n, schema, schema.TypeWords())
	}
	if b.lacksContent(n) {
		c.add(BadValue, n, schema, schema.nonEmptyWords(n.Kind))
	}
	if n.Kind != syntax.Number {
		return
	}
	if branch.Minimum != nil && n.Float() < *branch.Minimum {
		c.add(OutOfRange, n, schema, schema.rangeWords(false))
	}
	if branch.Maximum != nil && n.Float() > *branch.Maximum {
		c.add(OutOfRange, n, schema, schema.rangeWords(true))
	}
}

func (c *checker) checkChildren(n *syntax.Node, schema, branch *Schema) {
	p := branch.parts()
	switch n.Kind {
	case syntax.Array:
		for _, item := range n.Children {
			c.check(item, p.items, p.items)
		}
	case syntax.Object:
		for member := range n.Members() {
			inner := cmp.Or(p.properties[member.Key], p.additional)
			c.check(member, inner, inner)
		}
		for _, key := range branch.Required {
			if n.Get(key) == nil {
				property := cmp.Or(branch.Property(key), schema.Property(key))
				c.faults = append(c.faults, Fault{MissingKey, n, key, property, property.TypeWords()})
			}
		}
	}
}

func (c *checker) holds(n *syntax.Node, condition *Schema) bool {
	trial := checker{skip: c.skip, inCondition: true}
	trial.check(n, condition, condition)
	return trial.faults == nil
}

// hides reports whether n is only known to be present.
func (c *checker) hides(n *syntax.Node) bool {
	if n.Kind == syntax.Missing || n.Kind == syntax.Placeholder {
		return true
	}
	return c.skip != nil && n != null && c.skip(n)
}

func (c *checker) add(kind FaultKind, n *syntax.Node, schema *Schema, expect string) {
	c.faults = append(c.faults, Fault{Kind: kind, Node: n, Schema: schema, Expect: expect})
}

func (s *Schema) hasType(n *syntax.Node) bool {
	switch {
	case len(s.Types) == 0:
		return true
	case n.Kind == syntax.Number:
		isInteger := slices.Contains(s.Types, "integer") && n.Float() == math.Trunc(n.Float())
		return isInteger || slices.Contains(s.Types, "number")
	}
	return slices.Contains(s.Types, typeNames[n.Kind])
}

// takesText holds a string to the pattern and the format.
func (b *body) takesText(n *syntax.Node) bool {
	if n.Kind != syntax.String {
		return true
	}
	matches := b.pattern == nil || b.pattern().MatchString(n.Text)
	return matches && hasFormat(n.Text, b.format)
}

func (b *body) lacksContent(n *syntax.Node) bool {
	if n.Kind == syntax.String {
		return b.needsText && n.Text == ""
	}
	return b.needsItem && n.Kind == syntax.Array && len(n.Children) == 0
}
