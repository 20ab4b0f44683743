package assist

import (
	"sort"
	"strings"

	"mcpconf/analysis/syntax"
)

// slot is the kind of thing that can be written at the cursor.
type slot uint8

const (
	nowhere   slot = iota
	blankFile      // a JSON file with no value yet
	atKey          // a member of parent
	atValue        // the value of node, or an item of parent
	atHeader       // the header of the TOML table node
)

// A site is the cursor's place in a file, which may be half typed.
type site struct {
	tree   *syntax.Document
	offset int
	slot   slot
	parent *syntax.Node
	// node is what is being typed over, and span the text to replace. Between two children, node is nil.
	node *syntax.Node
	span syntax.Span
	// keyOnly is set when the key under the cursor already has its value.
	keyOnly bool
}

func locate(tree *syntax.Document, offset int) *site {
	// The comma before the cursor is a trailing one only for now, so new text must not imitate it.
	plain := *tree
	plain.TrailingCommas = nil
	s := &site{tree: &plain, offset: offset, span: syntax.Span{Start: offset, End: offset}}
	inBOM := tree.BOM && offset < len(bom)
	if offset < 0 || offset > len(tree.Text) || inBOM || s.inComment() {
		return s
	}
	switch n := tree.At(offset); {
	case tree.Root == nil:
		if len(tree.Problems) == 0 {
			s.slot = blankFile
		}
	case n == nil:
	case n.Parent == nil && n.Kind == syntax.Missing:
		if s.next(n.Span.End) == 0 {
			s.slot = blankFile
			s.span = n.Span
		}
	case tree.TOML && strings.HasPrefix(strings.TrimSpace(s.lineBefore(offset)), "[") && !s.inBrackets(n):
		s.onHeader(n)
	case n.IsMember() && s.touches(n.KeySpan):
		s.onKey(n)
	case !n.IsCollection() && s.touches(n.Span):
		s.onValue(n)
	default:
		s.between(n)
	}
	if !s.span.Contains(offset) || strings.ContainsAny(s.text(s.span), "\r\n") {
		s.slot = nowhere
	}
	return s
}

const bom = "\ufeff"

func (s *site) text(span syntax.Span) string { return s.tree.Text[span.Start:span.End] }

// touches reports whether the cursor is on a token. Before an opening quote it is not.
func (s *site) touches(span syntax.Span) bool {
	token := s.text(span)
	beforeQuote := s.offset == span.Start && quoteOf(token) != ""
	return span.Contains(s.offset) && strings.TrimSpace(token) != "" && !beforeQuote
}

func quoteOf(token string) string {
	if strings.HasPrefix(token, `"`) || strings.HasPrefix(token, "'") {
		return token[:1]
	}
	return ""
}

func isClosed(token string) bool {
	return len(token) > 1 && quoteOf(token) != "" && token[len(token)-1] == token[0]
}

// typesOver notes that new text takes the place of n.
func (s *site) typesOver(n *syntax.Node, kind slot) {
	s.slot = kind
	s.parent = n.Parent
	s.node = n
}

// addsTo notes that new text is one more child of n.
func (s *site) addsTo(n *syntax.Node, kind slot) {
	s.slot = kind
	s.parent = n
}

func (s *site) onKey(n *syntax.Node) {
	s.typesOver(n, atKey)
	s.span = n.KeySpan
	// A quote that was just opened runs on to the next one on its line.
	if strings.ContainsAny(s.tree.Text[s.offset:s.span.End], ",{}[]") && !isSign(s.next(s.span.End)) {
		s.span.End = s.offset
		return
	}
	s.keyOnly = n.Kind != syntax.Missing || isSign(s.next(s.span.End))
}

func (s *site) onValue(n *syntax.Node) {
	afterClosingQuote := s.offset == n.Span.End && isClosed(s.text(n.Span))
	if n.Parent == nil || afterClosingQuote {
		return
	}
	s.typesOver(n, atValue)
	s.span = n.Span
	for s.span.Start < s.offset && isSpace(s.tree.Text[s.span.Start]) {
		s.span.Start++
	}
	if before, _ := s.previous(s.span.Start); s.tree.TOML && n.IsMember() && before != '=' {
		s.slot = nowhere // what follows a key that has no "=" yet
	}
}

// between handles a cursor that is on no key and no scalar, in or next to n.
func (s *site) between(n *syntax.Node) {
	before, end := s.previous(s.offset)
	if isSign(before) {
		member := s.tree.At(end - 1)
		lacksValue := member.IsMember() && member.Kind == syntax.Missing && strings.TrimSpace(s.tree.Raw(member)) == ""
		pairHasEnded := s.tree.TOML && strings.ContainsAny(s.tree.Text[end:s.offset], "\r\n")
		if lacksValue && !pairHasEnded {
			s.typesOver(member, atValue)
		}
		return
	}
	outsideBrackets := s.isBracketed(n) && !s.isInside(n)
	if !n.IsCollection() || outsideBrackets {
		n = n.Parent
	}
	switch {
	case n == nil || isSign(s.next(s.offset)):
	case !s.inBrackets(n):
		if s.tree.TOML && n.Kind == syntax.Object && s.onBlankLine() {
			s.addsTo(n, atKey)
		}
	case end == s.offset && strings.IndexByte("{[,", before) < 0:
		// Right after a value, a menu would swallow the comma or the Enter that follows.
	case n.Kind == syntax.Array:
		s.addsTo(n, atValue)
	case s.isBracketed(n) || !s.tree.TOML:
		s.addsTo(n, atKey)
	}
}

// isInside reports whether the cursor is between the brackets of n, of which the second may be missing.
func (s *site) isInside(n *syntax.Node) bool {
	if s.offset != n.Span.End {
		return n.Span.Start < s.offset && s.offset < n.Span.End
	}
	last := s.tree.Text[s.offset-1]
	endsWithChild := len(n.Children) > 0 && n.Children[len(n.Children)-1].Span.End == s.offset
	endsWithBracket := last == '}' || last == ']'
	return !endsWithBracket || endsWithChild
}

// isBracketed tells an object or list in brackets from a TOML table.
func (s *site) isBracketed(n *syntax.Node) bool {
	if !s.tree.TOML {
		return n.IsCollection()
	}
	opensWith := func(n *syntax.Node, bracket string) bool { return strings.HasPrefix(s.tree.Raw(n), bracket) }
	if n.Kind == syntax.Array {
		holdsTables := len(n.Children) > 0 && n.Children[0].Kind == syntax.Object && !opensWith(n.Children[0], "{") // [[name]]
		return opensWith(n, "[") && !holdsTables
	}
	return n.Kind == syntax.Object && n.Parent != nil && opensWith(n, "{")
}

// inBrackets reports whether n, or something around it, is bracketed, so that commas separate its children.
func (s *site) inBrackets(n *syntax.Node) bool {
	for ; n != nil; n = n.Parent {
		if s.isBracketed(n) {
			return true
		}
	}
	return false
}

// isSign reports whether c stands between a key and its value.
func isSign(c byte) bool { return c == '=' || c == ':' }

func (s *site) onBlankLine() bool {
	return strings.TrimSpace(s.lineBefore(s.span.Start)) == "" && strings.TrimSpace(s.lineAfter(s.span.End)) == ""
}

func (s *site) lineBefore(offset int) string {
	return strings.TrimPrefix(s.tree.Text[strings.LastIndexAny(s.tree.Text[:offset], "\r\n")+1:offset], bom)
}

func (s *site) lineAfter(offset int) string {
	rest := s.tree.Text[offset:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (s *site) inComment() bool {
	comment, ok := s.commentAt(s.offset - 1)
	text := s.text(comment)
	afterBlock := s.offset >= comment.End && strings.HasPrefix(text, "/*") && strings.HasSuffix(text, "*/")
	return ok && !afterBlock
}

// commentAt returns the comment that a byte belongs to.
func (s *site) commentAt(at int) (syntax.Span, bool) {
	comments := s.tree.Comments
	if i := sort.Search(len(comments), func(i int) bool { return comments[i].End > at }); i < len(comments) && comments[i].Start <= at {
		return comments[i], true
	}
	return syntax.Span{}, false
}

// previous returns the last byte before offset that is no space or comment, or zero, and where it ends.
func (s *site) previous(offset int) (last byte, end int) {
	for offset > 0 {
		if comment, ok := s.commentAt(offset - 1); ok {
			offset = comment.Start
		} else if c := s.tree.Text[offset-1]; isSpace(c) {
			offset--
		} else {
			return c, offset
		}
	}
	return 0, 0
}

// next returns the first byte from offset on that is no space or comment, or zero.
func (s *site) next(offset int) byte {
	for offset < len(s.tree.Text) {
		if comment, ok := s.commentAt(offset); ok {
			offset = comment.End
		} else if c := s.tree.Text[offset]; isSpace(c) {
			offset++
		} else {
			return c
		}
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
