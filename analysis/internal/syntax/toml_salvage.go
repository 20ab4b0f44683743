package syntax

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	tomlKey     = `(?:[\w-]+|"[^"\n]*"|'[^'\n]*')`
	tomlKeyPath = tomlKey + `(?:[ \t]*\.[ \t]*` + tomlKey + `)*`
)

var startsStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t]*(?:` + tomlKeyPath + `[ \t]*=|\[\[?[ \t]*[A-Za-z_][^,\]]*\]\]?[ \t]*(?:#|$))`)
})

// salvage keeps what it can of the statement that go-toml gave up on at failedAt, and passes over the rest.
func (p *tomlParser) salvage(failedAt int, why string) {
	if strings.Contains(why, "nested more than") {
		p.tooDeep = &Span{failedAt, min(failedAt+1, len(p.text))}
	}
	if p.tooDeep != nil {
		return
	}
	p.skip("")
	if failedAt < p.pos { // in a comment, or at a line end
		p.report(malformed(p.table, p.charAt(failedAt), "a control character is not allowed here"))
		return
	}
	before := p.pos
	if p.skipOddSpaces(); p.pos > before {
		return
	}
	if strings.HasPrefix(p.text[p.pos:], "[") {
		p.salvageHeader()
	} else {
		p.salvagePair(failedAt)
	}
	p.pos = nextLine(p.text, p.pos)
}

func (p *tomlParser) charAt(offset int) Span {
	_, size := utf8.DecodeRuneInString(p.text[offset:])
	return Span{offset, offset + size}
}

// skipOddSpaces passes over blanks, and reports whether some were not plain ones.
func (p *tomlParser) skipOddSpaces() (found bool) {
	for {
		p.pos = skipBlanks(p.text, p.pos)
		r, size := utf8.DecodeRuneInString(p.text[p.pos:])
		if !isOddSpace(r) {
			return found
		}
		p.habit(oddSpace(p.table, Span{p.pos, p.pos + size}, r))
		p.pos, found = p.pos+size, true
	}
}

// looseKeys reads a dotted key whose parts may lack their quotes, and returns the edits that add those.
func (p *tomlParser) looseKeys() (keys []mention, quoting []Edit) {
	first := len(p.doc.keys)
	for {
		start := skipBlanks(p.text, p.pos)
		end, _ := p.stringEnd(start)
		quoted := end > start
		for !quoted && !atLineEnd(p.text, end) && strings.IndexByte(".=:[]{}#,\"", p.text[end]) < 0 {
			end++
		}
		raw := strings.TrimRightFunc(p.text[start:end], func(r rune) bool { return r == ' ' || r == '\t' || isOddSpace(r) })
		if raw == "" {
			break
		}
		key := mention{span: Span{start, start + len(raw)}, name: strings.TrimFunc(raw, isQuote)}
		if raw[0] != '"' && raw[0] != '\'' && QuoteTOMLKey(raw) != raw {
			quoting = append(quoting, Edit{key.span, Quote(key.name)})
		}
		p.doc.keys, p.pos = append(p.doc.keys, key), key.span.End
		dot := skipBlanks(p.text, p.pos)
		if !strings.HasPrefix(p.text[dot:], ".") {
			break
		}
		p.pos = dot + 1
	}
	return p.doc.keys[first:], quoting
}

func unquotedKey(n *Node, quoting []Edit) Problem {
	return malformed(n, quoting[0].Span, "a key with such characters needs straight quotes").
		repaired("Put the key in quotes", false, quoting...)
}

func (p *tomlParser) salvageHeader() {
	start, closer := p.pos, "]"
	if strings.HasPrefix(p.text[start:], "[[") {
		closer = "]]"
	}
	p.pos += len(closer)
	keys, quoting := p.looseKeys()
	nameEnd := p.pos
	unnamed := len(keys) == 0 || keys[len(keys)-1].span.End < nameEnd
	p.pos = skipBlanks(p.text, p.pos)
	closed := strings.HasPrefix(p.text[p.pos:], closer)
	if closed {
		p.pos += len(closer)
	}
	if unnamed { // its pairs must not land in another table
		p.doc.keys = append(p.doc.keys, mention{span: Span{nameEnd, nameEnd}})
		keys = p.doc.keys[len(p.doc.keys)-len(keys)-1:]
	}
	span, known := Span{start, p.pos}, len(p.doc.Problems)
	p.header(keys, span, closer == "]]")
	p.doc.Problems = p.doc.Problems[:known] // a half-typed name is no duplicate
	problem := malformed(p.table, span, "this table header is not valid")
	switch odd := p.skipOddSpaces(); {
	case unnamed:
		problem.Message = "a name is missing in this table header"
	case len(quoting) > 0:
		problem = unquotedKey(p.table, quoting)
	case odd:
		return
	case !closed && atLineEnd(p.text, p.pos):
		problem.Message = `the closing "` + closer + `" of this table header is missing`
		problem = problem.repaired(`Insert "`+closer+`"`, false, insertion(nameEnd, closer))
	case closed && !atLineEnd(p.text, p.pos):
		problem.Message = "text follows this table header on its line"
	}
	p.report(problem)
}

func (p *tomlParser) salvagePair(failedAt int) {
	start := p.pos
	if strings.HasPrefix(p.text[start:], "//") {
		p.habit(malformed(p.table, Span{start, lineEnd(p.text, start)}, `"//" does not start a comment in TOML`).
			repaired(`Replace "//" with "#"`, true, Edit{Span{start, start + 2}, "#"}))
		return
	}
	keys, quoting := p.looseKeys()
	if len(keys) == 0 {
		problem := malformed(p.table, p.charAt(start), "a key is expected here")
		if strings.HasPrefix(p.text[start:], "{") && len(p.doc.statements) == 0 {
			problem.Message = "the file holds JSON, not TOML"
		}
		p.report(problem)
		p.pos = p.statementEnd(start)
		return
	}
	known := len(p.doc.Problems)
	n := p.define(p.table, keys)
	p.doc.Problems = p.doc.Problems[:known] // a half-typed key is no duplicate
	n.Span = Span{n.KeySpan.End, p.pos}
	n.markBroken()
	odd := p.skipOddSpaces()
	switch sign := p.charAt(p.pos); {
	case p.doc.slice(sign) == ":":
		p.habit(malformed(n, sign, `a colon stands in place of "="`).repaired(`Replace the colons with "="`, false, Edit{sign, " ="}))
		p.pos = p.statementEnd(p.pos)
	case p.doc.slice(sign) != "=" && atLineEnd(p.text, p.pos):
		p.report(noValue(n))
	case p.doc.slice(sign) != "=":
		p.report(malformed(n, n.KeySpan, `"=" is missing after this key`))
		p.pos = p.statementEnd(p.pos)
	default:
		if len(quoting) > 0 {
			p.report(unquotedKey(n, quoting))
		}
		p.pos++
		p.salvageValue(n, failedAt, odd || len(quoting) > 0)
	}
	n.Span.End = max(n.Span.End, p.pos)
	p.endStatement(start, n)
}

// statementEnd returns the end of the last line, from offset on, before one that looks like a new statement.
func (p *tomlParser) statementEnd(offset int) int {
	end := lineEnd(p.text, offset)
	for next := nextLine(p.text, end); next < len(p.text); next = nextLine(p.text, next) {
		line := p.text[next:lineEnd(p.text, next)]
		if startsStatement().MatchString(line) {
			break
		}
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			end = next + len(line)
		}
	}
	return end
}

// stringEnd returns the end of the string that starts at start, or start if none does.
func (p *tomlParser) stringEnd(start int) (end int, closed bool) {
	rest := p.text[start:]
	opener, size := utf8.DecodeRuneInString(rest)
	switch {
	case !isQuote(opener):
		return start, false
	case isMultiline(rest):
		if i := strings.Index(rest[3:], rest[:3]); i >= 0 {
			return start + i + 6, true
		}
		return lineEnd(p.text, start), false
	}
	closers := doubleQuotes
	if strings.ContainsRune(singleQuotes, opener) {
		closers = singleQuotes
	}
	for end = start + size; !atLineEnd(p.text, end); end += size {
		var r rune
		r, size = utf8.DecodeRuneInString(p.text[end:])
		switch {
		case r == opener && r < utf8.RuneSelf, strings.ContainsRune(closers, r) && endsItem(p.text, end+size) && (r >= utf8.RuneSelf || opener >= utf8.RuneSelf):
			return end + size, true
		case r != '\\' || opener != '"' || atLineEnd(p.text, end+1):
		case p.text[end+1] == '\\':
			size++
		case p.text[end+1] == '"':
			if !endsItem(p.text, end+2) || !windowsPath.MatchString(p.text[start+1:min(end+1, start+lookahead)]) { // not "C:\dir\"
				size++
			}
		}
	}
	return end, false
}

// salvageValue names what is wrong with a value, unless the failure is explained already.
func (p *tomlParser) salvageValue(n *Node, failedAt int, explained bool) {
	afterSign := p.pos
	explained = p.skipOddSpaces() || explained
	start := p.pos
	if atLineEnd(p.text, start) || p.text[start] == '#' {
		n.Span = Span{afterSign, start}
		p.report(noValue(n))
		return
	}
	end := lineEnd(p.text, start)
	if c := p.text[start]; c == '[' || c == '{' || isMultiline(p.text[start:]) {
		// The failure may be on the first line of the next statement.
		end = p.statementEnd(max(start, lineStart(p.text, failedAt)-1))
	}
	if stringEnd, closed := p.stringEnd(start); stringEnd > start {
		if closed && isMultiline(p.text[start:]) {
			end = lineEnd(p.text, stringEnd)
		}
		n.Kind = String
		n.Text = strings.TrimFunc(p.text[start:stringEnd], isQuote)
	}
	var open []byte
	last := start // the end of the last token
	for p.pos < end {
		c, from := p.text[p.pos], p.pos
		switch {
		case c == '#':
			p.pos = lineEnd(p.text, p.pos)
			continue
		case isBlank(c) || isLineBreak(c):
			p.pos++
			continue
		case c == '[' || c == '{':
			open = append(open, c+2) // its closer
		case (c == ']' || c == '}') && len(open) > 0:
			open = open[:len(open)-1]
		}
		if p.looseToken(n) {
			explained = true
		} else if from == failedAt && len(open) > 0 && !explained && c != ',' && strings.IndexByte("\"'", p.text[last-1]) >= 0 && from > last {
			explained = true
			p.report(malformed(n, Span{last - 1, last}, "a comma is missing after this value").repaired("Insert a comma", true, insertion(last, ",")))
		}
		last = p.pos
	}
	if n.Span = (Span{start, last}); !explained {
		p.report(p.invalidValue(n, failedAt, open))
	}
}

func (p *tomlParser) invalidValue(n *Node, failedAt int, open []byte) Problem {
	raw := p.doc.Raw(n)
	switch {
	case len(open) > 0:
		closer := string(open[len(open)-1])
		return malformed(n, p.charAt(n.Span.Start), `the closing "`+closer+`" of `+label(n)+" is missing").
			repaired(`Insert "`+closer+`"`, false, insertion(n.Span.End, closer))
	case n.Kind == Missing && !strings.ContainsAny(raw, "\"'[]") && !strings.HasPrefix(raw, "{"):
		return malformed(n, n.Span, "this value is not in quotes").repaired("Put it in quotes", false, Edit{n.Span, Quote(raw)})
	case strings.HasSuffix(raw, ",") && failedAt == n.Span.End-1:
		comma := p.charAt(failedAt)
		return malformed(n, comma, "a comma follows the value of "+label(n)).repaired("Remove it", true, Edit{Span: comma})
	case strings.HasPrefix(p.text[failedAt:], ":") && failedAt < n.Span.End:
		return malformed(n, p.charAt(failedAt), `a colon stands in place of "="`)
	}
	return malformed(n, p.charAt(min(failedAt, n.Span.End-1)), "the value of "+label(n)+" is not valid TOML")
}

// looseToken passes over one token of a broken value, and reports whether it found a mistake there.
func (p *tomlParser) looseToken(n *Node) bool {
	start := p.pos
	if p.skipOddSpaces() {
		return true
	}
	end, closed := p.stringEnd(start)
	if end > start {
		p.pos = end
		return p.checkString(n, Span{start, end}, closed)
	}
	for end < len(p.text) && isBareKeyChar(rune(p.text[end])) {
		end++
	}
	p.pos = max(end, p.charAt(start).End)
	if word := p.text[start:end]; word == "True" || word == "False" {
		p.habit(pythonWord(n, Span{start, end}, word))
		return true
	}
	return false
}

func (p *tomlParser) checkString(n *Node, span Span, closed bool) bool {
	raw := p.doc.slice(span)
	opener, openerSize := utf8.DecodeRuneInString(raw)
	_, closerSize := utf8.DecodeLastRuneInString(raw)
	curly := openerSize > 1 || closerSize > 1
	if isMultiline(raw) {
		openerSize, closerSize = 3, 3
	}
	body := Span{span.Start + openerSize, span.End - closerSize}
	switch {
	case !closed:
		span.End = max(body.Start, span.Start+len(strings.TrimRight(raw, " \t,]")))
		p.report(unclosedString(n, span, raw[:openerSize]))
	case curly:
		quote := `"`
		if strings.ContainsRune(singleQuotes, opener) {
			quote = "'"
		}
		p.habit(curlyQuotes(n, span, Edit{Span{span.Start, body.Start}, quote}, Edit{Span{body.End, span.End}, quote}))
	default:
		if _, valid := unescape(p.doc.slice(body), true); valid || opener != '"' {
			return false
		}
		problem, _ := backslashProblem(n, body, p.doc.slice(body), true)
		problem.Safe = problem.Safe && !strings.Contains(raw, "\n")
		p.report(problem)
	}
	return true
}
