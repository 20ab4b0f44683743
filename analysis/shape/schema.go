// Package shape reads the embedded JSON Schemas: it says what belongs at a
// place in a file, and where a value departs from that.
//
// A schema is read and compiled only as far as it is asked for. Everything is
// safe for concurrent use, and a nil *Schema is one that says nothing.
package shape

import (
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"mcpconf/schemas"
)

// Schema describes one value. It is shared, so callers must not change it.
type Schema struct {
	Description string
	Default     string // as JSON, or ""
	Unit        string // milliseconds, seconds, bytes or ""
	Expect      string // words for what is wanted, where the keywords do not give them
	Effect      string // what the host does with an invalid value, if not its usual
	Hidden      bool   // valid, but not to be offered
	Forbidden   bool   // the key must be absent

	Types            []string // none means any
	Enum             []EnumValue
	Required         []string // without the keys that only a condition requires
	Minimum, Maximum *float64

	body *body
}

// EnumValue is one of the values that a schema names.
type EnumValue struct {
	Value       string // as JSON
	Text        string // decoded
	Description string
}

// body is what a $ref shares with its target: all but the annotations.
type body struct {
	doc    *document
	source gjson.Result
	anyOf  []*Schema
	// isAnyString is set when the only constraint is to be a string.
	isAnyString bool
	parts       func() *parts
	validator   func() *jsonschema.Schema
}

// parts are the schemas directly below one.
type parts struct {
	keys       []string
	properties map[string]*Schema
	additional *Schema
	closed     bool
	items      *Schema
	allOf      []*Schema
	then, els  *Schema
}

// document is one schema file.
type document struct {
	defs map[string]func() *Schema
}

const refPrefix = "#/$defs/"

var loaded sync.Map // name → *Schema

// Load returns the root of schemas/<name>.json, or nil if there is no such file.
func Load(name string) *Schema {
	root, ok := loaded.Load(name)
	if !ok {
		text, err := schemas.FS.ReadFile(name + ".json")
		if err != nil {
			return nil
		}
		root, _ = loaded.LoadOrStore(name, parse(string(text)))
	}
	return root.(*Schema)
}

func parse(text string) *Schema {
	source := gjson.Parse(text)
	doc := &document{defs: map[string]func() *Schema{}}
	for name, def := range source.Get("$defs").ForEach {
		doc.defs[name.Str] = sync.OnceValue(func() *Schema { return doc.read(def) })
	}
	return doc.read(source)
}

func (d *document) def(name string) *Schema {
	if def, ok := d.defs[name]; ok {
		return def()
	}
	return nil
}

func (d *document) read(source gjson.Result) *Schema {
	if !source.IsObject() {
		return nil
	}
	keywords := source.Map()
	var s Schema
	if ref, ok := keywords["$ref"]; ok {
		s = *d.def(strings.TrimPrefix(ref.Str, refPrefix))
	} else {
		s = d.readConstraints(source, keywords)
	}
	for keyword, value := range keywords {
		switch keyword {
		case "description":
			s.Description = value.Str
		case "default":
			s.Default = value.Raw
		case "x-unit":
			s.Unit = value.Str
		case "x-expect":
			s.Expect = value.Str
		case "x-effect":
			s.Effect = value.Str
		case "x-hidden":
			s.Hidden = value.Bool()
		}
	}
	return &s
}

func (d *document) readAll(list gjson.Result) []*Schema {
	var all []*Schema
	for _, source := range list.Array() {
		all = append(all, d.read(source))
	}
	return all
}

func (d *document) readConstraints(source gjson.Result, keywords map[string]gjson.Result) Schema {
	b := &body{doc: d, source: source, anyOf: d.readAll(keywords["anyOf"])}
	b.isAnyString = keywords["type"].Str == "string"
	for keyword := range keywords {
		isAnnotation := keyword == "description" || keyword == "default" || strings.HasPrefix(keyword, "x-")
		if keyword != "type" && !isAnnotation {
			b.isAnyString = false
		}
	}
	b.parts = sync.OnceValue(func() *parts { return b.readParts(keywords) })
	b.validator = sync.OnceValue(b.compile)
	s := Schema{
		Forbidden: keywords["not"].Exists(),
		Types:     stringsOf(keywords["type"]),
		Enum:      enumOf(keywords),
		Required:  stringsOf(keywords["required"]),
		Minimum:   numberOf(keywords["minimum"]),
		Maximum:   numberOf(keywords["maximum"]),
		body:      b,
	}
	// The branches of an anyOf differ in type, so together they read as one schema.
	for _, branch := range b.anyOf {
		s.Types = append(s.Types, branch.Types...)
		s.Enum = append(s.Enum, branch.Enum...)
		s.Required = append(s.Required, branch.Required...)
		if slices.ContainsFunc(branch.Types, isNumeric) {
			s.Minimum, s.Maximum = branch.Minimum, branch.Maximum
		}
	}
	return s
}

func (b *body) readParts(keywords map[string]gjson.Result) *parts {
	p := &parts{
		properties: map[string]*Schema{},
		additional: b.doc.read(keywords["additionalProperties"]),
		closed:     keywords["properties"].Exists() && !keywords["additionalProperties"].Exists(),
		items:      b.doc.read(keywords["items"]),
		allOf:      b.doc.readAll(keywords["allOf"]),
		then:       b.doc.read(keywords["then"]),
		els:        b.doc.read(keywords["else"]),
	}
	for key, source := range keywords["properties"].ForEach {
		p.keys = append(p.keys, key.Str)
		p.properties[key.Str] = b.doc.read(source)
	}
	for _, branch := range b.anyOf {
		switch q := branch.parts(); {
		case slices.Contains(branch.Types, "object"):
			p.keys, p.properties, p.additional, p.closed = q.keys, q.properties, q.additional, q.closed
		case slices.Contains(branch.Types, "array"):
			p.items = q.items
		}
	}
	return p
}

func enumOf(keywords map[string]gjson.Result) []EnumValue {
	if value, ok := keywords["const"]; ok {
		return []EnumValue{{value.Raw, value.String(), keywords["description"].Str}}
	}
	var values []EnumValue
	descriptions := stringsOf(keywords["enumDescriptions"])
	for i, value := range keywords["enum"].Array() {
		values = append(values, EnumValue{Value: value.Raw, Text: value.String()})
		if i < len(descriptions) {
			values[i].Description = descriptions[i]
		}
	}
	return values
}

// stringsOf reads a list of strings, or a single one.
func stringsOf(list gjson.Result) []string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.Str)
	}
	return all
}

func numberOf(value gjson.Result) *float64 {
	if !value.Exists() {
		return nil
	}
	return new(value.Num)
}

func isNumeric(typ string) bool { return typ == "number" || typ == "integer" }
