package assist

import (
	"sort"
	"strings"

	"mcpconf/analysis/syntax"
)

// place is the kind of thing that can be written at the cursor.
type place uint8

const (
	nowhere   place = iota
	blankFile       // a JSON file with no value yet
	atKey           // a member of parent
	atValue         // the value of node, or an item of parent
	atHeader        // the header of the TOML table node
)

// A site is the cursor's place in a file, which may be half typed.
type site struct {
	tree   *syntax.Document
	offset int
	place  place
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
	if offset < 0 || offset > len(tree.Text) || tree.BOM && offset < len(bom) || s.inComment() {
		return s
	}
	switch n := tree.At(offset); {
	case tree.Root == nil:
		if len(tree.Problems) == 0 {
			s.place = blankFile
		}
	case n == nil:
	case n.Parent == nil && n.Kind == syntax.Missing:
		if s.next(n.Span.End) == 0 {
			s.place, s.span = blankFile, n.Span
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
		s.place = nowhere
	}
	return s
}

const bom = "\ufeff"

func (s *site) text(span syntax.Span) string { return s.tree.Text[span.Start:span.End] }

// touches reports whether the cursor is on a token. Before an opening quote it is not.
func (s *site) touches(span syntax.Span) bool {
	token := s.text(span)
	return span.Contains(s.offset) && strings.TrimSpace(token) != "" && (s.offset > span.Start || quoteOf(token) == "")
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

func (s *site) onKey(n *syntax.Node) {
	s.place, s.parent, s.node, s.span = atKey, n.Parent, n, n.KeySpan
	// A quote that was just opened runs on to the next one on its line.
	if strings.ContainsAny(s.tree.Text[s.offset:s.span.End], ",{}[]") && !isSign(s.next(s.span.End)) {
		s.span.End = s.offset
		return
	}
	s.keyOnly = n.Kind != syntax.Missing || isSign(s.next(s.span.End))
}

func (s *site) onValue(n *syntax.Node) {
	if n.Parent == nil || s.offset == n.Span.End && isClosed(s.text(n.Span)) {
		return
	}
	s.place, s.parent, s.node, s.span = atValue, n.Parent, n, n.Span
	for s.span.Start < s.offset && isSpace(s.tree.Text[s.span.Start]) {
		s.span.Start++
	}
	if before, _ := s.previous(s.span.Start); s.tree.TOML && n.IsMember() && before != '=' {
		s.place = nowhere // what follows a key that has no "=" yet
	}
}

// between handles a cursor that is on no key and no scalar, in or next to n.
func (s *site) between(n *syntax.Node) {
	before, end := s.previous(s.offset)
	if isSign(before) {
		member := s.tree.At(end - 1)
		sameLine := !strings.ContainsAny(s.tree.Text[end:s.offset], "\r\n")
		if member.IsMember() && member.Kind == syntax.Missing && strings.TrimSpace(s.tree.Raw(member)) == "" && (sameLine || !s.tree.TOML) {
			s.place, s.parent, s.node = atValue, member.Parent, member
		}
		return
	}
	if !n.IsCollection() || s.isBracketed(n) && !s.isInside(n) {
		n = n.Parent
	}
	switch {
	case n == nil || isSign(s.next(s.offset)):
	case !s.inBrackets(n):
		if s.tree.TOML && n.Kind == syntax.Object && s.onBlankLine() {
			s.place, s.parent = atKey, n
		}
	case end == s.offset && strings.IndexByte("{[,", before) < 0:
		// Right after a value, a menu would swallow the comma or the Enter that follows.
	case n.Kind == syntax.Array:
		s.place, s.parent = atValue, n
	case s.isBracketed(n) || !s.tree.TOML:
		s.place, s.parent = atKey, n
	}
}

// isInside reports whether the cursor is between the brackets of n, of which the second may be missing.
func (s *site) isInside(n *syntax.Node) bool {
	if s.offset != n.Span.End {
		return n.Span.Start < s.offset && s.offset < n.Span.End
	}
	last := s.tree.Text[s.offset-1]
	endsWithChild := len(n.Children) > 0 && n.Children[len(n.Children)-1].Span.End == s.offset
	return last != '}' && last != ']' || endsWithChild
}

// isBracketed tells an object or list in brackets from a TOML table.
func (s *site) isBracketed(n *syntax.Node) bool {
	if !s.tree.TOML {
		return n.IsCollection()
	}
	opensWith := func(n *syntax.Node, bracket string) bool { return strings.HasPrefix(s.tree.Raw(n), bracket) }
	if n.Kind == syntax.Array {
		return opensWith(n, "[") && (len(n.Children) == 0 || n.Children[0].Kind != syntax.Object || opensWith(n.Children[0], "{"))
	}
	return n.Kind == syntax.Object && n.Parent != nil && opensWith(n, "{")
}

// inBrackets reports whether n, or something around it, is bracketed, so that commas separate its children.
func (s *site) inBrackets(n *syntax.Node) bool {
	return n != nil && (s.isBracketed(n) || s.inBrackets(n.Parent))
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
	return ok && (s.offset < comment.End || !strings.HasPrefix(text, "/*") || !strings.HasSuffix(text, "*/"))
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
func (s *site) previous(offset int) (c byte, end int) {
	for offset > 0 {
		if comment, ok := s.commentAt(offset - 1); ok {
			offset = comment.Start
		} else if c = s.tree.Text[offset-1]; isSpace(c) {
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
