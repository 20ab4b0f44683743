package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// lookahead bounds the search for the true end of a broken string, which keeps parsing linear.
const lookahead = 512

// scanString returns the offset of the quote or line end that stops the content
// starting at i, and whether that content needs no decoding.
func scanString(text string, i int) (end int, plain bool) {
	plain = true
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c > '"' && c != '\\':
		case c == '"' || isLineBreak(c):
			return i, plain
		case c == '\\':
			plain = false
			if !atLineEnd(text, i+1) {
				i++
			}
		case c < ' ':
			plain = false
		}
	}
	return i, plain
}

// quoted reads a string that is the key or the value of n.
func (p *jsonParser) quoted(n *Node, isKey bool) string {
	if p.peek() != '"' {
		return p.misquotedString(n)
	}
	body := Span{Start: p.pos + 1}
	var plain bool
	body.End, plain = scanString(p.text, body.Start)
	closed := !atLineEnd(p.text, body.End)
	if !closed || !endsToken(p.text, body.End+1) {
		return p.brokenString(n, body, closed, isKey)
	}
	p.pos = body.End + 1
	if plain {
		return p.doc.slice(body)
	}
	return p.decode(n, body)
}

func (p *jsonParser) decode(n *Node, body Span) string {
	raw := p.doc.slice(body)
	text, valid := unescape(raw, false)
	if !valid {
		return p.literalBackslashes(n, body)
	}
	var edits []Edit
	for i := body.Start; i < body.End && len(edits) < maxProblems; i++ {
		if c := p.text[i]; c < ' ' {
			edits = append(edits, Edit{Span{i, i + 1}, escaped(string(c))})
		}
	}
	if len(edits) > 0 {
		c := p.text[edits[0].Span.Start]
		name := fmt.Sprintf("a control character (%U)", c)
		if c == '\t' {
			name = "a tab"
		} else if isLineBreak(c) {
			name = "a line break"
		}
		p.fault(malformed(n, edits[0].Span, "this string holds "+name+" that is not escaped").repaired("Escape it", c == '\t', edits...))
	}
	return text
}

func (p *jsonParser) literalBackslashes(n *Node, body Span) string {
	problem, doubled := backslashProblem(n, body, p.doc.slice(body), false)
	p.fault(problem)
	text, _ := unescape(doubled, false)
	return text
}

// brokenString finds where a string was meant to end, when it runs to the end
// of its line or other text is stuck to its closing quote.
func (p *jsonParser) brokenString(n *Node, body Span, closed, isKey bool) string {
	raw := p.doc.slice(body)
	for i, r := range raw {
		at := body.Start + i
		isCurly := r == '”' || r == '“'
		if quote := (Span{at, at + len("”")}); isCurly && endsItem(p.text, quote.End) {
			p.pos = quote.End
			p.reportOnce(curlyQuotes(n, quote, Edit{quote, `"`}))
			return p.decode(n, Span{body.Start, at})
		}
		if r == '"' && endsItem(p.text, at+1) && windowsPath().MatchString(raw[:min(i, lookahead)]) { // "C:\dir\"
			p.pos = at + 1
			return p.literalBackslashes(n, Span{body.Start, at})
		}
	}
	if !closed {
		return p.unclosedString(n, body, isKey)
	}
	// In ["a, "b"] the quote that seems to close the first string opens the second.
	separator := ","
	if isKey {
		separator = ":"
	}
	if before := strings.TrimRight(raw, " \t[{"); strings.HasSuffix(before, separator) {
		return p.missingQuote(n, Span{body.Start, body.Start + len(before) - 1})
	}
	if end, edits := p.innerQuotes(body.End); !isKey && edits != nil {
		p.pos = end + 1
		p.garbled(malformed(n, edits[0].Span, "a quote inside this string is not escaped").repaired("Escape the quotes", false, edits...))
		text, _ := unescape(p.text[body.Start:end], false)
		return text
	}
	p.pos = body.End + 1
	return p.decode(n, body)
}

// innerQuotes looks along the line, from the quote at start, for one that ends the item.
func (p *jsonParser) innerQuotes(start int) (end int, edits []Edit) {
	if strings.HasPrefix(p.text[start:], `""`) && !endsItem(p.text, start+2) {
		return 0, nil // two strings without a comma
	}
	window := p.text[:min(len(p.text), start+lookahead)]
	for end = start; !atLineEnd(window, end); end, _ = scanString(window, end+1) {
		closesInnerKey := len(edits)%2 == 1 && strings.HasPrefix(p.text[end+1:], ":") // as in "{"a": 1}"
		if end > start && endsItem(p.text, end+1) && !closesInnerKey {
			return end, edits
		}
		edits = append(edits, Edit{Span{end, end + 1}, `\"`})
	}
	return 0, nil
}

func (p *jsonParser) unclosedString(n *Node, body Span, isKey bool) string {
	raw := p.doc.slice(body)
	if colon := strings.IndexByte(raw[:min(len(raw), lookahead)], ':'); isKey && colon >= 0 {
		return p.missingQuote(n, Span{body.Start, body.Start + colon})
	}
	window := p.text[body.End:min(len(p.text), body.End+lookahead)]
	if i := strings.IndexByte(window, '"'); !isKey && i > 0 && window[i-1] != '\\' && endsItem(p.text, body.End+i+1) {
		if before := window[:i]; !strings.ContainsAny(before, "{}[]") && !strings.HasSuffix(raw, ",") && !isBlank(before[i-1]) {
			p.pos = body.End + i + 1
			return p.decode(n, Span{body.Start, body.End + i})
		}
	}
	// The punctuation at the end of the line is not content, but the brace of ${NAME} is.
	content := strings.TrimRight(raw, " \t,]}")
	for open := strings.Count(content, "{") - strings.Count(content, "}"); open > 0 && strings.HasPrefix(raw[len(content):], "}"); open-- {
		content = raw[:len(content)+1]
	}
	return p.missingQuote(n, Span{body.Start, body.Start + len(content)})
}

func (p *jsonParser) missingQuote(n *Node, body Span) string {
	p.pos = body.End
	p.garbled(unclosedString(n, Span{body.Start - 1, body.End}, `"`))
	text, _ := unescape(p.doc.slice(body), false)
	return text
}

func unclosedString(n *Node, span Span, quote string) Problem {
	return malformed(n, span, "the closing quote of this string is missing").
		repaired("Insert the quote", false, insertion(span.End, quote))
}

// misquotedString reads a string in single or curly quotes.
func (p *jsonParser) misquotedString(n *Node) string {
	start := p.pos
	opener, size := utf8.DecodeRuneInString(p.text[start:])
	closers := closersOf(opener)
	var body strings.Builder // as it must be between double quotes
	sure := true
	for p.pos += size; !atLineEnd(p.text, p.pos); {
		r, size := utf8.DecodeRuneInString(p.text[p.pos:])
		char := p.text[p.pos : p.pos+size]
		p.pos += size
		switch next := p.peek(); {
		case strings.ContainsRune(closers, r) && endsItem(p.text, p.pos):
			span := Span{start, p.pos}
			edit := Edit{span, `"` + body.String() + `"`}
			problem := curlyQuotes(n, span, edit)
			if opener == '\'' {
				problem.Message, problem.Repair = "single quotes stand in place of double ones", "Use double quotes"
			}
			problem.Safe = sure
			p.reportOnce(problem)
			text, _ := unescape(body.String(), false)
			return text
		case r == '\\' && next == '\'' && !endsItem(p.text, p.pos+1):
			char = "'"
			p.pos++
		case r == '\\' && next == '\\', r == '\\' && next == '"':
			char += string(next)
			p.pos++
		case r == '\\' && next == '\'', r == '\\' && next >= utf8.RuneSelf:
			char = `\\`
		case strings.ContainsRune(closers, r):
			sure = false // it may be a missing comma
			fallthrough
		case r == '"':
			char = escaped(char)
		}
		body.WriteString(char)
	}
	p.garbled(malformed(n, Span{start, p.pos}, "this string is not in straight double quotes"))
	return body.String()
}
