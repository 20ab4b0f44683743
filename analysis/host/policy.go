package host

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

// policy is a list of allowed or denied servers, in the form that Claude Code, Copilot CLI and VS Code share.
type policy struct {
	named          Picker
	commands, urls []*syntax.Node
	policyDialect
}

// policyDialect is how one host reads the items.
type policyDialect struct {
	urlMatches func(pattern, url string) bool
	// expands is set when variables count in the items too.
	expands bool
	// isName reports whether a name may stand in an allow list. It may be nil.
	isName func(name string) bool
}

// read drops each item that does not have exactly one of the three keys.
func (d policyDialect) read(items []*syntax.Node) policy {
	p := policy{policyDialect: d}
	var names []*syntax.Node
	for _, item := range items {
		name, command, url := item.Get("serverName"), item.Get("serverCommand"), item.Get("serverUrl")
		switch {
		case name != nil && command == nil && url == nil:
			names = append(names, name)
		case name == nil && len(command.Items()) > 0 && url == nil:
			p.commands = append(p.commands, command)
		case name == nil && command == nil && url.Is(syntax.String):
			p.urls = append(p.urls, url)
		}
	}
	p.named = byName(names)
	return p
}

// byAnyItem picks a server by its name, or by what it runs or contacts.
func (d policyDialect) byAnyItem(items []*syntax.Node) Picker {
	p := d.read(items)
	return func(s Subject) *syntax.Node { return cmp.Or(p.named(s), p.byTarget(s)) }
}

// byStrictestItem takes no name for a kind of server that the list also picks by command or by URL.
func (d policyDialect) byStrictestItem(items []*syntax.Node) Picker {
	p := d.read(items)
	return func(s Subject) *syntax.Node {
		isName := d.isName == nil || d.isName(s.Name)
		if isName && len(p.about(s)) == 0 {
			return p.named(s)
		}
		return p.byTarget(s)
	}
}

// about returns the items that pick a server of this kind by what it runs or contacts.
func (p policy) about(s Subject) []*syntax.Node {
	if s.URL != "" {
		return p.urls
	}
	return p.commands
}

func (p policy) byTarget(s Subject) *syntax.Node {
	text := func(n *syntax.Node) string {
		if p.expands && s.Expand != nil {
			return s.Expand(n.Text)
		}
		return n.Text
	}
	return firstItem(p.about(s), func(item *syntax.Node) bool {
		if s.URL != "" {
			return p.urlMatches(text(item), s.URL)
		}
		return slices.EqualFunc(item.Items(), s.Command, func(n *syntax.Node, word string) bool { return text(n) == word })
	})
}

// splitURL returns the origin in its normal form, and the path with the query. It also takes a pattern, which is no valid URL.
func splitURL(url string) (origin, rest string) {
	url, _, _ = strings.Cut(url, "#")
	scheme, address, _ := strings.Cut(url, "://")
	if end := strings.IndexAny(address, "/?"); end >= 0 {
		rest = address[end:]
		address = address[:end]
	}
	scheme = strings.ToLower(scheme)
	address = strings.TrimSuffix(address, map[string]string{"http": ":80", "https": ":443"}[scheme])
	return scheme + "://" + strings.ToLower(strings.TrimSuffix(address, ".")), rest
}

// starMatches takes only "*" for a wildcard, as "?" starts a URL's query.
func starMatches(pattern, text string) bool {
	return matchesWhole(strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"), text)
}

func matchesWhole(expression, text string) bool {
	matched, _ := regexp.MatchString("^(?:"+expression+")$", text) // one that does not compile matches nothing
	return matched
}

// matchesWholeURL compares the origins apart from the paths, so that a "*" in the host does not cross a slash.
func matchesWholeURL(pattern, url string) bool {
	wantedOrigin, wantedRest := splitURL(pattern)
	origin, rest := splitURL(url)
	samePlace := starMatches(wantedOrigin, origin) && starMatches(cmp.Or(wantedRest, "/"), cmp.Or(rest, "/"))
	return pattern == "*" || samePlace
}

// matchesURLOrOrigin lets a pattern with no path take every path.
func matchesURLOrOrigin(pattern, url string) bool {
	if origin, rest := splitURL(pattern); rest == "" && pattern != "*" {
		pattern = origin + "/*"
	}
	return matchesWholeURL(pattern, url)
}

var (
	claudePolicy = policyDialect{
		expands: true, isName: func(name string) bool { return name == toolPrefix(name) },
		urlMatches: func(pattern, url string) bool {
			cutsPortShort := matchesWhole(`[^/]*//[^/]*:\d+\*`, pattern)
			return !cutsPortShort && matchesURLOrOrigin(pattern, url)
		},
	}
	copilotPolicy = policyDialect{expands: true, urlMatches: func(pattern, url string) bool {
		keepFragment := strings.NewReplacer("#", "%23").Replace
		return matchesURLOrOrigin(keepFragment(pattern), keepFragment(url))
	}}
	vscodePolicy = policyDialect{urlMatches: func(pattern, url string) bool {
		return matchesWholeURL(strings.ToLower(pattern), strings.ToLower(url))
	}}
)
