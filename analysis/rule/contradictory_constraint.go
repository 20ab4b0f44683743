package rule

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var contradictoryConstraint = &Rule{
	ID:      "contradictory-constraint",
	Summary: "A parameter's constraints contradict its type, its default or each other.",
	For:     listsOffers,
	Server: func(p *Pass, s *model.Server) {
		for parameter := range parameters(s) {
			checkConstraints(p, parameter)
		}
	},
}

// parameters yields the parameters of a server's tools and templates at any depth, and the arguments of its prompts.
func parameters(s *model.Server) iter.Seq[*syntax.Node] {
	return func(yield func(*syntax.Node) bool) {
		var queue []*syntax.Node
		for _, list := range []string{"tools", "resourceTemplates", "prompts"} {
			for _, item := range s.Node.Get(list).Items() {
				queue = append(queue, cmp.Or(item.Get("parameters"), item.Get("arguments")).Items()...)
				queue = append(queue, item.Get("returns", "schema"))
			}
		}
		for i := 0; i < len(queue); i++ {
			if n := queue[i]; n.Is(syntax.Object) {
				if !yield(n) {
					return
				}
				queue = slices.AppendSeq(append(queue, n.Get("items")), n.Get("properties").Members())
			}
		}
	}
}

var (
	parameterKinds = map[string]syntax.Kind{
		"string": syntax.String, "number": syntax.Number, "boolean": syntax.Bool, "object": syntax.Object, "array": syntax.Array,
	}
	constraintFits = map[string][]string{
		"pattern": {"string"}, "minimum": {"number"}, "maximum": {"number"}, "minLength": {"string", "array"}, "maxLength": {"string", "array"},
		"properties": {"object"}, "items": {"array"},
	}
)

func checkConstraints(p *Pass, parameter *syntax.Node) {
	typeName := parameter.Get("type").Str()
	kind, valid := parameterKinds[typeName]
	if !valid {
		return
	}
	for member := range parameter.Members() {
		if fits, ok := constraintFits[member.Key]; ok && !slices.Contains(fits, typeName) && !p.Claimed(member) {
			p.Warn(member, "%s does not apply to the type %q", diag.Label(member), typeName).OnKey().Remove(Unsafe)
		}
	}
	for _, bounds := range [][2]string{{"minimum", "maximum"}, {"minLength", "maxLength"}} {
		if low, high := parameter.Get(bounds[0]), parameter.Get(bounds[1]); exceeds(low, high) {
			p.Warn(low, "%s is above %s, so no value is valid", diag.Label(low), diag.Label(high))
		}
	}
	choices, fallback := parameter.Get("enum"), parameter.Get("default")
	if choices.Is(syntax.Array) && choices.IsEmpty() {
		p.Warn(choices, `"enum" is empty, so no value is valid`)
	}
	for _, value := range append(slices.Clone(choices.Items()), fallback) {
		if value != nil && value.Kind != kind {
			p.Warn(value, "%s is not of the type %q", diag.Label(value), typeName)
		}
	}
	switch {
	case !fallback.Is(kind):
	case len(choices.Items()) > 0 && !hasItem(choices, fallback.Text):
		p.Warn(fallback, `"default" is not among the values of "enum"`)
	case isOutOfBounds(fallback, parameter):
		p.Warn(fallback, `"default" is outside the parameter's bounds`)
	case parameter.Get("required").IsTrue():
		p.Note(fallback, `"default" is never used, as the parameter is required`)
	}
	if name := parameter.Get("name"); parameter.Parent.Key == "properties" && name.Is(syntax.String) && name.Text != parameter.Key {
		p.Note(name, `"name" differs from the property's key, %s`, diag.Label(parameter))
	}
}

func exceeds(a, b *syntax.Node) bool {
	return a.Is(syntax.Number) && b.Is(syntax.Number) && a.Float() > b.Float()
}

func isOutOfBounds(value, parameter *syntax.Node) bool {
	if value.Kind == syntax.String || value.Kind == syntax.Array {
		length := &syntax.Node{Kind: syntax.Number, Text: strconv.Itoa(len([]rune(value.Str())) + len(value.Children))}
		return exceeds(parameter.Get("minLength"), length) || exceeds(length, parameter.Get("maxLength"))
	}
	return exceeds(parameter.Get("minimum"), value) || exceeds(value, parameter.Get("maximum"))
}
