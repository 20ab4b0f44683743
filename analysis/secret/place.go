package secret

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// place is what the surroundings of a text say about it.
type place struct {
	// name is the key or the option that the text is the value of.
	name string
	// node is nil for a text that is not in a tree.
	node  *syntax.Node
	depth int
}

// inside is the place of a text that is nested in this one.
func (p place) inside(name string) place { return place{name: name, node: p.node, depth: p.depth + 1} }

func placeOf(n *syntax.Node) place {
	if n == nil || n.Parent == nil {
		return place{node: n}
	}
	if n.IsMember() {
		return place{name: memberName(n), node: n}
	}
	items, i := n.Parent.Children, n.Index()
	if i > 0 && i < len(items) && introduces(items[i-1].Str()) && !strings.HasPrefix(n.Text, "--") {
		return place{name: items[i-1].Text, node: n}
	}
	// A name and its value may be two arguments, as for mcp-proxy. After docker's "-e NAME" comes an image, which is in lower case.
	if i > 1 && i < len(items) && model.IsBareOption(items[i-2].Str()) {
		isHeader := listed("-H", "--header", "--headers").has(items[i-2].Text) && !strings.HasPrefix(n.Text, "-")
		if name := items[i-1].Str(); (isHeader || isOpaque(n.Text)) && all(name, isWord) && IsName(name) {
			return place{name: name, node: n}
		}
	}
	if IsName(n.Parent.Key) {
		return place{name: n.Parent.Key, node: n}
	}
	return place{node: n}
}

// introduces reports whether the argument after this one is its value, as after an option or a header that was split at a space.
func introduces(arg string) bool {
	if len(arg) > longestName {
		return false
	}
	return model.IsBareOption(arg) || strings.HasSuffix(arg, ":") || strings.HasSuffix(arg, "Bearer")
}

// memberName is the key, but for a value that a sibling names: {"name": "TOKEN", "value": …}, or an input and its default.
func memberName(n *syntax.Node) string {
	if n.Key != "value" && n.Key != "default" || len(n.Parent.Children) > mostKeys {
		return n.Key
	}
	owner := n.Parent
	name := cmp.Or(owner.Get("name").Str(), owner.Get("key").Str(), owner.Get("id").Str(), owner.Key)
	if owner.Get("password").IsTrue() && !IsName(name) {
		return "password"
	}
	return name
}

// mostKeys bounds a look at the siblings of a value, so that a huge entry takes linear time.
const mostKeys = 40

// isScript reports whether the text is a command line, in which a space ends a value.
func (p place) isScript() bool {
	return listed("-c", "-lc", "-ic", "-ec", "/c", "/C", "-Command", "command", "headersHelper").has(p.name)
}

// signsIn reports whether the entry has a way to authenticate besides its URL.
func (p place) signsIn() bool {
	if p.node == nil || p.node.Parent == nil {
		return false
	}
	isCredential := func(n *syntax.Node) bool {
		header, _, _ := strings.Cut(n.Text[:min(len(n.Text), longestName)], ":")
		if n.IsMember() {
			header = n.Key
		}
		return n != p.node && n.Text != "false" && (IsName(header) || listed("oauth", "headersHelper", "bearer_token_env_var").has(header))
	}
	for _, sibling := range first(p.node.Parent.Children) {
		isHeaders := strings.HasSuffix(strings.ToLower(sibling.Key), "headers")
		if isCredential(sibling) || isHeaders && slices.ContainsFunc(first(sibling.Children), isCredential) {
			return true
		}
	}
	return false
}

func first(nodes []*syntax.Node) []*syntax.Node { return nodes[:min(len(nodes), mostKeys)] }
