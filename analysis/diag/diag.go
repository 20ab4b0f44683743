// Package diag holds findings, and turns what a host does about a mistake into a severity and words.
package diag

import (
	"fmt"
	"mcpconf/analysis/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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
	Effect  Effect
	Message string
	// Fault, Outcome and Advice are the parts of a rule's Message: what is wrong, the effect in words, and what to do.
	Fault, Outcome, Advice string
	Span                   syntax.Span
	// Node is the key or value at fault, or the nearest that encloses Span. It may be nil.
	Node *syntax.Node
	// Pointer is the JSON pointer of Node, for a report. It repeats no secret.
	Pointer string
	// Server is the name of the server at fault, if any.
	Server string
	// Stops names the servers that are lost or cannot start, where Severity says less. IsHarmless is set where it says more.
	Stops      []string
	IsHarmless bool
	// Brief is a few words to stand before Server, where a file's findings of this rule are told in one line.
	Brief   string
	Related []Related
	Fixes   []Fix
	// Secret is set when the finding is on one that could move to another file.
	Secret *Secret
}

// Compose sets Message from its parts.
func (f *Finding) Compose() {
	f.Message = f.Fault + f.Effect.Link(f.Outcome)
	if f.Advice != "" {
		f.Message += "; " + f.Advice
	}
}

// Advise ends the message of a rule's finding with something to do.
func (f *Finding) Advise(advice string) {
	if f.Advice != "" {
		f.Advice += "; "
	}
	f.Advice += advice
	f.Compose()
}

// Secret says where a credential stands in the string that a finding is on.
type Secret struct {
	// Match is the credential itself, and Replaced the part of the string that gives way to Variable.
	Match, Replaced syntax.Span
	Variable        string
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
	// Reach is set when the fix comes first anywhere in that text, as after a paste, where the cursor is on no finding.
	Reach syntax.Span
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

// Invisible reports whether a character is a control, a line separator, or has no shape of its own.
func Invisible(r rune) bool {
	const joiner = '\u200d' // part of many emoji
	return !unicode.IsGraphic(r) && r != joiner
}

// Escape spells out invalid bytes and the chosen characters, so that text from a config or a server cannot act on what shows it.
func Escape(text string, chosen func(rune) bool) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, chosen) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isInvalid := r == utf8.RuneError && size == 1
		if isInvalid || chosen(r) {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "s"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
