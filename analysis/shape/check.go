package shape

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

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
	r := report{view: view{skip: skip}, schema: s, root: n, keywords: map[string]failedKeyword{}}
	value := r.value(n, s)
	if failure, failed := errors.AsType[*jsonschema.ValidationError](s.body.validator().Validate(value)); failed {
		r.add(failure)
	}
	return r.sorted()
}

// report turns the validator's tree of errors into faults.
type report struct {
	view
	schema   *Schema
	root     *syntax.Node
	keywords map[string]failedKeyword // by the location of the keyword, which the items of a list share
}

func (r *report) add(failure *jsonschema.ValidationError) {
	n := nodeAt(r.root, failure.InstanceLocation)
	if r.hides(n) {
		return
	}
	at, known := r.keywords[failure.KeywordLocation]
	if !known {
		at = r.schema.follow(failure.KeywordLocation)
		at.typeWords = at.value.TypeWords()
		r.keywords[failure.KeywordLocation] = at
	}
	fault := func(kind FaultKind, expect string) {
		r.faults = append(r.faults, Fault{Kind: kind, Node: n, Schema: at.value, Expect: expect})
	}
	switch at.keyword {
	case "":
		for _, cause := range failure.Causes {
			r.add(cause)
		}
	case "anyOf":
		// Only the branch of the value's own type has anything useful to say.
		if i := slices.IndexFunc(at.branch.body.anyOf, func(b *Schema) bool { return b.Allows(n.Kind) }); i >= 0 {
			r.add(failure.Causes[i])
		} else {
			fault(WrongType, at.typeWords)
		}
	case "required":
		r.addMissing(n, at)
	case "type":
		fault(WrongType, at.typeWords)
	case "not":
		fault(ForbiddenKey, at.typeWords)
	case "minimum", "maximum":
		fault(OutOfRange, at.value.rangeWords(at.keyword == "maximum"))
	case "minLength", "minItems":
		fault(BadValue, at.value.nonEmptyWords(n.Kind))
	default:
		fault(BadValue, at.typeWords)
	}
}

func (r *report) addMissing(object *syntax.Node, at failedKeyword) {
	for _, key := range at.branch.Required {
		if object.Get(key) == nil {
			property := cmp.Or(at.branch.Property(key), at.value.Property(key))
			r.faults = append(r.faults, Fault{MissingKey, object, key, property, property.TypeWords()})
		}
	}
}

func (r *report) sorted() []Fault {
	// The validator's order varies, so the comparison leaves nothing to it.
	slices.SortStableFunc(r.faults, func(a, b Fault) int {
		if a.Node.Span.Start != b.Node.Span.Start {
			return cmp.Compare(a.Node.Span.Start, b.Node.Span.Start)
		}
		return cmp.Or(cmp.Compare(a.Node.KeySpan.Start, b.Node.KeySpan.Start), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.CompactFunc(r.faults, func(a, b Fault) bool { return a.Node == b.Node && a.Key == b.Key })
}

// failedKeyword is where in a schema validation failed.
type failedKeyword struct {
	value     *Schema // describes the node
	branch    *Schema // holds the keyword: value, or one of its alternatives or conditions
	keyword   string  // "" when the failure only gathers others
	typeWords string  // of value
}

// follow walks the validator's location of a keyword.
func (s *Schema) follow(location string) failedKeyword {
	at := failedKeyword{value: s, branch: s}
	enter := func(child *Schema) { at.value, at.branch = child, child }
	path := steps(location)
	for i := 0; i < len(path); i++ {
		p := at.branch.parts()
		step := path[i]
		hasIndex := i+1 < len(path)
		switch {
		case step == "$ref": // a Schema already stands for its target
		case step == "properties":
			i++
			enter(p.properties[path[i]])
		case step == "additionalProperties":
			enter(p.additional)
		case step == "items":
			enter(p.items)
		case step == "then":
			at.branch = p.then
		case step == "else":
			at.branch = p.els
		case step == "allOf" && hasIndex:
			i++
			index, _ := strconv.Atoi(path[i])
			at.branch = p.allOf[index]
		case step == "anyOf" && hasIndex:
			i++
			index, _ := strconv.Atoi(path[i])
			at.branch = at.branch.body.anyOf[index]
		default:
			at.keyword = step
		}
		// A union of server kinds has no type of its own; the chosen kind speaks for it.
		if len(at.value.Types) == 0 {
			at.value = at.branch
		}
	}
	return at
}
