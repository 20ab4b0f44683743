package assist

import (
	"slices"
	"strings"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/syntax"
)

// The TOML reader keeps nothing of a list or an inline table that has a mistake in it, and a half-typed
// word is one. So completion there works on a copy of the file in which that value is mended.

var tomlToken = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#.*|[\w-]+|\S`)

// brokenBrackets returns the unread TOML list or inline table that the cursor is in, or nil.
func (s *site) brokenBrackets() *syntax.Node {
	if !s.tree.TOML || s.offset < 0 || s.offset > len(s.tree.Text) {
		return nil
	}
	_, end := s.previous(s.offset)
	n := s.tree.At(end)
	if !n.Is(syntax.Missing) || s.offset <= n.Span.Start || strings.IndexAny(s.tree.Raw(n), "[{") != 0 {
		return nil
	}
	if s.offset > n.Span.End && closers(s.tree.Raw(n)) == "" {
		return nil
	}
	return n
}

// completeMended puts something that parses in place of the token being typed, and closes what is open.
func (f *File) completeMended(value *syntax.Node, offset int) []Completion {
	text := f.Tree.Text
	typed := tokenAt(text, value.Span.Start, offset)
	lead := text[value.Span.Start:typed.Start]
	open := closers(lead)
	token := text[typed.Start:typed.End]
	if open == "" || strings.HasPrefix(token, "#") || strings.Contains(token, "\r") {
		return nil
	}
	standIn, cursor := `""`, typed.Start+1
	if open[0] == '}' && !strings.HasSuffix(strings.TrimSpace(lead), "=") {
		standIn, cursor = "", typed.Start // a key
	}
	end := max(value.Span.End, typed.End)
	mended := lead + standIn + text[typed.End:end]
	copied := *f
	copied.Document = f.Files.Parse(f.Path, text[:value.Span.Start]+mended+closers(mended)+text[end:], f.Host)

	at := locate(copied.Tree, cursor)
	if at.span != (syntax.Span{Start: typed.Start, End: typed.Start + len(standIn)}) || at.brokenBrackets() != nil {
		return nil // it has another mistake
	}
	completions := copied.completeAt(at)
	quote := quoteOf(token)
	for i, c := range completions {
		completions[i].Span = typed
		completions[i].Filter = quote + c.Label + quote
	}
	return completions
}

// tokenAt returns the word, string or comment that is being typed, reading from start. The span is empty if there is none.
func tokenAt(text string, start, offset int) syntax.Span {
	tokens := tomlToken().FindAllStringIndex(text[start:offset], -1)
	last := tokens[len(tokens)-1] // there is the opening bracket at least
	token := text[start+last[0] : start+last[1]]
	if start+last[1] < offset || strings.IndexAny(token, "[]{},=.") == 0 || isClosed(token) {
		return syntax.Span{Start: offset, End: offset}
	}
	rest := strings.TrimPrefix(strings.TrimLeftFunc(text[offset:], isNameRune), quoteOf(token))
	return syntax.Span{Start: start + last[0], End: len(text) - len(rest)}
}

// closers returns the brackets that a piece of TOML leaves to be closed, the innermost first.
func closers(text string) string {
	var open []byte
	for _, token := range tomlToken().FindAllString(text, -1) {
		switch token {
		case "[":
			open = append(open, ']')
		case "{":
			open = append(open, '}')
		case "]", "}":
			open = open[:max(0, len(open)-1)]
		}
	}
	slices.Reverse(open)
	return string(open)
}
