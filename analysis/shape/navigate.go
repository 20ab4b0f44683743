package shape

import (
	"slices"

	"mcpconf/analysis/syntax"
)

var noParts parts

func (s *Schema) parts() *parts {
	if s == nil {
		return &noParts
	}
	return s.body.parts()
}

// Def returns a definition of the file that s belongs to.
func (s *Schema) Def(name string) *Schema {
	if s == nil {
		return nil
	}
	return s.body.doc.def(name)
}

// Keys returns the declared keys in the schema's order, hidden and forbidden ones too.
func (s *Schema) Keys() []string { return slices.Clip(s.parts().keys) }

// Property returns the schema of a declared key.
func (s *Schema) Property(key string) *Schema { return s.parts().properties[key] }

// Closed reports whether Keys are all the keys that the host reads here.
func (s *Schema) Closed() bool { return s.parts().closed }

// Items returns the schema of a list's items.
func (s *Schema) Items() *Schema { return s.parts().items }

// Child returns the schema of n, given that s describes its parent.
// It does not choose between the kinds of server; the caller does, with Def.
func (s *Schema) Child(n *syntax.Node) *Schema {
	switch {
	case n == nil || n.Parent == nil:
		return nil
	case !n.IsMember():
		return s.Items()
	}
	if property := s.Property(n.Key); property != nil {
		return property
	}
	return s.parts().additional
}

// At returns the schema of n, given that s describes base and n is at or below it.
func (s *Schema) At(base, n *syntax.Node) *Schema {
	switch n {
	case nil:
		return nil
	case base:
		return s
	}
	return s.At(base, n.Parent).Child(n)
}

// EffectAt returns the Effect nearest to n on the way down from base, which s describes.
func (s *Schema) EffectAt(base, n *syntax.Node) string {
	for ; n != nil; n = n.Parent {
		if at := s.At(base, n); at != nil && at.Effect != "" {
			return at.Effect
		}
	}
	return ""
}

var typeNames = map[syntax.Kind]string{
	syntax.Object: "object",
	syntax.Array:  "array",
	syntax.String: "string",
	syntax.Bool:   "boolean",
	syntax.Null:   "null",
}

// Allows reports whether some value of that kind could be valid. A missing
// value or a placeholder could become anything.
func (s *Schema) Allows(kind syntax.Kind) bool {
	switch {
	case s == nil:
		return true
	case s.Forbidden:
		return false
	case len(s.Types) == 0 || kind == syntax.Missing || kind == syntax.Placeholder:
		return true
	case kind == syntax.Number:
		return slices.ContainsFunc(s.Types, isNumeric)
	}
	return slices.Contains(s.Types, typeNames[kind])
}
