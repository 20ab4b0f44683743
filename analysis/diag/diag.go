// Package diag holds findings, and turns what a host does about a mistake into a severity and words.
package diag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpconf/analysis/syntax"
)

// Severity is how much a finding matters, spelt as in reports and settings.
type Severity string

// The severities. Info and Hint are advice, and never fail a run.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
	Hint    Severity = "hint"
	Off     Severity = "off"
)

// Worse returns the graver of two severities. One may be empty.
func Worse(a, b Severity) Severity {
	order := []Severity{Hint, Info, Warning, Error}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// Fails reports whether the severity is more than advice.
func (s Severity) Fails() bool { return s == Error || s == Warning }

// Finding is one mistake in a file.
type Finding struct {
	Rule     string
	Severity Severity
	// Effect is what the host does about it, where the message says so.
	Effect Effect
	// Consequence is the part of Message that words the effect.
	Consequence string
	Message     string
	Span        syntax.Span
	// Node is the key or value at fault, or the nearest that encloses Span. It may be nil.
	Node *syntax.Node
	// Pointer is the JSON pointer of Node, for a report. It repeats no secret.
	Pointer string
	// Server is the name of the server at fault, if any.
	Server string
	// Brief is a few words to stand before Server, where a file's findings of this rule are told in one line.
	Brief   string
	Related []Related
	Fixes   []Fix
	// ProjectFix plans a repair that changes other files too, and reports whether it can be made. It may be nil.
	// Only an editor offers it, and before the others.
	ProjectFix func() (ProjectFix, bool)
}

// Related is another place that has a part in a finding.
type Related struct {
	Path    string
	Span    syntax.Span
	Message string
}

// Fix is one way to repair a finding. It is safe when it is certainly what was meant, and loses nothing.
type Fix struct {
	Title string
	Safe  bool
	Edits []syntax.Edit
	// Variables are those that the user has to set afterwards.
	Variables []string
}

// ProjectFix is a repair that changes any of the project's files.
type ProjectFix struct {
	Title string
	Files []FileEdit
}

// FileEdit changes one file, and makes it if there is none.
type FileEdit struct {
	Path  string
	Edits []syntax.Edit
	// Private is set when the file gets a secret.
	Private bool
}

// Quote makes text from a config fit for a message: quoted, escaped and short.
func Quote(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		cut := longest - 1
		for !utf8.RuneStart(text[cut]) && cut > 0 {
			cut--
		}
		text = text[:cut] + "…"
	}
	return strconv.Quote(text)
}

// Label names a value in a message, without repeating it.
func Label(n *syntax.Node) string {
	switch {
	case n == nil || n.Parent == nil:
		return "the file"
	case n.IsMember():
		return Quote(n.Key)
	}
	return fmt.Sprintf("item %d of %s", n.Index()+1, Label(n.Parent))
}

// QuoteAll quotes each of some texts.
func QuoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return quoted
}

// List joins words as a sentence does: "a, b or c".
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
