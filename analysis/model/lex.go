package model

import (
	"iter"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

// Dialect says which shell a command line was written for.
type Dialect uint8

// The dialects.
const (
	// POSIX is a script for sh or bash.
	POSIX Dialect = iota
	// Loose is a line in a config, for any shell or none. It may hold Windows paths and <placeholders>, and has no comments.
	// The ">" of "pkg>=1.0" and the ";" of "Host=a;Port=1" are part of their words.
	Loose
	// Pasted is a line from a README, for bash, PowerShell or cmd. It may hold Windows paths, <placeholders>,
	// typographic quotes, "//" comments and a URL with a bare "&". Any of the three shells' marks continues it on the next line.
	Pasted
)

// LexemeKind is what a lexeme is to a shell.
type LexemeKind uint8

// The kinds of lexeme.
const (
	Word        LexemeKind = iota
	Operator               // "&&", "|", ";", a line break and the like
	Redirection            // ">", "2>&" and the like; the next word is its target
	Comment
	Unclosed // a word whose quote or "$(" runs to the end of the text
)

// Lexeme is one piece of a command line.
type Lexeme struct {
	Kind LexemeKind
	// Text is a word without its quotes and escapes, and anything else as it is written. Variables and "$(...)" stay as they are.
	Text string
	// Span is the lexeme's place in the line, with its quotes.
	Span syntax.Span
}

// Lexer divides command lines into lexemes.
type Lexer struct {
	Dialect Dialect
	// Respell, if set, returns what to put in a word for a variable or a "$(...)" that a shell would expand.
	Respell func(variable string) string
	// EndsAt, if set, is given the rest of the text at each character of a word that is not quoted. It reports whether the line ends there.
	EndsAt func(rest string) bool
}

// Lex returns all the lexemes of a line.
func Lex(line string, dialect Dialect) []Lexeme {
	return slices.Collect(Lexer{Dialect: dialect}.Lexemes(line))
}

// Texts returns the text of each lexeme.
func Texts(lexemes []Lexeme) []string {
	var texts []string
	for _, lexeme := range lexemes {
		texts = append(texts, lexeme.Text)
	}
	return texts
}

// Lexemes yields the lexemes of a line.
func (l Lexer) Lexemes(line string) iter.Seq[Lexeme] {
	return func(yield func(Lexeme) bool) {
		c := cursor{Lexer: l, text: line, variables: scanner{text: line}}
		for c.skipBlanks(); c.rest() != ""; c.skipBlanks() {
			start := c.at
			kind, text := c.lexeme()
			if c.at == start || !yield(Lexeme{kind, text, syntax.Span{Start: start, End: c.at}}) {
				return
			}
		}
	}
}

// A cursor is a lexer's place in one line.
type cursor struct {
	Lexer
	text      string
	at        int
	variables scanner
}

func (c *cursor) rest() string { return c.text[c.at:] }

// take passes over the next n bytes, and returns them.
func (c *cursor) take(n int) string {
	c.at += n
	return c.text[c.at-n : c.at]
}

func (c *cursor) lexeme() (LexemeKind, string) {
	if c.atComment() {
		comment, _, _ := strings.Cut(c.rest(), "\n")
		comment, _, _ = strings.Cut(comment, "\r")
		return Comment, c.take(len(comment))
	}
	afterNumber := strings.TrimLeft(c.rest(), "0123456789")
	number := len(c.rest()) - len(afterNumber) // the 2 of "2>log"
	switch operator := c.operatorIn(afterNumber); {
	case strings.IndexAny(operator, "<>") == 0:
		return Redirection, c.take(number + len(operator))
	case number > 0 || operator == "":
		return c.word()
	case strings.HasPrefix(operator, "&>"):
		return Redirection, c.take(len(operator))
	default:
		return Operator, c.take(len(operator))
	}
}

func (c *cursor) atComment() bool {
	if c.Dialect == Pasted && strings.HasPrefix(c.rest(), "// ") {
		return true
	}
	return c.Dialect != Loose && c.rest()[0] == '#'
}

// operators has each before those that it starts with.
var operators = words("&>> <<< <<- && || |& &> >> >& >| << <& <> ; | & < >")

// operatorIn returns the operator or the redirection that text starts with, or "".
func (c *cursor) operatorIn(text string) string {
	if text == "" || c.placeholderLength(text) > 0 {
		return ""
	}
	switch text[0] {
	case '&', '|', ';', '<', '>':
		return operators[slices.IndexFunc(operators, func(operator string) bool { return strings.HasPrefix(text, operator) })]
	case '\n':
		return text[:1]
	case '(', ')': // elsewhere they may be those of "Program Files (x86)"
		if c.Dialect == POSIX {
			return text[:1]
		}
	case '`', '\r': // a POSIX word holds `command` whole
		if c.Dialect != POSIX {
			return text[:1]
		}
	}
	return ""
}

// placeholderLength returns the length of the "<your key>" that text starts with, or 0.
func (c *cursor) placeholderLength(text string) int {
	const longest = 63
	if c.Dialect == POSIX || len(text) < len("<a>") || text[0] != '<' || !isLetter(text[1]) {
		return 0
	}
	end := 1 + strings.IndexAny(text[1:min(len(text), longest)], "<>\n\"'")
	if text[end] != '>' || text[end-1] == ' ' { // "<in >out" is two redirections
		return 0
	}
	return end + 1
}

func (c *cursor) skipBlanks() {
	for c.rest() != "" {
		n := max(c.blankLength(), c.continuationLength())
		if n == 0 {
			return
		}
		c.at += n
	}
}

// blankLength returns the length of the character at the cursor if it divides words, or 0.
func (c *cursor) blankLength() int {
	const noBreakSpace = "\u00a0"
	switch next := c.rest()[0]; {
	case next == ' ', next == '\t':
		return 1
	case c.Dialect == Loose && isLineBreak(next):
		return 1
	case c.Dialect == Pasted && strings.HasPrefix(c.rest(), noBreakSpace):
		return len(noBreakSpace)
	}
	return 0
}

// continuationLength returns the length of the mark and the line break that continue the line at the cursor, or 0.
func (c *cursor) continuationLength() int {
	rest := c.rest()
	if strings.HasPrefix(rest, "\\\n") {
		return 2
	}
	if c.Dialect != Pasted || !strings.ContainsAny(rest[:1], "\\`^") {
		return 0
	}
	after := strings.TrimLeft(rest[1:], " \t")
	if after == "" || !isLineBreak(after[0]) {
		return 0
	}
	return len(rest) - len(strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n"))
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }
