package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/syntax"
)

// addEntry writes a step's entry as a new one: where it was pasted, or else after the others.
func (p *patch) addEntry(target *snapshot, s *step) {
	tree := target.Tree
	entry := syntax.Member{Key: s.name, Value: s.entry.Members}
	if s.site != nil && isBetweenTables(target, s.site.offset) {
		p.addTable(tree, s.site.offset, syntax.NewTOML(codec.NewFile(target.Host, entry)))
		return
	}
	parent, members := target.Insertion(tree.Root, target.Host, entry)
	isAmongEntries := parent != nil && parent == target.Container && len(target.servers) > 0
	if !isAmongEntries && !parent.Is(syntax.Array) {
		p.graft(parent, nil, members)
		return
	}
	index := len(parent.Children)
	for s.site != nil && index > 0 && parent.Children[index-1].Span.Start >= s.site.offset {
		index--
	}
	p.Insert(parent, index, entry.Key, entry.Value)
}

// graft puts a value at a path below a node. An object or a list in it is shared with the other operations that make the same.
func (p *patch) graft(below *syntax.Node, keys []string, value any) {
	members, _ := value.(syntax.Members)
	items, _ := value.([]any)
	for _, member := range members {
		p.graft(below, append(slices.Clip(keys), member.Key), member.Value)
	}
	for _, item := range items {
		p.push(below, keys, item)
	}
	if len(members) == 0 && len(items) == 0 {
		p.put(below, keys, value)
	}
}

// isBetweenTables reports whether a server's table can stand at an offset in TOML, without taking the keys of another.
func isBetweenTables(target *snapshot, offset int) bool {
	tree := target.Tree
	if !tree.TOML || strings.HasPrefix(tree.Raw(target.Container), "{") {
		return false
	}
	for line := range strings.Lines(tree.Text[offset:]) {
		if code := strings.TrimSpace(line); code != "" && code[0] != '#' {
			return code[0] == '['
		}
	}
	return true
}

// addTable writes a table of TOML at an offset, with a blank line between it and any neighbour other than its comment.
func (p *patch) addTable(tree *syntax.Document, offset int, table string) {
	before, after := tree.Text[:offset], tree.Text[offset:]
	lastLine := ""
	if lines := strings.Split(before, "\n"); len(lines) > 1 {
		lastLine = strings.TrimSpace(lines[len(lines)-2])
	}
	spaceAfter := after != "" && after[0] != '\n' && after[0] != '\r'
	spaceBefore := lastLine != "" && lastLine[0] != '#'
	if p.tables[offset] {
		spaceBefore = !spaceAfter
	}
	if spaceBefore {
		table = "\n" + table
	}
	if spaceAfter {
		table += "\n"
	}
	p.tables[offset] = true
	p.Splice(syntax.Span{Start: offset, End: offset}, strings.ReplaceAll(table, "\n", tree.Style().Newline))
}

// reshape gives a node another value, with edits to only the parts that differ. The nodes in stays are not removed.
func (p *patch) reshape(n *syntax.Node, value any, stays map[*syntax.Node]bool) {
	members, isObject := value.(syntax.Members)
	list, isList := value.([]string)
	switch {
	case isList && n.Kind == syntax.Array:
		p.SetStrings(n, list)
	case isObject && n.Kind == syntax.Object:
		p.reshapeObject(n, members, stays)
	case !holds(n, value):
		p.Set(n, value)
	}
}

func (p *patch) reshapeObject(n *syntax.Node, members syntax.Members, stays map[*syntax.Node]bool) {
	wanted := map[string]bool{}
	index := 0
	for _, member := range members {
		wanted[member.Key] = true
		if old := n.Get(member.Key); old != nil {
			p.reshape(old, member.Value, stays)
			index = max(index, old.Index()+1)
		} else {
			p.Insert(n, index, member.Key, member.Value)
		}
	}
	for old := range n.Members() {
		holdsWhatStays := slices.ContainsFunc(old.Children, func(child *syntax.Node) bool { return stays[child] })
		if !wanted[old.Key] && !stays[old] && !holdsWhatStays {
			p.remove(old)
		}
	}
}
