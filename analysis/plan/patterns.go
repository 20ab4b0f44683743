package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// patternIndex finds, in a host that filters tools at the top of its file, the patterns that can match a server's tools.
// It is nil for any other host.
type patternIndex struct {
	tools host.Tools
	root  *syntax.Node
	names []string
	// own holds the patterns by the longest prefix of a server that they start with, and wide by what precedes their first wildcard.
	own, wide map[string][]toolRule
	// shared holds the prefixes with which another server's starts.
	shared map[string]bool
}

// toolRule is a pattern over one server's own names for its tools.
type toolRule struct {
	codec.Pattern
	order int
	own   bool
}

// indexPatterns knows the servers of the document, and more that are to come.
func indexPatterns(d *project.Document, more []string) *patternIndex {
	if d.Host.Tools.Patterns == nil {
		return nil
	}
	x := &patternIndex{
		tools: d.Host.Tools, root: d.Tree.Root, names: more,
		own: map[string][]toolRule{}, wide: map[string][]toolRule{}, shared: map[string]bool{},
	}
	prefixes := map[string]bool{}
	for _, name := range more {
		prefixes[x.prefix(name)] = true
	}
	for _, s := range d.Servers {
		prefixes[x.prefix(s.Name)] = true
	}
	for prefix := range prefixes {
		for end := range len(prefix) {
			if prefixes[prefix[:end]] {
				x.shared[prefix[:end]] = true
			}
		}
	}
	for order, pattern := range d.Patterns {
		if pattern.OtherAgent {
			continue
		}
		r := toolRule{Pattern: pattern, order: order}
		if wildcard := strings.IndexAny(pattern.Glob, "*?"); wildcard >= 0 {
			x.wide[pattern.Glob[:wildcard]] = append(x.wide[pattern.Glob[:wildcard]], r)
		}
		for end := len(pattern.Glob) - 1; end > 0; end-- {
			if prefix := pattern.Glob[:end]; prefixes[prefix] {
				r.Glob = pattern.Glob[end:]
				r.own = true
				x.own[prefix] = append(x.own[prefix], r)
				break
			}
		}
	}
	return x
}

func (x *patternIndex) servers() []string {
	if x == nil {
		return nil
	}
	return x.names
}

// prefix is what the host puts before the names of a server's tools.
func (x *patternIndex) prefix(server string) string {
	return x.tools.Spell(server, "")
}

// spell returns a tool's name as a pattern has it.
func (x *patternIndex) spell(tool string) string { return host.Replace(tool, x.tools.Keep+"*?", '_') }

// rules returns the patterns that can match a tool of the server; the last that does wins.
func (x *patternIndex) rules(server string) []toolRule {
	if x == nil {
		return nil
	}
	prefix := x.prefix(server)
	rules := slices.Clone(x.own[prefix])
	for end := range len(prefix) {
		for _, r := range x.wide[prefix[:end]] {
			if whole, _ := path.Match(r.Glob, prefix); whole && strings.HasSuffix(r.Glob, "*") {
				r.Glob = "*"
			} else {
				r.Glob = "*" + strings.TrimLeft(r.Glob[end:], "*?")
			}
			rules = append(rules, r)
		}
	}
	slices.SortFunc(rules, func(a, b toolRule) int { return cmp.Compare(a.order, b.order) })
	return rules
}

// filter is a run of patterns as an allow-list and a deny-list. Where those cannot say the same, they hide more.
type filter struct {
	// limit is the pattern that hides all but the allowed tools, if there is one.
	limit       *toolRule
	allow, deny []toolRule
}

func (x *patternIndex) filterOf(server string) filter { return filterFrom(x.rules(server)) }

func filterFrom(rules []toolRule) filter {
	var f filter
	for _, r := range rules {
		same := func(other toolRule) bool { return other.Glob == r.Glob }
		f.allow, f.deny = slices.DeleteFunc(f.allow, same), slices.DeleteFunc(f.deny, same)
		switch {
		case r.Glob == "*" && r.Shows:
			f = filter{}
		case r.Glob == "*":
			f = filter{limit: &r}
		case !r.Shows:
			f.deny = append(f.deny, r)
		case f.limit != nil:
			f.allow = append(f.allow, r)
		}
	}
	return f
}

func (f filter) settings() []codec.Setting {
	var settings []codec.Setting
	if f.limit != nil {
		settings = append(settings, codec.Setting{Role: model.AllowTools, Node: f.limit.Node, Items: itemsOf(f.allow)})
	}
	if len(f.deny) > 0 {
		settings = append(settings, codec.Setting{Role: model.DenyTools, Node: f.deny[0].Node, Items: itemsOf(f.deny)})
	}
	return settings
}

func itemsOf(rules []toolRule) []codec.Item {
	items := make([]codec.Item, len(rules))
	for i, r := range rules {
		items[i] = codec.FilterItem(host.Glob(r.Glob), r.Node)
	}
	return items
}

func (f filter) hides(glob string) bool {
	if slices.ContainsFunc(f.deny, func(r toolRule) bool { return r.Glob == glob }) {
		return true
	}
	mayAllow := func(r toolRule) bool { return r.Glob == glob || strings.ContainsAny(r.Glob+glob, "*?") }
	return f.limit != nil && !slices.ContainsFunc(f.allow, mayAllow)
}

// mergePatterns adds the patterns that the server needs, or says why they would not hold.
// What the target hides by itself stays hidden, unless the source has an allow-list.
func (c *comparison) mergePatterns() string {
	x := c.target.patterns
	rules := c.dropPatterns()
	if len(c.step.entry.Patterns) == 0 {
		return ""
	}
	var wanted []toolRule
	for _, pattern := range c.step.entry.Patterns {
		wanted = append(wanted, toolRule{Pattern: pattern})
	}
	prefix := x.prefix(c.step.name)
	have, want := filterFrom(rules), filterFrom(wanted)
	allowsSame := have.limit != nil && slices.Equal(meanings(itemsOf(have.allow)), meanings(itemsOf(want.allow)))
	if want.limit == nil || allowsSame {
		wanted = slices.DeleteFunc(want.deny, func(r toolRule) bool { return have.hides(r.Glob) })
	}
	if len(wanted) == 0 {
		return ""
	}
	if i := slices.IndexFunc(rules, func(r toolRule) bool { return r.Shows && r.Setting() != x.tools.PatternKey }); i >= 0 {
		return fmt.Sprintf("the target's %q would overrule the server's tool filter; deny the tools there by hand", rules[i].Setting())
	}
	if x.shared[prefix] && slices.ContainsFunc(wanted, func(r toolRule) bool { return strings.HasPrefix(r.Glob, "*") }) {
		return "the server's tool filter would also match another server, whose name starts like its own; rename one of them"
	}
	c.do(model.DenyTools, func(p *patch) {
		for _, r := range rules {
			replaced := wanted[0].Glob == "*" || slices.ContainsFunc(wanted, func(w toolRule) bool { return w.Glob == r.Glob })
			if r.own && replaced && r.Node.Parent.Key == x.tools.PatternKey {
				p.remove(r.Node)
			}
		}
		for _, r := range wanted {
			p.put(x.root, []string{x.tools.PatternKey, prefix + r.Glob}, r.Shows)
		}
	})
	return ""
}
