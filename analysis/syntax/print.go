package syntax

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Member is a key and a value to write. A value is a string, bool, nil, int,
// float64, []string, []any, Members, Verbatim, or a *Node to copy.
type Member struct {
	Key   string
	Value any
}

// Members is an object to write, in order.
type Members []Member

// Verbatim is text to write as it is.
type Verbatim string

// lineWidth is the most that an array on one line may take, with its indentation.
const lineWidth = 80

// Print returns value in the document's style, for a line that starts with indent.
// What the format cannot hold comes out as null in JSON and as "" in TOML.
func (d *Document) Print(value any, indent string) string {
	return (&printer{doc: d}).print(value, indent, d.oneLine)
}

// NewJSON returns the text of a new JSON file.
func NewJSON(members Members) string { return new(Document).Print(members, "") + "\n" }

// NewTOML returns the text of a new TOML 1.0 file.
func NewTOML(members Members) string {
	p := printer{doc: &Document{TOML: true}}
	return strings.TrimPrefix(p.tableBody(nil, members), "\n")
}

type printer struct {
	doc *Document
	err error
}

// expand turns a value into Members, []any or a scalar.
func expand(value any) any {
	switch v := value.(type) {
	case []Member:
		return Members(v)
	case []string:
		return anys(v)
	case *Node:
		switch {
		case v == nil || v.Kind == Null:
			return nil
		case v.Kind == Object:
			members := Members{}
			for member := range v.Members() {
				members = append(members, Member{member.Key, member})
			}
			return members
		case v.Kind == Array:
			return anys(v.Children)
		}
	}
	return value
}

func anys[T any](items []T) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

func isList(value any) bool {
	switch v := value.(type) {
	case Members, []Member, []any, []string:
		return true
	case *Node:
		return v.IsCollection()
	}
	return false
}

// print writes a value; a flat one stays on one line.
func (p *printer) print(value any, indent string, flat bool) string {
	if n, ok := value.(*Node); ok && p.doc.carries(n) {
		lineBreak := strings.Replace(p.doc.Style().Newline, "\r\n", "\n", 1) // a file may mix the two
		return strings.ReplaceAll(p.doc.Raw(n), lineBreak+p.doc.IndentAt(n.Span.Start), lineBreak+indent)
	}
	inner := indent + p.doc.Style().Indent
	switch v := expand(value).(type) {
	case Members:
		flat = flat || p.doc.TOML
		items := make([]string, len(v))
		for i, member := range v {
			items[i] = p.pair(member, inner, flat)
		}
		return "{" + p.inside(Object, items, indent, flat) + "}"
	case []any:
		items := make([]string, len(v))
		width := len(indent)
		for i, item := range v {
			items[i] = p.print(item, inner, flat)
			width += len(items[i]) + len(", ")
		}
		fits := width <= lineWidth || len(v) == 1
		short := fits && !slices.ContainsFunc(v, isList)
		return "[" + p.inside(Array, items, indent, flat || short) + "]"
	default:
		return p.scalar(v)
	}
}

// carries reports whether n is copied as text, so that its comments move with it.
func (d *Document) carries(n *Node) bool {
	return n != nil && !d.TOML && !n.Broken && d.HasComments(n.Span) && n.Within(d.Root)
}

func (p *printer) key(key string) string {
	if p.doc.TOML {
		return QuoteTOMLKey(key)
	}
	return Quote(key)
}

func (p *printer) colon() string {
	if p.doc.TOML {
		return " = "
	}
	return ":" + p.space()
}

func (p *printer) space() string {
	if p.doc.compact {
		return ""
	}
	return " "
}

func (p *printer) pair(member Member, indent string, flat bool) string {
	return p.key(member.Key) + p.colon() + p.print(member.Value, indent, flat)
}

// inside lays out what goes between two brackets.
func (p *printer) inside(kind Kind, items []string, indent string, flat bool) string {
	style := p.doc.Style()
	switch {
	case len(items) == 0:
		return ""
	case flat && kind == Object && !p.doc.oneLine:
		return " " + strings.Join(items, ", ") + " "
	case flat:
		return strings.Join(items, ","+p.space())
	}
	line := style.Newline + indent + style.Indent
	return line + strings.Join(items, ","+line) + p.lastComma() + style.Newline + indent
}

func (p *printer) lastComma() string {
	if p.doc.TOML || len(p.doc.TrailingCommas) > 0 {
		return ","
	}
	return ""
}

func (p *printer) scalar(value any) string {
	switch v := value.(type) {
	case string:
		return Quote(v)
	case Verbatim:
		return string(v)
	case bool, int, int64:
		return fmt.Sprint(v)
	case float64:
		if math.Abs(v) >= 1<<63 && !math.IsInf(v, 0) { // too large for a TOML integer
			return strconv.FormatFloat(v, 'e', -1, 64)
		}
		if text, err := json.Marshal(v); err == nil {
			return string(text)
		}
	case *Node:
		switch {
		case v.Kind == String, v.Kind == Date && !p.doc.TOML:
			return Quote(v.Text)
		case v.Kind == Number && !p.canSpell(v):
			return p.scalar(v.Float())
		case v.Kind == Placeholder && p.doc.TOML: // TOML has no such thing
		case v.Kind != Missing:
			return v.Text
		}
	case nil:
		if !p.doc.TOML {
			return "null"
		}
	}
	p.err = errors.New("the value cannot be written in this format")
	if p.doc.TOML {
		return `""`
	}
	return "null"
}

// canSpell reports whether the format takes a number as it is written.
func (p *printer) canSpell(number *Node) bool {
	if p.doc.TOML {
		return math.Abs(number.Float()) < 1<<63
	}
	return json.Valid([]byte(number.Text))
}

// sectionDepth is how deep new TOML tables get headers of their own.
const sectionDepth = 2

// tableBody writes the pairs of a TOML table, and then its sub-tables.
func (p *printer) tableBody(path []string, members Members) string {
	var pairs, sections strings.Builder
	for _, member := range members {
		if table, ok := expand(member.Value).(Members); ok && len(path) < sectionDepth {
			sections.WriteString(p.section(append(slices.Clip(path), QuoteTOMLKey(member.Key)), table))
		} else {
			pairs.WriteString(p.pair(member, "", false) + p.doc.Style().Newline)
		}
	}
	return pairs.String() + sections.String()
}

// section writes a blank line and a TOML table, whose header is left out if its sub-tables imply it.
func (p *printer) section(path []string, members Members) string {
	body := p.tableBody(path, members)
	if strings.HasPrefix(body, p.doc.Style().Newline) {
		return body
	}
	return p.header("[", path, "]") + body
}

func (p *printer) header(opener string, path []string, closer string) string {
	newline := p.doc.Style().Newline
	return newline + opener + strings.Join(path, ".") + closer + newline
}
