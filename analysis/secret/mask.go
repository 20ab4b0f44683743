package secret

import (
	"strings"

	"mcpconf/analysis/syntax"
)

// Mask overwrites all that could be a secret in the text of a config with asterisks, byte for byte. Line ends stay.
func Mask(text string) string {
	m := mask{[]byte(text)}
	tree := parse(text)
	for n := range tree.Root.All() {
		if !n.IsCollection() {
			m.hideIn(tree, n)
		}
		if n.IsMember() && !all(n.Key, isWord) {
			m.hide(n.KeySpan.Start, scan(origin{}, text[n.KeySpan.Start:n.KeySpan.End], possible))
		}
	}
	// The tree says nothing of comments, and of a broken file it may say the wrong thing.
	loose := scanner{text: text, least: possible}
	loose.words()
	if len(tree.Problems) > 0 {
		loose.keyBlocks()
		m.hideLoose(text, []syntax.Span{{End: len(text)}})
	} else {
		m.hideLoose(text, tree.Comments)
	}
	m.hide(0, loose.found)
	return string(m.text)
}

// MaskBoth masks the two sides of a change. What is a secret on one side is hidden on the other too,
// since an edit can part it from the name that gave it away.
func MaskBoth(before, after string) (maskedBefore, maskedAfter string) {
	maskedBefore = Mask(before)
	maskedAfter = Mask(after)
	return maskAgain(maskedBefore, after, maskedAfter), maskAgain(maskedAfter, before, maskedBefore)
}

// maskAgain hides in a text what is masked in its original.
func maskAgain(text, original, masked string) string {
	var pairs []string
	for start := 0; start < len(original); start++ {
		end := start
		for end < len(original) && masked[end] == '*' {
			end++
		}
		if end-start >= shortest {
			pairs = append(pairs, original[start:end], masked[start:end])
		}
		start = end
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Pointer returns the JSON pointer of a value, or of the object around it if a key on the way holds a secret.
func Pointer(n *syntax.Node) string {
	for up := n; up != nil; up = up.Parent {
		if up.IsMember() && !all(up.Key, isWord) && len(scan(origin{}, up.Key, possible)) > 0 {
			n = up.Parent
		}
	}
	return n.Pointer()
}

func parse(text string) *syntax.Document {
	tree := syntax.ParseJSON(text)
	if len(tree.Problems) > 0 && !strings.HasPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), "{") {
		return syntax.ParseTOML(text)
	}
	return tree
}

type mask struct{ text []byte }

func (m mask) hide(offset int, matches []Match) {
	for _, match := range matches {
		for i := offset + match.Start; i < offset+match.End; i++ {
			if m.text[i] != '\n' && m.text[i] != '\r' {
				m.text[i] = '*'
			}
		}
	}
}

func (m mask) hideIn(tree *syntax.Document, n *syntax.Node) {
	matches := scanNode(n, possible)
	if len(matches) > mostPlaced {
		matches = []Match{{Start: matches[0].Start, End: matches[len(matches)-1].End}}
	}
	for _, match := range matches {
		span := tree.Inner(n, match.Start, match.End)
		m.hide(0, []Match{{Start: span.Start, End: span.End}})
	}
}

// mostPlaced is how many secrets of one string are worth placing in the file, each of which takes a walk along it.
const mostPlaced = 20

// hideLoose masks text that has no tree. A quote may be missing, so it takes what lies between any two for a string,
// and whatever follows a secret's name for its value.
func (m mask) hideLoose(text string, spans []syntax.Span) {
	const punctuation = " \t:=,;{}[]/#>"
	name := ""
	for _, span := range spans {
		for at := span.Start; at < span.End; {
			end, next := nextQuote(text[:span.End], at)
			piece := text[at:end]
			m.hide(at, scan(origin{}, piece, possible))
			if trimmed := strings.Trim(piece, punctuation); trimmed != "" {
				if isKey := strings.HasPrefix(text[next:], ":"); !isKey {
					isQuoted := at > 0 && text[at-1] == '"' && text[end:next] == `"`
					value := looseValue(piece, isQuoted)
					m.hide(at+strings.Index(piece, value), scan(origin{name: name}, value, possible))
				}
				name = looseName(piece, trimmed)
			}
			at = next
		}
	}
}

// looseValue takes the syntax off a piece of text, but not the punctuation that a quoted value starts or ends with.
func looseValue(piece string, quoted bool) string {
	if quoted && !strings.HasPrefix(piece, ": ") {
		return piece
	}
	value := strings.TrimRight(strings.TrimLeft(piece, " \t:="), " \t,]")
	for strings.HasSuffix(value, "}") && !strings.Contains(value, "{") {
		value = strings.TrimRight(value, " \t,]}")
	}
	return value
}

// looseName returns the name that a piece of text gives to what follows it: its only word, or one before a colon.
func looseName(piece, trimmed string) string {
	word := trimmed[skipBack(trimmed, len(trimmed), isWord):]
	isOption := strings.HasPrefix(trimmed[strings.LastIndexByte(trimmed, ' ')+1:], "-") && !strings.Contains(trimmed, "=") // as in --db.password
	if word == trimmed || isOption || strings.HasPrefix(word, "-") || listed(":", "=").ends(strings.TrimRight(piece, " \t")) {
		return word
	}
	return ""
}

// nextQuote returns where the next quote of any kind, or line end, starts and ends.
func nextQuote(text string, at int) (start, end int) {
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\' && at+1 < len(text) && text[at+1] != '\n':
			at++
		case c == '\'' && at > 0 && at+1 < len(text) && isAlphanumeric(text[at-1]) && isAlphanumeric(text[at+1]): // an apostrophe
		case c == '"' || c == '\'' || c == '\n' || c == '\r':
			return at, at + 1
		case c == "“"[0] && listed("“", "”", "‘", "’", "„").starts(text[at:]):
			return at, at + len("“")
		}
	}
	return len(text), len(text)
}

// Redact replaces the credentials and the random words in a line of prose, and in its quotations all that could be a secret.
func Redact(text string) string {
	s := scanner{text: text, least: possible}
	s.words()
	s.found = append(s.found, Find("", text)...)
	for at := 0; at < len(text); at++ {
		if text[at] != '"' {
			continue
		}
		start := at + 1
		at = closingQuote(text, start, `"`)
		quotation, isCut := strings.CutSuffix(text[start:at], "…")
		for _, match := range scan(origin{}, quotation, possible) {
			s.add(possible, start+match.Start, start+match.End, match.Kind, match.Name)
		}
		// What is left of a token may be too short to tell.
		stub := skipBack(quotation, len(quotation), isAlphanumeric)
		if count, _ := surprises(quotation[stub:]); isCut && count >= 2 {
			s.add(possible, start+stub, start+len(quotation), aCredential, "")
		}
	}
	return Replace(text, merged(s.found))
}

// Hide replaces all that could be a secret in a value that is to be shown. Name is its key or option, or "".
func Hide(name, text string) string { return Replace(text, scan(origin{name: name}, text, possible)) }

// Replace writes "***" for each match.
func Replace(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	at := 0
	for _, match := range matches {
		out.WriteString(text[at:match.Start] + "***")
		at = match.End
	}
	return out.String() + text[at:]
}
