package syntax

import (
	"strings"
	"unicode/utf8"

	"mcpconf/analysis/lazy"
)

const (
	tomlKey     = `(?:[\w-]+|"[^"\n]*"|'[^'\n]*')`
	tomlKeyPath = tomlKey + `(?:[ \t]*\.[ \t]*` + tomlKey + `)*`
)

var startsStatement = lazy.Regexp(`^[ \t]*(?:` + tomlKeyPath + `[ \t]*=|\[\[?[ \t]*[A-Za-z_][^,\]]*\]\]?[ \t]*(?:#|$))`)

// salvage keeps what it can of the statement that go-toml gave up on at failedAt, and passes over the rest.
func (p *tomlParser) salvage(failedAt int, why string) {
	if strings.Contains(why, "nested more than") {
		p.exceeded = tooDeep(Span{failedAt, min(failedAt+1, len(p.text))})
	}
	if p.exceeded != nil {
		return
	}
	p.skip("")
	if failedAt < p.pos { // in a comment, or at a line end
		p.report(malformed(p.table, p.charAt(failedAt), "a control character is not allowed here"))
		return
	}
	before := p.pos
	p.skipOddSpaces()
	if p.pos > before {
		return
	}
	line := p.text[p.pos:lineEnd(p.text, p.pos)]
	lacksOpener := strings.HasSuffix(line, "]") && !strings.ContainsAny(line, "=[:, ")
	switch last := p.doc.statementAt(p.pos); {
	case last != nil && last.node == p.failed && !startsStatement().MatchString(line) && !strings.HasPrefix(line, "["):
		// more of the pair that failed
	case strings.HasPrefix(line, "[") || lacksOpener:
		p.salvageHeader(line)
	default:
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
		p.reportOnce(oddSpace(p.table, Span{p.pos, p.pos + size}, r))
		p.pos += size
		found = true
	}
}

// looseKeys reads a dotted key whose parts may lack their quotes, and returns the edits that add those.
func (p *tomlParser) looseKeys() (keys []keyPart, quoting []Edit) {
	first := len(p.doc.keys)
	for {
		start := skipBlanks(p.text, p.pos)
		end := start
		if !isMultiline(p.text[start:]) {
			end, _ = p.stringEnd(start)
		}
		quoted := end > start
		for !quoted && !atLineEnd(p.text, end) && strings.IndexByte(".=:[]{}#,\"", p.text[end]) < 0 {
			end++
		}
		raw := strings.TrimRightFunc(p.text[start:end], func(r rune) bool { return r == ' ' || r == '\t' || isOddSpace(r) })
		if raw == "" {
			break
		}
		key := keyPart{span: Span{start, start + len(raw)}, name: strings.TrimFunc(raw, isQuote)}
		if raw[0] != '"' && raw[0] != '\'' && QuoteTOMLKey(raw) != raw {
			quoting = append(quoting, Edit{key.span, Quote(key.name)})
		}
		p.doc.keys = append(p.doc.keys, key)
		p.pos = key.span.End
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

func (p *tomlParser) salvageHeader(line string) {
	start, opener, closer := p.pos, "[", "]"
	if strings.HasPrefix(line, "[[") || strings.HasSuffix(line, "]]") {
		opener, closer = "[[", "]]"
	}
	opened := min(len(line)-len(strings.TrimLeft(line, "[")), len(opener))
	p.pos += opened
	keys, quoting := p.looseKeys()
	nameEnd := p.pos
	unnamed := len(keys) == 0 || keys[len(keys)-1].span.End < nameEnd
	p.pos = skipBlanks(p.text, p.pos)
	closed := strings.HasPrefix(p.text[p.pos:], closer)
	if closed {
		p.pos += len(closer)
	}
	if unnamed { // its pairs must not land in another table
		p.doc.keys = append(p.doc.keys, keyPart{span: Span{nameEnd, nameEnd}})
		keys = p.doc.keys[len(p.doc.keys)-len(keys)-1:]
	}
	span, known := Span{start, p.pos}, len(p.doc.Problems)
	p.header(keys, span, closer == "]]")
	p.doc.Problems = p.doc.Problems[:known] // a half-typed name is no duplicate
	problem := malformed(p.table, span, "this table header is not valid")
	odd := p.skipOddSpaces()
	switch {
	case unnamed:
		problem.Message = "a name is missing in this table header"
	case len(quoting) > 0:
		problem = unquotedKey(p.table, quoting)
	case odd:
		return
	case opened < len(opener):
		problem.Message = "the brackets of this table header do not match"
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
		p.reportOnce(malformed(p.table, Span{start, lineEnd(p.text, start)}, `"//" does not start a comment in TOML`).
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
	p.failed = n
	odd := p.skipOddSpaces()
	switch sign := p.charAt(p.pos); {
	case p.doc.slice(sign) == ":":
		p.reportOnce(malformed(n, sign, `a colon stands in place of "="`).repaired(`Replace the colons with "="`, false, Edit{sign, " ="}))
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
