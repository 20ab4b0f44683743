package syntax

import (
	"sort"
	"strings"
	"sync"
)

// The limits past which a file is not read.
const (
	MaxSize    = 16 << 20
	MaxValues  = 1_000_000
	MaxDepth   = 200
	MaxServers = 10_000
)

// Document is a parsed file. Nothing changes it after parsing.
type Document struct {
	Text      string
	TOML, BOM bool
	// Root is nil for JSON without a value, and for a file that is UTF-16 or past a limit.
	Root *Node

	Comments       []Span
	TrailingCommas []Span // JSON only
	Placeholders   []*Node
	Duplicates     []*Node // the shadowed members of JSON; in TOML they are problems
	Problems       []Problem

	values     int // how many nodes there are
	lineStarts func() []int
	escapes    *sync.Map // the []escapeEnd of a string, by the span of its content
	style      Style
	oneLine    bool
	compact    bool // no space after a colon
	statements []statement
	keys       []keyPart // every TOML key, in the order of the text
}

// ProblemKind tells what is wrong with a file.
type ProblemKind uint8

// The kinds of problem.
const (
	Malformed ProblemKind = iota
	Encoding
	Limit
	Pasted
)

// Problem is one mistake in the text.
type Problem struct {
	Kind ProblemKind
	Span Span
	// Node is the nearest enclosing value, if there is one.
	Node *Node
	// Message names the cause, and never quotes a value.
	Message string
	// Repair is the title of Edits. Both are empty when there is no repair.
	Repair string
	Edits  []Edit
	// Safe is set when the repair is certainly what was meant and loses nothing.
	Safe bool
	// Reach is text outside Span that may be where the mistake was made.
	Reach Span
}

// PastLimit reports whether the file was refused for passing a limit, which its only problem names.
func (d *Document) PastLimit() bool { return len(d.Problems) > 0 && d.Problems[0].Kind == Limit }

// Raw returns the value of n as it is written.
func (d *Document) Raw(n *Node) string {
	if n == nil {
		return ""
	}
	return d.slice(n.Span)
}

func (d *Document) slice(s Span) string { return d.Text[s.Start:s.End] }

// Extent returns the span from the key of n to the end of its value.
func (d *Document) Extent(n *Node) Span { return Span{n.start(), n.Span.End} }

// At returns the deepest node whose key or value holds or touches offset, or nil.
// In TOML, blank space belongs to the table above it.
func (d *Document) At(offset int) *Node {
	switch {
	case d.Root == nil:
		return nil
	case d.TOML:
		return d.atTOML(offset)
	case !d.Root.Span.Contains(offset):
		return nil
	}
	return d.descend(d.Root, offset)
}

func (d *Document) descend(n *Node, offset int) *Node {
	if child := d.childAt(n, offset); child != nil {
		return d.descend(child, offset)
	}
	return n
}

func (d *Document) childAt(n *Node, offset int) *Node {
	i := sort.Search(len(n.Children), func(i int) bool { return n.Children[i].start() > offset })
	if i > 0 && offset <= n.Children[i-1].Span.End && n.Children[i-1].form != dottedInline {
		return n.Children[i-1]
	}
	if !d.TOML {
		return nil
	}
	// The pairs of a dotted key may lie on both sides of its siblings.
	for _, child := range n.Children[:i] {
		if child.form == dottedInline {
			if found := d.childAt(child, offset); found != nil {
				return found
			}
		}
	}
	return nil
}

func (d *Document) atTOML(offset int) *Node {
	i := sort.Search(len(d.keys), func(i int) bool { return d.keys[i].span.Start > offset })
	if i > 0 && d.keys[i-1].span.Contains(offset) {
		return d.keys[i-1].node
	}
	s := d.statementAt(offset)
	switch {
	case s == nil:
		return d.Root
	case s.isHeader() || offset > s.span.End:
		return s.table
	}
	return d.descend(s.node, offset)
}

// HasComments reports whether a comment starts inside span.
func (d *Document) HasComments(span Span) bool { return len(d.commentsIn(span)) > 0 }

func (d *Document) commentsIn(span Span) []Span {
	return d.Comments[d.commentFrom(span.Start):d.commentFrom(max(span.Start, span.End))]
}

func (d *Document) commentFrom(offset int) int {
	return sort.Search(len(d.Comments), func(i int) bool { return d.Comments[i].Start >= offset })
}

// RemoveComment returns the edit that deletes a comment, with its line if it is alone there.
func (d *Document) RemoveComment(comment Span) Edit {
	before, after := blanksBefore(d.Text, comment.Start), skipBlanks(d.Text, comment.End)
	_, first := d.lead(comment.Start)
	switch last := atLineEnd(d.Text, after); {
	case first && last:
		return Edit{Span: Span{before, nextLine(d.Text, after)}}
	case last:
		return Edit{Span: Span{before, after}}
	case strings.HasSuffix(d.Text[:before], "*/"): // the blanks before it go with that comment
		return Edit{Span: comment}
	case !first && strings.IndexByte(",]}", d.Text[after]) >= 0:
		return Edit{Span: Span{before, comment.End}}
	case d.HasComments(Span{after, after + 1}) && !first:
		return Edit{Span: Span{before, comment.End}}
	case d.HasComments(Span{after, after + 1}):
		return Edit{Span: comment}
	}
	return Edit{Span: Span{comment.Start, after}}
}
