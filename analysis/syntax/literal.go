package syntax

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"mcpconf/analysis/lazy"
)

// Quote returns s as a string literal that both JSON and TOML read.
func Quote(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == '"' || r == '\\' || r == utf8.RuneError || isControl(r) }) {
		return `"` + s + `"`
	}
	var b strings.Builder
	b.Grow(len(s) + 2)
	b.WriteByte('"')
	for _, r := range s {
		switch i := strings.IndexRune(escapedChars, r); {
		case i >= 0:
			b.WriteByte('\\')
			b.WriteByte(escapeLetters[i])
		case isControl(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// QuoteTOMLKey returns s as a TOML key, in quotes only if it needs them.
func QuoteTOMLKey(s string) string {
	if s == "" || strings.ContainsFunc(s, func(r rune) bool { return !isBareKeyChar(r) }) {
		return Quote(s)
	}
	return s
}

func isBareKeyChar(r rune) bool {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return true
	}
	return r == '-' || r == '_'
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func escaped(s string) string {
	quoted := Quote(s)
	return quoted[1 : len(quoted)-1]
}

// Escape returns text as it must be spelt inside the string n, and false if it cannot stand there.
func (d *Document) Escape(n *Node, text string) (string, bool) {
	switch raw := d.Raw(n); {
	case !n.Is(String):
		return "", false
	case strings.HasPrefix(raw, `"`):
		return escaped(text), true
	case d.TOML && !strings.Contains(text, "'") && !strings.ContainsFunc(text, isControl):
		return text, true
	}
	return "", false
}

// Inner returns the place in the file of n.Text[start:end].
func (d *Document) Inner(n *Node, start, end int) Span {
	if n.Kind != String && n.Kind != Placeholder {
		return n.Span
	}
	return d.inner(n.Span, n.Text, start, end)
}

// InnerKey returns the place in the file of n.Key[start:end].
func (d *Document) InnerKey(n *Node, start, end int) Span {
	return d.inner(n.KeySpan, n.Key, start, end)
}

func (d *Document) inner(literal Span, decoded string, start, end int) Span {
	raw := d.slice(literal)
	opener := d.openerLength(raw)
	at := func(offset int) int { return min(literal.Start+opener+max(offset, 0), literal.End) }
	takesNoEscapes := d.TOML && !strings.HasPrefix(raw, `"`)
	if closer := min(opener, len(`"""`)); takesNoEscapes || len(raw) == opener+len(decoded)+closer {
		return Span{at(start), at(max(start, end))}
	}
	// Unlike the end, the start lies after the line joins at its offset.
	ends := d.escapeEnds(Span{literal.Start + opener, literal.End})
	from := ends[sort.Search(len(ends), func(i int) bool { return ends[i].decoded > max(start, 0) })-1]
	i, exact := sort.Find(len(ends), func(i int) int { return max(end, 0) - ends[i].decoded })
	if !exact {
		i--
	}
	start, end = at(start+from.raw-from.decoded), at(end+ends[i].raw-ends[i].decoded)
	return Span{start, max(start, end)}
}

// escapeEnd is the place after an escape, in a string's decoded content and in its content as written.
type escapeEnd struct{ decoded, raw int }

// escapeEnds remembers its answer, since one string can have a great many findings.
func (d *Document) escapeEnds(content Span) []escapeEnd {
	if known, ok := d.escapes.Load(content); ok {
		return known.([]escapeEnd)
	}
	body, ends := d.slice(content), []escapeEnd{{}}
	for at := (escapeEnd{}); at.raw < len(body); {
		r, width := escapeAt(body[at.raw:], d.TOML)
		switch join := lineJoin(body[at.raw:]); {
		case d.TOML && join > 0:
			ends = append(ends, at)
			at.raw += join
		case width > 0:
			at = escapeEnd{at.decoded + utf8.RuneLen(r), at.raw + width}
		default:
			at = escapeEnd{at.decoded + 1, at.raw + 1}
			continue
		}
		ends = append(ends, at)
	}
	d.escapes.Store(content, ends)
	return ends
}

// openerLength counts the bytes of a string literal that come before its content.
func (d *Document) openerLength(raw string) int {
	if d.TOML && isMultiline(raw) {
		if atLineEnd(raw, 3) {
			return nextLine(raw, 3)
		}
		return 3
	}
	if r, size := utf8.DecodeRuneInString(raw); isQuote(r) {
		return size
	}
	return 0
}

func isMultiline(literal string) bool {
	return strings.HasPrefix(literal, `"""`) || strings.HasPrefix(literal, `'''`)
}

// lineJoin is the length of TOML's backslash at the end of a line, with the space it swallows.
func lineJoin(s string) int {
	if s[0] != '\\' || !atLineEnd(s, skipBlanks(s, 1)) {
		return 0
	}
	return len(s) - len(strings.TrimLeft(s[1:], whitespace))
}

const (
	escapeLetters = `"\bfnrt`
	escapedChars  = "\"\\\b\f\n\r\t"
)

// escapeAt decodes the escape that s starts with. The width is 0 if there is no valid one.
func escapeAt(s string, toml bool) (r rune, width int) {
	if len(s) < 2 || s[0] != '\\' {
		return 0, 0
	}
	switch i := strings.IndexByte(escapeLetters, s[1]); {
	case i >= 0:
		return rune(escapedChars[i]), 2
	case !toml && s[1] == '/':
		return '/', 2
	case !toml && s[1] == 'u':
		return utf16Escape(s)
	case !toml:
		return 0, 0
	}
	switch s[1] {
	case 'e':
		return 0x1b, 2
	case 'x':
		r, width = hexEscape(s, 2)
	case 'u':
		r, width = hexEscape(s, 4)
	case 'U':
		r, width = hexEscape(s, 8)
	}
	if !utf8.ValidRune(r) {
		return 0, 0
	}
	return r, width
}

func utf16Escape(s string) (rune, int) {
	r, width := hexEscape(s, 4)
	if !utf16.IsSurrogate(r) {
		return r, width
	}
	if strings.HasPrefix(s[width:], `\u`) {
		low, _ := hexEscape(s[width:], 4)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 2 * width
		}
	}
	return utf8.RuneError, width
}

func hexEscape(s string, digits int) (rune, int) {
	if len(s) >= 2+digits {
		if code, err := strconv.ParseUint(s[2:2+digits], 16, 31); err == nil {
			return rune(code), 2 + digits
		}
	}
	return 0, 0
}

// unescape decodes the content of a string, and reports whether all its escapes are valid.
func unescape(body string, toml bool) (string, bool) {
	var b strings.Builder
	valid := true
	for {
		i := strings.IndexByte(body, '\\')
		if i < 0 {
			break
		}
		b.WriteString(body[:i])
		r, width := escapeAt(body[i:], toml)
		if join := lineJoin(body[i:]); toml && join > 1 && strings.Contains(body[i:i+join], "\n") {
			body = body[i+join:]
			continue
		}
		if width == 0 {
			r, width, valid = '\\', 1, false
		}
		b.WriteRune(r)
		body = body[i+width:]
	}
	if b.Len() == 0 {
		return body, valid
	}
	return b.String() + body, valid
}

var windowsPath = lazy.Regexp(`(^|[^A-Za-z0-9])[A-Za-z]:\\|^(\\\\\w|\.\.?\\|~\\|%\w+%\\|\$\{[^}]+\}\\)`)

// backslashProblem describes a string whose backslashes were meant literally, and
// returns its content with them doubled. Those that are doubled already stay.
func backslashProblem(n *Node, span Span, body string, toml bool) (Problem, string) {
	var b strings.Builder
	path, ambiguous := windowsPath().MatchString(body), false
	if path && strings.HasPrefix(body, `\\`) && !strings.Contains(body[2:], `\\`) {
		b.WriteString(`\\`) // \\server\share
	}
	for i := 0; i < len(body); i++ {
		b.WriteByte(body[i])
		if body[i] != '\\' {
			continue
		}
		r, width := escapeAt(body[i:], toml)
		isBackslashOrQuote := r == '\\' || r == '"'
		if width == 2 && isBackslashOrQuote {
			i++
			b.WriteByte(body[i])
			continue
		}
		// Outside a path, \n may be a line break and \' a quote.
		mayBeEscape := width > 0 && !path
		ambiguous = ambiguous || mayBeEscape || strings.HasPrefix(body[i:], `\'`)
		b.WriteByte('\\')
	}
	message := "a backslash in this string starts no valid escape"
	if path {
		message = "the backslashes in this Windows path are not doubled"
	}
	problem := Problem{Node: n, Span: span, Message: message}
	return problem.repaired("Double the backslashes", !ambiguous, Edit{span, b.String()}), b.String()
}
