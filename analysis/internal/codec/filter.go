package codec

import (
	"regexp"
	"slices"
	"strings"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

// Match is how an item of a tool filter is compared with a tool's name.
type Match uint8

// The ways to match.
const (
	ByName   Match = iota
	ByGlob         // "*" is any run of characters, and "?" is one
	ByRegexp       // anchored at the start only, and too rich for a glob
)

// GlobItem returns the filter for a glob, which is a plain name if it has no wildcard.
func GlobItem(glob string, n *syntax.Node) Item {
	item := Item{Value: Text(glob), Node: n}
	if strings.ContainsAny(glob, "*?") {
		item.Match = ByGlob
	}
	return item
}

// GlobExpression returns a glob as a regular expression, without anchors.
func GlobExpression(glob string) string { return wildcards.Replace(regexp.QuoteMeta(glob)) }

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

func (i Item) matchesAll() bool { return i.Match == ByGlob && i.Value.String() == "*" }

func (r *reader) readFilter(field model.Field, tools host.Tools) {
	var items []Item
	for _, value := range field.Values {
		item := Item{Value: Text(value.Text), Node: value.Node}
		if tools.Matching == host.Regexp {
			item = regexpItem(value.Text, value.Node)
		} else if value.Text == "*" && (tools.Matching == host.ExactOrStar || !tools.Verified) {
			item.Match = ByGlob
		} else if name, _, isCall := strings.Cut(value.Text, "("); isCall && tools.Calls && field.Role == model.AllowTools {
			item.Value = Text(name)
		}
		items = append(items, item)
		r.use(value.Node)
	}
	if field.Role == model.AllowTools && !slices.ContainsFunc(items, Item.matchesAll) || field.Role == model.DenyTools && len(items) > 0 {
		r.add(field.Role, field.Node, items...)
	}
}

// regexpItem reads a pattern that is anchored at the start as a name or a glob, where it is one.
func regexpItem(pattern string, n *syntax.Node) Item {
	var glob strings.Builder
	rest := strings.TrimPrefix(pattern, "^")
	for rest != "" && rest != "$" {
		length := 1
		switch {
		case strings.HasPrefix(rest, ".*"):
			glob.WriteByte('*')
			length = 2
		case rest[0] == '.':
			glob.WriteByte('?')
		case rest[0] == '\\' && len(rest) > 1 && strings.ContainsAny(rest[1:2], `.+()[]{}|^$-/`):
			glob.WriteByte(rest[1])
			length = 2
		case strings.ContainsAny(rest[:1], `\+*?()[]{}|^$`):
			return Item{Value: Text(pattern), Match: ByRegexp, Node: n}
		default:
			glob.WriteByte(rest[0])
		}
		rest = rest[length:]
	}
	if rest == "" && !strings.HasSuffix(glob.String(), "*") {
		glob.WriteByte('*')
	}
	return GlobItem(glob.String(), n)
}

// filter writes an allow-list or a deny-list. Without it the server would offer more than the source lets it, so it is skipped.
func (e *encoder) filter(setting *Setting) {
	b, listed := e.binding(setting.Role)
	if !listed && !e.options.Patterns {
		e.skip(setting.Node, "%s has no counterpart in %s, which would offer the tools that it hides; add the server by hand if that is fine",
			e.spec.label(setting.Node), e.host.Name)
		return
	}
	names := []string{}
	for _, item := range setting.Items {
		name, ok := spellFilter(item, e.host.Tools.Matching, !listed)
		// An author who writes a bare word in a list of patterns most likely means the tool of that name.
		if word := item.Node.Str(); !ok && setting.Role == model.AllowTools && item.Value.String() == word+"*" && !strings.Contains(word, "?") {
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
	switch {
	case listed:
		e.put(b.Keys, names)
	case setting.Role == model.AllowTools:
		e.Patterns = append(e.Patterns, Pattern{Glob: "*"})
		fallthrough
	default:
		for _, name := range names {
			e.Patterns = append(e.Patterns, Pattern{host.Replace(name, e.host.Tools.Keep+"*?", '_'), setting.Role == model.AllowTools})
		}
	}
}

func spellFilter(item Item, matching host.Matching, asGlob bool) (string, bool) {
	text := item.Value.String()
	switch {
	case asGlob:
		return text, item.Match == ByGlob || item.Match == ByName && !strings.ContainsAny(text, "*?")
	case matching == host.Regexp && item.Match == ByName:
		return regexp.QuoteMeta(text) + "$", true
	case matching == host.Regexp && item.Match == ByGlob:
		pattern := GlobExpression(text)
		if !strings.HasSuffix(text, "*") {
			pattern += "$"
		}
		return pattern, true
	case matching == host.Regexp:
		return text, true
	case matching == host.ExactOrStar && text == "*":
		return text, item.Match == ByGlob
	}
	return text, item.Match == ByName
}
