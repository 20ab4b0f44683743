package assist

import (
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Complete returns what can be written at offset, best first.
func (f *File) Complete(offset int) []Completion {
	at := locate(f.Tree, offset)
	if value := at.brokenBrackets(); value != nil {
		return f.completeMended(value, offset)
	}
	return f.completeAt(at)
}

func (f *File) completeAt(at *site) []Completion {
	server := f.serverOf(at.parent)
	switch at.slot {
	case blankFile:
		return at.fit(f.newFiles())
	case atHeader:
		return f.completeHeader(at, server)
	case atKey:
		return f.completeKey(at, server)
	case atValue:
		return f.completeValue(at, server)
	}
	return nil
}

func (f *File) completeKey(at *site, server *model.Server) []Completion {
	inTable := f.Tree.TOML && !at.inBrackets(at.parent)
	var offers []offer
	switch {
	case server == nil && inTable:
	case server == nil && f.holdsServers(at.parent) && !at.inEmptyRoot():
		if !at.keyOnly {
			offers = f.newServers(at.parent, at.node)
		}
	default:
		offers = append(f.keys(at, server), f.names(at, server)...)
	}
	completions := at.fit(absent(offers, at))
	if inTable && at.endsTable() {
		if at.afterBlankLine() || f.isAboveServers(at.parent) {
			completions = append(completions, f.newTables(at)...)
		}
	}
	return completions
}

// inEmptyRoot reports whether the cursor is in the file's outermost object, and that holds only what is being typed.
func (s *site) inEmptyRoot() bool {
	hasOthers := slices.ContainsFunc(s.parent.Children, func(child *syntax.Node) bool { return child != s.node })
	return s.parent.Parent == nil && !hasOthers
}

// names offers the keys of a map, which no schema can list.
func (f *File) names(at *site, server *model.Server) []offer {
	switch {
	case f.Host == host.Settings:
		return f.settingKeys(at.parent)
	case server != nil:
		return f.variableKeys(server, roleOf(server, at.parent))
	}
	return f.toolPatterns(at.parent)
}

func (f *File) completeValue(at *site, server *model.Server) []Completion {
	if at.node.Is(syntax.String) {
		if completions := f.catalogNames(at, server); len(completions) > 0 {
			return completions
		}
		if completions := f.variables(at, server); len(completions) > 0 {
			return completions
		}
	}
	isBlank := at.node == nil || at.node.Kind == syntax.Missing
	if isBlank && f.holdsServers(at.parent) {
		return at.fit(f.newServers(at.parent, at.node))
	}
	offers := f.values(at, server)
	switch {
	case f.Host == host.Settings:
		offers = append(offers, f.settingValues(at)...)
	case at.node == nil && roleOf(server, at.parent) == model.EnvNames:
		offers = append(f.bareNames(server), offers...)
	case server != nil:
		offers = slices.Concat(offers, f.toolNames(at, server))
		if words := f.launchWords(at, server); words != nil {
			return at.fit(append(words, offers...)) // a word may come twice in a line
		}
	default:
		offers = append(f.serverNames(at), offers...)
	}
	return at.fit(absent(offers, at))
}

// absent leaves out the keys that an object has, the strings that a list has, and repeats.
func absent(offers []offer, at *site) []offer {
	taken := map[string]bool{}
	for _, child := range at.parent.Children {
		switch {
		case child == at.node:
		case at.slot != atValue:
			taken[child.Key] = true
		case at.parent.Kind == syntax.Array && child.Kind == syntax.String:
			taken[child.Text] = true
		}
	}
	kept := offers[:0]
	for _, o := range offers {
		name, named := o.key, at.slot != atValue
		if !named {
			name, named = o.value.(string)
		}
		if !named || !taken[name] {
			kept = append(kept, o)
		}
		if named && o.kind != "snippet" {
			taken[name] = true
		}
	}
	return kept
}
