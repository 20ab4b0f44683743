package syntax

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// cursor is a place in the text, and what recovery needs to know of its line.
type cursor struct {
	pos    int
	first  int // the offset of the line's first token
	indent int
}

func (p *jsonParser) startLine(start int) {
	p.pos = skipBlanks(p.text, start)
	p.first, p.indent = p.pos, p.pos-start
}

func (p *jsonParser) startsLine() bool { return p.pos == p.first }
func (p *jsonParser) atEnd() bool      { return p.pos >= len(p.text) }

func (p *jsonParser) peek() byte {
	if p.atEnd() {
		return 0
	}
	return p.text[p.pos]
}

func (p *jsonParser) atValue() bool { return !p.atEnd() && strings.IndexByte(",:]};", p.peek()) < 0 }

func (p *jsonParser) atQuote() bool {
	if c := p.peek(); c < utf8.RuneSelf {
		return c == '"' || c == '\''
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.pos:])
	return isQuote(r)
}

// atQuotedKey reports whether a string and a colon come next.
func (p *jsonParser) atQuotedKey() bool {
	if p.peek() != '"' {
		return false
	}
	end, _ := scanString(p.text, p.pos+1)
	return strings.HasPrefix(p.text[end:], `"`) && strings.HasPrefix(p.text[skipBlanks(p.text, end+1):], ":")
}

func (p *jsonParser) lastChar(end int) Span {
	_, size := utf8.DecodeLastRuneInString(p.text[:end])
	return Span{end - size, end}
}

// skip passes over white space and comments.
func (p *jsonParser) skip() {
	for p.pos < len(p.text) {
		switch c := p.text[p.pos]; {
		case isBlank(c):
			p.pos++
		case isLineBreak(c):
			p.startLine(p.pos + 1)
		case c == '"', c == ',', '/' < c && c < utf8.RuneSelf, !p.skipUnusual():
			return
		}
	}
}

// skipUnusual passes over a comment or an odd space, and reports whether there was one.
func (p *jsonParser) skipUnusual() bool {
	start, rest := p.pos, p.text[p.pos:]
	fresh := p.pos >= p.seen // a look ahead may have recorded it already
	switch r, size := utf8.DecodeRuneInString(rest); {
	case strings.HasPrefix(rest, "/*"):
		p.blockComment(fresh)
	case strings.HasPrefix(rest, "//"):
		p.pos = lineEnd(p.text, start)
		if fresh {
			p.doc.Comments = append(p.doc.Comments, Span{start, p.pos})
		}
	case r == '#':
		p.pos = lineEnd(p.text, start)
		if fresh {
			// Not safe: the host may allow no comments at all.
			p.reportOnce(malformed(p.current, Span{start, p.pos}, `"#" does not start a comment in JSON`).
				repaired(`Replace "#" with "//"`, false, Edit{Span{start, start + 1}, "//"}))
		}
	case isOddSpace(r):
		p.pos += size
		if fresh {
			p.reportOnce(oddSpace(p.current, Span{start, p.pos}, r))
		}
		if start == p.first {
			p.pos = skipBlanks(p.text, p.pos)
			p.first = p.pos
			p.indent += p.pos - start - size + 1
		}
	default:
		return false
	}
	p.seen = max(p.seen, p.pos)
	return true
}

func (p *jsonParser) blockComment(fresh bool) {
	start := p.pos
	if length := strings.Index(p.text[start+2:], "*/"); length >= 0 {
		p.pos += length + len("/**/")
		if fresh {
			p.doc.Comments = append(p.doc.Comments, Span{start, p.pos})
		}
		return
	}
	p.pos = len(p.text)
	if fresh {
		p.garbled(malformed(p.current, Span{start, start + 2}, "this comment is not closed"))
	}
}

func (p *jsonParser) placeholder(n *Node) bool {
	rest := p.text[p.pos+1:]
	if !strings.HasPrefix(rest, "env:") && !strings.HasPrefix(rest, "file:") {
		return false
	}
	end := strings.IndexAny(rest, "{}\"'\r\n")
	if end < 0 || rest[end] != '}' || strings.Contains(rest[:end], ": ") {
		return false
	}
	n.Kind, n.Text = Placeholder, p.text[p.pos:p.pos+end+2]
	p.pos += len(n.Text)
	p.doc.Placeholders = append(p.doc.Placeholders, n)
	return true
}

// bareKey reads a key without quotes, or with only the closing one.
func (p *jsonParser) bareKey() string {
	rest := p.text[p.pos:]
	_, first := utf8.DecodeRuneInString(rest)
	end := len(rest)
	if i := strings.IndexAny(rest[first:], ":=,{}[]\"\r\n"); i >= 0 {
		end = first + i
	}
	key := strings.TrimRight(rest[:end], " \t")
	p.pos += len(key)
	if p.peek() == '"' {
		p.pos++
	}
	return key
}

func inWord(c byte) bool { return isBareKeyChar(rune(c)) || c == '.' || c == '+' }

func startsComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

// word reads a value that is neither a string nor a list.
func (p *jsonParser) word(n *Node) {
	end := p.pos
	for end < len(p.text) && inWord(p.text[end]) {
		end++
	}
	span := Span{p.pos, end}
	word := p.text[p.pos:end]
	spelling, python := pythonWords[word]
	if !python {
		spelling = word
	}
	switch {
	case !endsToken(p.text, end) || strings.HasPrefix(p.text[end:], ":"):
	case spelling == "true" || spelling == "false":
		n.Kind = Bool
	case spelling == "null":
		n.Kind = Null
	case json.Valid([]byte(word)):
		n.Kind = Number
	}
	if n.Kind == Missing {
		p.bareValue(n)
		return
	}
	n.Text = spelling
	p.pos = end
	if python {
		p.reportOnce(pythonWord(n, span, word))
	}
}

// bareValue reads text that lacks its quotes, up to the end of the item.
func (p *jsonParser) bareValue(n *Node) {
	start, open := p.pos, 0
	for p.pos++; !atLineEnd(p.text, p.pos); p.pos++ {
		c := p.peek()
		switch c {
		case '{', '[':
			open++
		case '}', ']':
			open--
		}
		comment := isBlank(c) && startsComment(p.text[p.pos+1:])
		if open < 0 || c == ',' || comment {
			break
		}
	}
	p.pos = max(start+1, blanksBefore(p.text, p.pos))
	span := Span{start, p.pos}
	n.Text = p.doc.slice(span)
	content, halfQuoted := strings.CutSuffix(n.Text, `"`)
	problem := malformed(n, span, "this value is not in double quotes")
	switch {
	case strings.Trim(n.Text, ".…") == "":
		problem.Message = "an ellipsis stands in place of a value"
	case strings.Trim(n.Text, "+-.0123456789eE") == "" && strings.Count(n.Text, ".") < 2 && strings.ContainsAny(n.Text, "0123456789"):
		problem.Message = "this number is not written as JSON requires"
	case strings.Contains(content, `"`):
	case halfQuoted:
		problem.Message = "the opening quote of this string is missing"
		problem = problem.repaired("Insert the quote", false, insertion(start, `"`))
	default:
		problem = problem.repaired("Put it in quotes", false, Edit{span, Quote(content)})
	}
	p.garbled(problem)
}

// endsToken reports whether a value or key may end just before i.
func endsToken(text string, i int) bool {
	if i >= len(text) {
		return true
	}
	switch text[i] {
	case ',', ':', ']', '}', ' ', '\n', '\r', '\t', ';', '=':
		return true
	}
	r, _ := utf8.DecodeRuneInString(text[i:])
	return startsComment(text[i:]) || isOddSpace(r)
}

// endsItem reports whether punctuation, a comment or the end of the line comes next.
func endsItem(text string, i int) bool {
	i = skipBlanks(text, i)
	return endsToken(text, i) || text[i] == '#'
}
