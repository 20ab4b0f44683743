package syntax

import (
	"strings"
	"unicode/utf8"
)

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
		return p.statementEnd(start), false
	}
	closers := closersOf(opener)
	for end = start + size; !atLineEnd(p.text, end); end += size {
		var r rune
		r, size = utf8.DecodeRuneInString(p.text[end:])
		switch curly := max(r, opener) >= utf8.RuneSelf; {
		case r == opener && !curly, curly && strings.ContainsRune(closers, r) && endsItem(p.text, end+size):
			return end + size, true
		case r != '\\' || opener != '"' || atLineEnd(p.text, end+1):
		case p.text[end+1] == '\\':
			size++
		case p.text[end+1] == '"':
			if !endsItem(p.text, end+2) || !windowsPath().MatchString(p.text[start+1:min(end+1, start+lookahead)]) { // not "C:\dir\"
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
	if c := p.text[start]; isOpener(c) {
		// The failure may be on the first line of the next statement.
		end = p.statementEnd(max(start, strings.LastIndexAny(p.text[:failedAt], "\r\n")))
	}
	if stringEnd, _ := p.stringEnd(start); stringEnd > start {
		end = lineEnd(p.text, stringEnd)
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
		case isOpener(c):
			open = append(open, c+2) // its closer
		case isCloser(c) && len(open) > 0:
			open = open[:len(open)-1]
		}
		followsString := from > last && strings.IndexByte("\"'", p.text[last-1]) >= 0
		if p.looseToken(n) {
			explained = true
		} else if from == failedAt && len(open) > 0 && !explained && c != ',' && followsString {
			explained = true
			p.report(malformed(n, Span{last - 1, last}, "a comma is missing after this value").
				repaired("Insert a comma", true, insertion(last, ",")))
		}
		last = p.pos
	}
	n.Span = Span{start, last}
	if !explained {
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
		p.reportOnce(pythonWord(n, Span{start, end}, word))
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
		quote := closersOf(opener)[:1]
		p.reportOnce(curlyQuotes(n, span, Edit{Span{span.Start, body.Start}, quote}, Edit{Span{body.End, span.End}, quote}))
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
