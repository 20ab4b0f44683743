package paste

import (
	"errors"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// mostTries keeps the search quick in a file that is broken all through.
const mostTries = 64

// scanner goes through a file's text, since the tree of a broken file cannot tell where foreign text starts and ends.
type scanner struct {
	Found
	tree  *syntax.Document
	host  *host.Host
	text  string
	tries int
	// marks holds what the blanked text has in place of some bytes, to keep its commas right.
	marks map[int]byte
}

// scanTOML tries each line that the parser has a problem with.
func (s *scanner) scanTOML() {
	end := 0
	starts := syntax.LineStarts(s.text)
	for _, problem := range s.tree.Problems {
		start := s.skipBlanks(starts[s.tree.Line(problem.Span.Start)-1])
		if start >= end && start < len(s.text) && s.text[start] != '[' {
			end = max(end, s.try(start, false))
		}
	}
}

// scanJSON tries each place where a member or an item may start.
func (s *scanner) scanJSON() {
	s.marks = map[int]byte{}
	var open []byte // the brackets
	var last byte   // the last token outside the pieces, by its last byte
	lastEnd := 0    // where that ends
	afterPiece := false
	for i := skipSpace(s.text, 0); i < len(s.text) && len(open) <= syntax.MaxDepth; i = skipSpace(s.text, i) {
		c := s.text[i]
		end := i
		if s.mayStartPiece(i, last, open) {
			end = s.try(i, last == ':')
		}
		switch {
		case end > i && last == ':':
			i = end
			last, lastEnd = '}', end
			continue
		case end > i:
			if next := s.skipBlanks(end); strings.HasPrefix(s.text[next:], ",") {
				end = next + 1
				s.Pieces[len(s.Pieces)-1].Span.End = end
			}
			i = end
			afterPiece = true
			continue
		case afterPiece && len(open) > 0:
			s.mendComma(last, lastEnd, c)
		}
		switch c {
		case '{', '[':
			open = append(open, c)
		case '}', ']':
			open = open[:max(0, len(open)-1)]
		}
		i += tokenLength(s.text[i:])
		last, lastEnd = s.text[i-1], i
		afterPiece = false
	}
}

// mendComma sees to it that one comma stands between the members around a piece, and none after the last.
func (s *scanner) mendComma(last byte, lastEnd int, next byte) {
	closes := next == '}' || next == ']'
	afterValue := last == '}' || last == ']'
	switch {
	case closes && last == ',':
		s.marks[lastEnd-1] = ' '
		s.commas = append(s.commas, syntax.Edit{Span: syntax.Span{Start: lastEnd - 1, End: lastEnd}})
	case !closes && next != ',' && afterValue:
		s.marks[s.Pieces[len(s.Pieces)-1].Span.Start] = ','
		s.commas = append(s.commas, syntax.Edit{Span: syntax.Span{Start: lastEnd, End: lastEnd}, Text: ","})
	}
}

func (s *scanner) mayStartPiece(i int, last byte, open []byte) bool {
	const deepestEntry = 4
	rest := s.text[i:]
	inList := len(open) > 0 && open[len(open)-1] == '['
	inOtherList := inList && s.host.Layout.Shape != host.List
	afterScalar := last != 0 && strings.IndexByte("{[,:}]", last) < 0
	if len(open) > deepestEntry || inOtherList || afterScalar {
		return false
	}
	switch rest[0] {
	case '}', ']', ',', ':':
		return false
	case '{':
		isRoot := last == 0 && !isBareEntry(s.tree, s.host)
		return !isRoot && !inList && last != ':'
	case '[':
		_, linkEnd := cutLink(rest)
		isTable := last != ':' && strings.HasPrefix(rest, "[mcp")
		return isTable || linkEnd > 0
	case '"': // a line in quotes, or members without their braces
		after := s.text[skipSpace(s.text, i+tokenLength(rest)):]
		if strings.HasPrefix(after, ":") {
			return last == 0
		}
		return last != ':' && !inList && !strings.HasPrefix(after, "{")
	}
	isLiteral := strings.ContainsAny(rest[:1], "-0123456789") || slices.Contains([]string{"true", "false", "null"}, rest[:tokenLength(rest)])
	return !isLiteral
}

// try notes the piece that starts at an offset, and returns its end. That is start if there is none.
func (s *scanner) try(start int, isValue bool) int {
	s.tries++
	if s.tries > mostTries {
		return start
	}
	text := s.text[start:min(len(s.text), start+longest)]
	text = strings.TrimRight(text[:pieceLength(text, !s.tree.TOML)], " \t\r\n")
	code := text
	if len(text) > 1 && text[0] == '"' && tokenLength(text) == len(text) {
		code = syntax.ParseJSON(text).Root.Str()
	}
	snippet, err := Read(code)
	refusal, _ := errors.AsType[*Refusal](err)
	if refusal != nil && refusal.Kind != "" && text[0] != '"' { // a name in quotes may be a key that is being typed
		snippet.Kind = refusal.Kind
	} else if err != nil || !snippet.evident || s.isOwn(snippet, text) {
		return start
	}
	piece := Piece{
		Snippet: snippet, Refusal: refusal, Span: syntax.Span{Start: start, End: start + len(text)},
		Parses: len(s.tree.Problems) == 0, isValue: isValue,
	}
	if n := len(s.Pieces); n > 0 && piece.joins() && s.Pieces[n-1].joins() && strings.TrimSpace(s.text[s.Pieces[n-1].Span.End:start]) == "" {
		s.Pieces[n-1].add(snippet)
		s.Pieces[n-1].Span.End = piece.Span.End
	} else {
		s.Pieces = append(s.Pieces, piece)
	}
	return piece.Span.End
}

// joins reports whether a piece can be one with its neighbour.
func (p Piece) joins() bool { return !p.isValue && p.Refusal == nil }

// isOwn reports whether text is better taken for the file's own: a key of an entry, or a whole config that the parser can repair.
func (s *scanner) isOwn(snippet Snippet, text string) bool {
	if text[0] == '"' && snippet.Kind == "JSON" {
		if first := snippet.Specs[0].Node; first.Parent == nil || isEntryKey(first.Key) {
			return true
		}
	}
	ownLayout := snippet.rootKey == s.host.Layout.Key && (snippet.Kind == "TOML") == s.tree.TOML
	ownRoot := ownLayout || s.host == host.Generic
	repairable := len(s.tree.Problems) == 1 && s.tree.Problems[0].Safe
	return ownRoot && repairable
}

// pieceLength returns how far pasted text would reach from the start of text.
func pieceLength(text string, inJSON bool) int {
	if _, end := cutLink(text); end > 0 {
		return end
	}
	switch {
	case isFence(text):
		end := lineLength(text)
		if closing := strings.Index(text[end:], text[:3]); closing >= 0 {
			end += closing
			return len(text) - len(strings.TrimLeft(text[end:], text[:1]))
		}
		return len(text)
	case text[0] == '`':
		return strings.IndexByte(text[1:], '`') + 2
	case text[0] == '{':
		return valueLength(text)
	case startsMember(text):
		return membersLength(text)
	case text[0] == '"' && inJSON:
		return tokenLength(text)
	case text[0] == '[':
		return tablesLength(text)
	}
	if c := scanCommand(text, inJSON); c.err == nil {
		return c.end
	}
	return 0
}

// valueLength returns the length of JSON up to the brace that closes its first, or 0.
func valueLength(text string) int {
	depth := 0
	for i := skipSpace(text, 0); i < len(text); i = skipSpace(text, i+tokenLength(text[i:])) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// membersLength returns the length of some `"name": {…}` with commas between them.
func membersLength(text string) (end int) {
	for next := 0; startsMember(text[next:]); {
		length := valueLength(text[next:])
		if length == 0 {
			break
		}
		end = next + length
		if strings.HasPrefix(text[end:], ",") {
			end++
		}
		next = skipSpace(text, end)
	}
	return end
}

// tablesLength returns the length of TOML, up to the line on which JSON goes on.
func tablesLength(text string) (end int) {
	for end < len(text) {
		line := text[end : end+lineLength(text[end:])]
		code := strings.TrimLeft(line, " \t")
		if startsMember(code) || strings.HasPrefix(code, "//") || strings.IndexAny(code, "{},") == 0 {
			break
		}
		end = min(len(text), end+len(line)+1)
	}
	return len(strings.TrimRight(text[:end], " \t\r\n,"))
}

// tokenLength returns the length of the JSON string, bracket or word that text starts with.
func tokenLength(text string) int {
	if text[0] != '"' {
		if end := strings.IndexAny(text, "{}[],:\" \t\r\n"); end >= 0 {
			return max(end, 1)
		}
		return len(text)
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"', '\n':
			return i + 1
		}
	}
	return len(text)
}

func (s *scanner) skipBlanks(i int) int {
	return len(s.text) - len(strings.TrimLeft(s.text[i:], " \t\ufeff"))
}

// skipSpace passes over white space and JSON's comments.
func skipSpace(text string, i int) int {
	for {
		rest := strings.TrimLeft(text[i:], " \t\r\n\ufeff")
		i = len(text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			i += lineLength(rest)
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[len("/*"):], "*/")
			i = len(text) - len(after)
		default:
			return i
		}
	}
}
