package model

import (
	"strconv"
	"strings"
)

// A wordReader takes the quotes and escapes out of one word.
type wordReader struct {
	*cursor
	out strings.Builder
	// inPath is set once a backslash was taken for a Windows path's.
	inPath bool
	kind   LexemeKind
}

func (c *cursor) word() (LexemeKind, string) {
	w := wordReader{cursor: c, kind: Word}
	for c.rest() != "" && !w.atEnd() {
		if c.EndsAt != nil && c.EndsAt(c.rest()) {
			c.text = c.text[:c.at]
			break
		}
		w.readUnquoted()
	}
	return w.kind, w.out.String()
}

// atEnd reports whether a blank or an operator ends the word at the cursor.
func (w *wordReader) atEnd() bool {
	if w.blankLength() > 0 {
		return true
	}
	operator := w.operatorIn(w.rest())
	switch {
	case operator == "", w.continuationLength() > 0:
		return false
	case w.Dialect == Loose:
		return operator == "&&" || operator == "`" || strings.HasPrefix(w.rest(), operator+" ")
	case w.Dialect == Pasted && operator == "&":
		return !strings.Contains(w.out.String(), "://")
	}
	return true
}

func (w *wordReader) readUnquoted() {
	rest := w.rest()
	switch {
	case w.continuationLength() > 0:
		w.at += w.continuationLength()
	case rest[0] == '"':
		w.readQuoted(`"`, `"`, w.readExpanded)
	case rest[0] == '\'' && !w.inPath: // C:\Users\O'Brien
		w.readQuoted("'", "'", w.readLiteral)
	case strings.HasPrefix(rest, "$'"):
		w.readQuoted("$'", "'", w.readCharacterEscape)
	case w.Dialect == Pasted && strings.HasPrefix(rest, "“"):
		w.readQuoted("“", "”", w.readExpanded)
	case w.Dialect == Pasted && strings.HasPrefix(rest, "‘"):
		w.readQuoted("‘", "’", w.readLiteral)
	case rest[0] == '\\':
		w.readBackslash(false)
	case w.placeholderLength(rest) > 0:
		w.keep(w.placeholderLength(rest))
	default:
		w.readExpanded()
	}
}

// keep puts the next n bytes into the word as they are.
func (w *wordReader) keep(n int) { w.out.WriteString(w.take(n)) }

func (w *wordReader) readQuoted(opening, closing string, readNext func()) {
	w.at += len(opening)
	for !strings.HasPrefix(w.rest(), closing) {
		if w.rest() == "" {
			w.kind = Unclosed
			return
		}
		readNext()
	}
	w.at += len(closing)
}

func (w *wordReader) readLiteral() { w.keep(1) }

// readCharacterEscape reads a character of $'a\tb'.
func (w *wordReader) readCharacterEscape() {
	r, isUnicode, tail, err := strconv.UnquoteChar(w.rest(), '\'')
	switch {
	case strings.HasPrefix(w.rest(), `\"`):
		w.at++
		w.keep(1)
	case err != nil || w.rest()[0] != '\\':
		w.keep(1)
	case isUnicode:
		w.out.WriteRune(r)
		w.at = len(w.text) - len(tail)
	default:
		w.out.WriteByte(byte(r))
		w.at = len(w.text) - len(tail)
	}
}

// readExpanded reads what comes next as between double quotes.
func (w *wordReader) readExpanded() {
	if w.rest()[0] == '\\' {
		w.readBackslash(true)
		return
	}
	switch n := w.variableLength(); {
	case n < 0:
		w.kind = Unclosed
		w.keep(len(w.rest()))
	case n > 0 && w.Respell != nil:
		w.out.WriteString(w.Respell(w.take(n)))
	default:
		w.keep(max(n, 1))
	}
}

// variableLength returns the length of the variable or the command's output at the cursor: 0 if there is none, -1 if it has no end.
func (w *wordReader) variableLength() int {
	rest := w.rest()
	if strings.HasPrefix(rest, "$(") {
		return closedLength(rest, len("$("), ')', 0)
	}
	if rest[0] == '`' && w.Dialect == POSIX {
		return closedLength(rest, len("`"), '`', 0)
	}
	if v := w.variables.at(w.at); v.Form != 0 {
		return v.End - w.at
	}
	return 0
}

// closedLength returns the length of text up to and with the closer, which it looks for from an offset. It is -1 if there is none.
// Quotes and brackets nest, as in $(cat "$(dirname "a)")/key").
func closedLength(text string, from int, closer byte, depth int) int {
	const deepest = 32
	for i := from; 0 <= i && i < len(text) && depth < deepest; {
		switch c := text[i]; {
		case c == closer:
			return i + 1
		case closer == '\'':
			i++
		case c == '\\':
			i += 2
		case closer == '"' && strings.HasPrefix(text[i:], "$("):
			i = closedLength(text, i+2, ')', depth+1)
		case closer != ')':
			i++
		case c == '(':
			i = closedLength(text, i+1, ')', depth+1)
		case c == '"', c == '\'':
			i = closedLength(text, i+1, c, depth+1)
		default:
			i++
		}
	}
	return -1
}

func (w *wordReader) readBackslash(quoted bool) {
	rest := w.rest()
	switch {
	case w.continuationLength() > 0:
		w.at += w.continuationLength()
	case len(rest) == 1:
		w.keep(1)
	case w.Dialect != POSIX && w.atNetworkPath():
		w.inPath = true
		w.keep(2)
	case w.Dialect != POSIX && w.atPathSeparator():
		w.inPath = true
		w.keep(1)
	case quoted && !strings.ContainsAny(rest[1:2], "\"\\$`"):
		w.keep(1)
	default:
		w.at++
		w.keep(1)
	}
}

// atNetworkPath reports whether a path such as \\server\share starts at the cursor.
func (w *wordReader) atNetworkPath() bool {
	startsValue := w.out.Len() == 0 || strings.HasSuffix(w.out.String(), "=")
	after, ok := strings.CutPrefix(w.rest(), `\\`)
	if !startsValue || !ok {
		return false
	}
	end := strings.IndexAny(after, "\\ \"'")
	return end > 0 && after[end] == '\\' && !strings.HasPrefix(after[end:], `\\`)
}

// atPathSeparator reports whether the backslash at the cursor is more likely a Windows path's than an escape.
func (w *wordReader) atPathSeparator() bool {
	next, after := w.rest()[1], w.rest()[2:]
	inPath := w.inPath || endsInDrive(w.out.String())
	switch {
	case next == '\\': // a README for bash writes "C:\\Data"
		return inPath && w.Dialect == Loose
	case next == '"': // "C:\Data\" ends here, and "{\"match\":\"\d\"}" goes on
		endsWord := after == "" || after[0] == ' ' || isLineBreak(after[0])
		return inPath && endsWord
	case next == '$' && w.Dialect == Loose: // no backslash keeps a host from expanding ${name}
		return inPath || strings.HasPrefix(after, "{")
	}
	needsNoEscape := isAlphanumeric(next) || next >= 0x80 || strings.IndexByte("._-@%", next) >= 0
	return inPath || needsNoEscape
}

// endsInDrive is true of "C:" and "--root=C:", and not of "https:".
func endsInDrive(text string) bool {
	n := len(text)
	if n < 2 || text[n-1] != ':' || !isLetter(text[n-2]) {
		return false
	}
	return n == 2 || !isAlphanumeric(text[n-3])
}
