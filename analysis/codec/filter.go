package codec

import (
	"cmp"
	"path"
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
	label := e.spec.label(setting.Node)
	if !listed && !e.options.Patterns {
		e.loseFilter(setting.Node, "%s has no counterpart in %s, which would offer the tools that it hides", label, e.host.Name)
		return
	}
	if len(setting.Items) == 0 && e.host.Tools.EmptyAllowsAll {
		e.loseFilter(setting.Node, "%s hides every tool, and to %s an empty list allows them all", label, e.host.Name)
		return
	}
	if b.Doubt != "" {
		e.lose(Manual, setting.Node, "%s is written as %s, but %s; check which tools the server offers", label, diag.Quote(b.Path), b.Doubt)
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
		if ok {
			names = append(names, name)
			continue
		}
		e.loseFilter(item.Node, "%s holds a pattern, which %s cannot match, so it would offer other tools", label, e.host.Name)
		if setting.Role == model.AllowTools {
			return
		}
	}
	if len(names) == 0 && setting.Role == model.DenyTools {
		return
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

// loseFilter skips the server, unless the user has accepted that it goes without.
func (e *encoder) loseFilter(n *syntax.Node, format, label, hostName string) {
	if e.options.Unfiltered {
		e.lose(Dropped, n, "%s is left out as asked, so %s offers the tools that it hides", label, hostName)
		return
	}
	e.skip(n, format+"; if that is fine, %s", label, hostName, cmp.Or(e.options.UnfilteredBy, "add the server by hand"))
}

// FilterItem returns the item for a filter that was read at n.
func FilterItem(f host.Filter, n *syntax.Node) Item {
	return Item{Value: Text(f.Text), Match: f.Match, Node: n}
}

// Covers reports whether the item of a tool filter matches every tool that another does.
func (i Item) Covers(other Item) bool {
	if i.Match != host.ByGlob || other.Match == host.ByRegexp {
		return i.filter() == other.filter()
	}
	matches, _ := path.Match(i.Value.String(), other.Value.String()) // a malformed glob matches nothing
	return matches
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
