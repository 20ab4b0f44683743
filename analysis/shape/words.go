package shape

import (
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/syntax"
)

// TypeWords says what s wants, to follow "must be": Expect if it is set, else
// the values or the types, such as `"a" or "b"` or "a list of strings".
func (s *Schema) TypeWords() string {
	switch {
	case s == nil:
		return "any value"
	case s.Expect != "":
		return s.Expect
	case s.Forbidden:
		return "left out"
	case len(s.Enum) > 0:
		var values []string
		for _, value := range s.Enum {
			values = append(values, value.Value)
		}
		return alternatives(values)
	case len(s.Types) == 0:
		return "any value"
	}
	var words []string
	for _, typ := range s.advisedTypes() {
		words = append(words, s.wordsFor(typ))
	}
	return alternatives(words)
}

// advisedTypes leaves out null, which hosts only put up with.
func (s *Schema) advisedTypes() []string {
	if len(s.Types) == 1 {
		return s.Types
	}
	return slices.DeleteFunc(slices.Clone(s.Types), func(typ string) bool { return typ == "null" })
}

func (s *Schema) wordsFor(typ string) string {
	switch typ {
	case "array":
		return "a list" + s.Items().contentWords()
	case "object":
		return "an object" + s.parts().additional.contentWords()
	case "integer":
		return "a whole number"
	case "boolean":
		return "true or false"
	case "null":
		return "null"
	}
	return "a " + typ
}

// contentWords names the values in a container of s, if one word does it.
func (s *Schema) contentWords() string {
	if s == nil || len(s.Types) != 1 {
		return ""
	}
	switch typ := s.Types[0]; typ {
	case "array":
		return " of lists"
	case "integer":
		return " of whole numbers"
	default:
		return " of " + typ + "s"
	}
}

// nonEmptyWords is for a string or list that is at fault for being empty.
func (s *Schema) nonEmptyWords(kind syntax.Kind) string {
	return "a non-empty " + strings.TrimPrefix(s.wordsFor(typeNames[kind]), "a ")
}

// maxSafeInteger is JavaScript's limit, which is mentioned only to those who pass it.
const maxSafeInteger = 1<<53 - 1

// rangeWords is TypeWords with the bounds.
func (s *Schema) rangeWords(tooLarge bool) string {
	number := func(bound *float64) string { return strconv.FormatFloat(*bound, 'f', -1, 64) }
	switch {
	case s.Minimum == nil:
		return s.TypeWords() + " of at most " + number(s.Maximum)
	case s.Maximum == nil, *s.Maximum >= maxSafeInteger && !tooLarge:
		return s.TypeWords() + " of at least " + number(s.Minimum)
	}
	return s.TypeWords() + " from " + number(s.Minimum) + " to " + number(s.Maximum)
}

func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
