package secret

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// origin is where a text comes from, which says something about it.
type origin struct {
	// name is the key or the option that the text is the value of.
	name string
	// node is nil for a text that is not in a tree.
	node  *syntax.Node
	depth int
}

// inside is the origin of a text that is nested in this one.
func (o origin) inside(name string) origin {
	return origin{name: name, node: o.node, depth: o.depth + 1}
}

func originOf(n *syntax.Node) origin {
	if n == nil || n.Parent == nil {
		return origin{node: n}
	}
	if n.IsMember() {
		return origin{name: memberName(n), node: n}
	}
	items, i := n.Parent.Children, n.Index()
	if i > 0 && i < len(items) && introduces(items[i-1].Str()) && !strings.HasPrefix(n.Text, "--") {
		return origin{name: items[i-1].Text, node: n}
	}
	// A name and its value may be two arguments, as for mcp-proxy. After docker's "-e NAME" comes an image, which is in lower case.
	if i > 1 && i < len(items) && model.IsBareOption(items[i-2].Str()) {
		isHeader := listed("-H", "--header", "--headers").has(items[i-2].Text) && !strings.HasPrefix(n.Text, "-")
		mayBeValue := isHeader || isOpaque(n.Text)
		if name := items[i-1].Str(); mayBeValue && all(name, isWord) && IsName(name) {
			return origin{name: name, node: n}
		}
	}
	if IsName(n.Parent.Key) {
		return origin{name: n.Parent.Key, node: n}
	}
	return origin{node: n}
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
	isNamedBySibling := n.Key == "value" || n.Key == "default"
	if !isNamedBySibling || len(n.Parent.Children) > mostKeys {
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
func (o origin) isScript() bool {
	return listed("-c", "-lc", "-ic", "-ec", "/c", "/C", "-Command", "command", "headersHelper").has(o.name)
}

// signsIn reports whether the entry has a way to authenticate besides its URL.
func (o origin) signsIn() bool {
	if o.node == nil || o.node.Parent == nil {
		return false
	}
	isCredential := func(n *syntax.Node) bool {
		header, _, _ := strings.Cut(n.Text[:min(len(n.Text), longestName)], ":")
		if n.IsMember() {
			header = n.Key
		}
		if n == o.node || n.Text == "false" {
			return false
		}
		return IsName(header) || listed("oauth", "headersHelper", "bearer_token_env_var").has(header)
	}
	for _, sibling := range first(o.node.Parent.Children) {
		isHeaders := strings.HasSuffix(strings.ToLower(sibling.Key), "headers")
		hasCredentialHeader := isHeaders && slices.ContainsFunc(first(sibling.Children), isCredential)
		if hasCredentialHeader || isCredential(sibling) {
			return true
		}
	}
	return false
}

func first(nodes []*syntax.Node) []*syntax.Node { return nodes[:min(len(nodes), mostKeys)] }
