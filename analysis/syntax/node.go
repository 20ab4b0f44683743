// Package syntax reads JSON with comments, and TOML, into one tree that keeps
// every position, and changes a file by splicing its text.
//
// Parsing never fails: a half-typed file gives a tree and a list of problems.
// Whether comments, trailing commas or a byte order mark are allowed is for the
// host to judge, so they are listed apart from the problems.
package syntax

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// Span is a range of bytes, without End.
type Span struct{ Start, End int }

// Contains reports whether a cursor at offset is in the span or touches it.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset <= s.End }

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Missing Kind = iota // a key with no value yet, or a word that is no value
	Object
	Array
	String
	Number
	Bool
	Null
	Date        // TOML only
	Placeholder // an unquoted {env:NAME} or {file:PATH}
)

// form is how a TOML table or array is written.
type form uint8

const (
	inline       form = iota // in one piece, as all of JSON is
	headed                   // the root, [table] or one [[item]]
	implied                  // a in [a.b]
	dotted                   // a in a.b = 1
	dottedInline             // a in { a.b = 1 }
	tableArray               // all the [[item]] tables of one name
)

// Node is a value, together with its key when it is a member of an object.
type Node struct {
	Kind Kind
	// Broken is set when a syntax problem lies in this node or below it.
	Broken bool
	// Shadowed is set on a member whose key comes again later; the last one wins.
	Shadowed bool
	// hasDottedKeys is set on an inline table such as { a.b = 1 }.
	hasDottedKeys bool
	form          form
	index         int32 // among the parent's children

	Span Span
	// Text is a string's decoded content. For other scalars it is the JSON
	// spelling, or TOML's where JSON has none (dates, inf, nan).
	Text string

	Key     string
	KeySpan Span // with its quotes

	Parent   *Node
	Children []*Node
	byKey    map[string]*Node // only in a large object
}

// smallObject is the most members that are quicker to search than to look up.
const smallObject = 16

// setChildren gives n its children. The first known of them it had before.
func (n *Node) setChildren(children []*Node, known int) {
	if n.Kind == Object && n.byKey == nil && len(children) > smallObject {
		n.byKey, known = make(map[string]*Node, len(children)), 0
	}
	n.Children = children
	for i := known; i < len(children); i++ {
		children[i].index = int32(i)
		if n.byKey != nil {
			n.byKey[children[i].Key] = children[i]
		}
	}
}

// Get follows keys down from n. It returns nil when one is absent, or n is nil.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if !n.Is(Object) {
			return nil
		}
		n = n.member(key)
	}
	return n
}

func (n *Node) member(key string) *Node {
	if n.byKey != nil {
		return n.byKey[key]
	}
	for i := len(n.Children) - 1; i >= 0; i-- {
		if n.Children[i].Key == key {
			return n.Children[i]
		}
	}
	return nil
}

// SetKey makes a member answer to another key. The tree must not be shared yet.
func (n *Node) SetKey(key string) {
	if index := n.Parent.byKey; index != nil {
		delete(index, n.Key)
		index[key] = n
	}
	n.Key = key
}

// Is reports whether n exists and is of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsTrue reports whether n is the boolean true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// IsFalse reports whether n is the value false.
func (n *Node) IsFalse() bool { return n.Is(Bool) && !n.IsTrue() }

// IsMember reports whether n has a key.
func (n *Node) IsMember() bool { return n != nil && n.Parent.Is(Object) }

// Str returns a string's content, and "" for anything else.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// Members yields the members of an object that take effect.
func (n *Node) Members() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if !n.Is(Object) {
			return
		}
		for _, child := range n.Children {
			if !child.Shadowed && !yield(child) {
				return
			}
		}
	}
}

// Items returns the items of an array, and nothing for anything else.
func (n *Node) Items() []*Node {
	if !n.Is(Array) {
		return nil
	}
	return n.Children
}

// All yields n and everything below it, in the order of the text.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n != nil {
			n.walk(yield)
		}
	}
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Within reports whether n is ancestor or lies below it.
func (n *Node) Within(ancestor *Node) bool {
	for ; n != nil; n = n.Parent {
		if n == ancestor {
			return true
		}
	}
	return false
}

// Index is the position of n among its parent's children.
func (n *Node) Index() int { return int(n.index) }

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the JSON pointer of n.
func (n *Node) Pointer() string {
	switch {
	case n == nil || n.Parent == nil:
		return ""
	case n.IsMember():
		return n.Parent.Pointer() + "/" + pointerEscaper.Replace(n.Key)
	}
	return n.Parent.Pointer() + "/" + strconv.Itoa(n.Index())
}

// Float returns a number, clamped to the finite ones, and 0 for anything else.
func (n *Node) Float() float64 {
	if !n.Is(Number) {
		return 0
	}
	f, _ := strconv.ParseFloat(n.Text, 64) // out of range gives an infinity
	if math.IsNaN(f) {
		return 0
	}
	return max(-math.MaxFloat64, min(f, math.MaxFloat64))
}

// Any returns n as encoding/json would decode it. Dates and placeholders are strings.
func (n *Node) Any() any {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Object:
		object := make(map[string]any, len(n.Children))
		for member := range n.Members() {
			object[member.Key] = member.Any()
		}
		return object
	case Array:
		array := make([]any, len(n.Children))
		for i, item := range n.Children {
			array[i] = item.Any()
		}
		return array
	case String, Date, Placeholder:
		return n.Text
	case Number:
		return n.Float()
	case Bool:
		return n.IsTrue()
	}
	return nil
}

// start is where n begins, with its key.
func (n *Node) start() int {
	if n.IsMember() {
		return min(n.KeySpan.Start, n.Span.Start)
	}
	return n.Span.Start
}

func (n *Node) depth() int {
	depth := 0
	for ; n.Parent != nil; n = n.Parent {
		depth++
	}
	return depth
}

// isBlock reports whether n is made of whole lines of TOML.
func (n *Node) isBlock() bool { return n != nil && n.form != inline && n.form != dottedInline }

func (n *Node) markBroken() {
	for ; n != nil && !n.Broken; n = n.Parent {
		n.Broken = true
	}
}

// IsScalar reports whether n is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// IsCollection reports whether n is an object or an array.
func (n *Node) IsCollection() bool { return n.Is(Object) || n.Is(Array) }

// IsEmpty reports whether n is null, or a string, object or array with nothing in it.
func (n *Node) IsEmpty() bool {
	if n.IsCollection() {
		return len(n.Children) == 0
	}
	if n.Is(String) {
		return n.Text == ""
	}
	return n.Is(Null)
}
