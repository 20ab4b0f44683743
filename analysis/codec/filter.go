package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// filter writes an allow-list or a deny-list. Without it the server would offer more than the source lets it, so it is skipped.
func (e *encoder) filter(setting *Setting) {
	b, listed := e.binding(setting.Role)
	if !listed && !e.options.Patterns {
		e.skip(setting.Node, "%s has no counterpart in %s, which would offer the tools that it hides; add the server by hand if that is fine",
			e.spec.label(setting.Node), e.host.Name)
		return
	}
	if len(setting.Items) == 0 && e.host.Tools.EmptyAllowsAll {
		e.skip(setting.Node, "%s hides every tool, and to %s an empty list allows them all; disable the server instead", e.spec.label(setting.Node), e.host.Name)
		return
	}
	if b.Doubt != "" {
		e.lose(Manual, setting.Node, "%s is written as %s, but %s; check which tools the server offers", e.spec.label(setting.Node), diag.Quote(b.Path), b.Doubt)
	}
	names := []string{}
	for _, item := range setting.Items {
		name, ok := e.host.Tools.Write(item.filter())
		if !listed {
			ok = host.Glob(name) == item.filter()
		}
		// An author who writes a bare word in a list of patterns most likely means the tool of that name.
		word := item.Node.Str()
		isBareWord := item.Value.String() == word+"*" && !strings.Contains(word, "?")
		if !ok && setting.Role == model.AllowTools && isBareWord {
			name, ok = word, true
			e.lose(Approximated, item.Node, "%s allows only the tool named %q, and not those that start so; list any others", e.host.Name, word)
		}
		if !ok {
			e.skip(item.Node, "%s holds a pattern that %s cannot match, so other tools would be offered; list the tools by their exact names",
				e.spec.label(setting.Node), e.host.Name)
			return
		}
		names = append(names, name)
	}
	if listed {
		e.put(b.Keys, names)
		return
	}
	allows := setting.Role == model.AllowTools
	if allows {
		e.Patterns = append(e.Patterns, Pattern{Glob: "*"})
	}
	for _, name := range names {
		e.Patterns = append(e.Patterns, Pattern{Glob: host.Replace(name, e.host.Tools.Keep+"*?", '_'), Shows: allows})
	}
}

// FilterItem returns the item for a filter that was read at n.
func FilterItem(f host.Filter, n *syntax.Node) Item {
	return Item{Value: Text(f.Text), Match: f.Match, Node: n}
}

func (i Item) filter() host.Filter { return host.Filter{Text: i.Value.String(), Match: i.Match} }

func (r *reader) readFilter(field model.Field, tools *host.Tools) {
	var items []Item
	for _, value := range field.Values {
		items = append(items, FilterItem(tools.Read(value.Text, field.Role), value.Node))
		r.use(value.Node)
	}
	allowsAll := slices.ContainsFunc(items, func(item Item) bool { return item.filter() == host.Glob("*") })
	hidesTools := len(items) > 0
	if field.Role == model.AllowTools {
		hidesTools = !allowsAll
	}
	if hidesTools {
		r.add(field.Role, field.Node, items...)
	}
}
