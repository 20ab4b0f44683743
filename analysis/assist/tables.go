package assist

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// completeHeader offers servers in a TOML header that may yet name one, and below a server its own tables.
func (f *File) completeHeader(at *site, server *model.Server) []Completion {
	switch {
	case server != nil:
		return f.subTables(at, server)
	case at.endsTable() && f.isAboveServers(at.parent):
		return f.newTables(at)
	}
	return nil
}

// isAboveServers reports whether n is the file, or the table that holds the servers.
func (f *File) isAboveServers(n *syntax.Node) bool {
	return n == nil || n.Parent == nil || n == f.Container
}

// subTables completes the last name of a header.
func (f *File) subTables(at *site, server *model.Server) []Completion {
	name := at.node.KeySpan
	if at.node.Kind != syntax.Object || !name.Contains(at.offset) || strings.Trim(at.tree.Text[name.End:at.span.End], "] \t") != "" {
		return nil
	}
	closer := ""
	if !strings.HasSuffix(at.text(at.span), "]") {
		closer = "]"
	}
	schemas := f.schemas(server, at.parent)
	var completions []Completion
	for _, o := range absent(f.keys(at, server), at) {
		takesTable := func(schema *shape.Schema) bool {
			property := schema.Property(o.key)
			return property != nil && slices.Contains(property.Types, "object")
		}
		if slices.ContainsFunc(schemas, takesTable) {
			completions = append(completions, o.completion(name, o.label, syntax.QuoteTOMLKey(o.key)+closer))
		}
	}
	return completions
}

// newTables offers servers as TOML tables.
func (f *File) newTables(at *site) []Completion {
	if f.Container != nil {
		isTable := f.Container.Kind == syntax.Object || f.Container == at.node
		if !isTable || at.isBracketed(f.Container) {
			return nil // no header can add to it
		}
	}
	var completions []Completion
	for _, o := range f.newServers(nil, at.node) {
		name := unmarked(o.key)
		text := f.table(name, o.value)
		if name != o.key {
			text = strings.Replace(text, name+"]", o.key+"]", 1)
		}
		filter := o.label
		if at.slot == atHeader {
			filter = "[" + f.Host.Layout.Key + "." + o.label + "]"
		}
		completions = append(completions, o.completion(at.span, filter, strings.ReplaceAll(text, "\n", f.Tree.Style().Newline)))
	}
	return completions
}

func (f *File) table(name string, entry any) string {
	return strings.TrimSpace(syntax.NewTOML(codec.NewFile(f.Host, syntax.Member{Key: name, Value: entry})))
}

func (s *site) onHeader(n *syntax.Node) {
	header := strings.TrimLeft(s.lineBefore(s.offset), " \t")
	rest, _, _ := strings.Cut(s.lineAfter(s.offset), "#")
	s.span = syntax.Span{Start: s.offset - len(header), End: s.offset + len(strings.TrimRight(rest, " \t"))}
	if !strings.Contains(header, "]") {
		s.typesOver(n, atHeader)
	}
}

// endsTable reports whether a TOML header can stand here without taking the pairs of another table.
func (s *site) endsTable() bool {
	next := s.next(s.span.End)
	return next == 0 || next == '['
}

func (s *site) afterBlankLine() bool {
	before := s.tree.Text[:s.span.Start]
	return strings.Count(before[len(strings.TrimRight(before, " \t\r\n")):], "\n") > 1
}
