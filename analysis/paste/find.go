package paste

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// Found is the pasted text of a file. Its zero value is for a file with none.
type Found struct {
	Pieces []Piece
	// commas mend the JSON around the pieces, once those are gone.
	commas []syntax.Edit
}

// Piece is text that was pasted in one place.
type Piece struct {
	Snippet
	Span syntax.Span
	// Parses is set for an entry that is the whole file, which the host reads without finding a server.
	Parses bool
	// Refusal is set for text that gives no entry as it stands. The Snippet then has no server.
	Refusal *Refusal
	// isValue is set when the text follows a key.
	isValue bool
}

// Lookup returns the name that a registry has to be asked for, or "".
func (p Piece) Lookup() string { return cmp.Or(p.Refusal, &Refusal{}).Lookup }

// Find looks for pasted text in a file that does not parse, or is one bare entry. If there is some, it returns the tree
// of the rest, with the same offsets and one problem for each piece. When in doubt it finds none, and returns tree.
func Find(tree *syntax.Document, h *host.Host) (*syntax.Document, Found) {
	unreadable := slices.ContainsFunc(tree.Problems, func(p syntax.Problem) bool { return p.Kind != syntax.Malformed })
	lacksSection := h.Layout.Under != nil && tree.Root.Get(h.Layout.Under...) == nil
	if h.Layout.Shape == host.None || lacksSection || unreadable {
		return tree, Found{}
	}
	if len(tree.Problems) == 0 && !isBareEntry(tree, h) {
		return tree, Found{}
	}
	s := scanner{tree: tree, host: h, text: tree.Text}
	parse := syntax.ParseJSON
	if tree.TOML {
		parse = syntax.ParseTOML
		s.scanTOML()
	} else {
		s.scanJSON()
	}
	if len(s.Pieces) == 0 {
		return tree, Found{}
	}
	rest := parse(s.blanked())
	container := codec.Decode(rest.Root, h, "").Container
	var problems []syntax.Problem
	for _, piece := range s.Pieces {
		if !isPlaceForServers(rest, container, piece, h) {
			return tree, Found{}
		}
		problems = append(problems, syntax.Problem{Span: piece.Span, Message: piece.Kind + " was pasted here"})
	}
	// A mistake in another entry is no reason for doubt.
	for _, problem := range rest.Problems {
		isOld := slices.ContainsFunc(tree.Problems, func(old syntax.Problem) bool { return old.Span == problem.Span })
		if !isOld || !inFilledEntry(problem.Node, container) {
			return tree, Found{}
		}
	}
	return rest.WithPasted(tree.Text, problems), s.Found
}

func inFilledEntry(n, container *syntax.Node) bool {
	for n != nil && n.Parent != container {
		n = n.Parent
	}
	return container != nil && codec.LooksLikeServer(n)
}

// isBareEntry reports whether a file is one server's entry, where a host wants more around it.
func isBareEntry(tree *syntax.Document, h *host.Host) bool {
	if tree.TOML || h == host.Generic || h.Layout.Shape == host.Single || tree.Root.Get(h.Layout.Key) != nil {
		return false
	}
	if !codec.LooksLikeServer(tree.Root) {
		return IsRecord(tree.Root) && field(tree.Root, "packages", "remotes") != nil
	}
	// A file of other settings may have a "url" or a "command" too, so there some host must know every key.
	return !h.Layout.Shared || origin(tree.Root, nil) != host.Generic
}

// blanked returns the text with spaces for the pieces, and with the commas that the rest needs.
func (s *scanner) blanked() string {
	text := []byte(s.text)
	for _, piece := range s.Pieces {
		for i := piece.Span.Start; i < piece.Span.End; i++ {
			if text[i] != '\n' && text[i] != '\r' {
				text[i] = ' '
			}
		}
		if piece.isValue {
			text[piece.Span.Start], text[piece.Span.End-1] = '{', '}'
		}
	}
	for offset, c := range s.marks {
		text[offset] = c
	}
	return string(text)
}

// EmptyEntry returns the entry at an offset if it has a name and nothing else, and so waits for what is pasted there.
func EmptyEntry(tree *syntax.Document, container *syntax.Node, offset int) *syntax.Node {
	if n := tree.Around(offset); n.IsMember() && n.Parent == container && n.Is(syntax.Object) && n.IsEmpty() && !isEntryKey(n.Key) {
		return n
	}
	return nil
}

func isPlaceForServers(rest *syntax.Document, container *syntax.Node, piece Piece, h *host.Host) bool {
	inside := piece.Span.Start + 1
	n := rest.Around(inside)
	containerKind := syntax.Object
	if h.Layout.Shape == host.List {
		containerKind = syntax.Array
	}
	switch {
	case rest.Root != nil && rest.Root.Kind != syntax.Object:
		return false
	case h.Layout.Shape == host.Single:
		return rest.Root == nil || rest.Root.IsEmpty()
	case container != nil && container.Kind != containerKind:
		return false
	case rest.TOML && !n.Is(syntax.Object):
		return false
	case rest.TOML:
		return n == rest.Root || !strings.HasPrefix(rest.Raw(n), "{")
	case EmptyEntry(rest, container, inside) != nil:
		return true
	}
	outsideEntries := n == nil || n == rest.Root || n == container
	return outsideEntries && !piece.isValue
}

// isEntryKey reports whether some host has that key inside an entry.
func isEntryKey(name string) bool {
	return slices.ContainsFunc(host.All, func(h *host.Host) bool {
		return slices.ContainsFunc(h.Keys, func(key host.Key) bool { return key.Path == name || strings.HasPrefix(key.Path, name+".") })
	}) || name == "transport"
}

// Removals returns the edits that take the pieces out of a file, in order, and where each piece was in the result.
func (found Found) Removals(tree *syntax.Document) (edits []syntax.Edit, offsets []int) {
	for _, piece := range found.Pieces {
		edits = append(edits, piece.removal(tree))
	}
	all := append(slices.Clone(found.commas), edits...)
	slices.SortStableFunc(all, func(a, b syntax.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for i, edit := range edits {
		offset := edit.Span.Start
		for _, earlier := range all[:slices.Index(all, edit)] {
			offset += earlier.Growth()
		}
		if found.Pieces[i].isValue {
			offset++ // between the braces
		}
		offsets = append(offsets, offset)
	}
	return all, offsets
}

// removal takes a piece away, with its lines if it has them to itself. Its comments stay, in the file's own syntax.
func (p Piece) removal(tree *syntax.Document) syntax.Edit {
	text := tree.Text
	span := p.Span
	newline := tree.Style().Newline
	indent := tree.IndentAt(span.Start)
	marker := "// "
	if tree.TOML {
		marker = "# "
	}
	var comments string
	for _, comment := range p.comments {
		comments += indent + marker + comment + newline
	}
	before, after := strings.TrimRight(text[:span.Start], " \t"), strings.TrimLeft(text[span.End:], " \t")
	startsLine := strings.TrimPrefix(before, "\ufeff") == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")
	if startsLine && !p.isValue && lineLength(after) == 0 {
		after = strings.TrimPrefix(after, newline)
		if comments == "" && strings.HasSuffix(before, newline+newline) {
			after = strings.TrimPrefix(after, newline) // one blank line is enough
		}
		return syntax.Edit{Span: syntax.Span{Start: len(before), End: len(text) - len(after)}, Text: comments}
	}
	if comments != "" {
		comments = newline + comments + indent
	}
	isLast := lineLength(after) == 0 || after[0] == '}'
	switch {
	case p.isValue:
		comments = "{" + comments + "}"
	case !startsLine && isLast:
		span.Start = len(before)
	default:
		span.End = len(text) - len(after)
	}
	return syntax.Edit{Span: span, Text: comments}
}
