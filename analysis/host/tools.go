package host

import (
	"regexp"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Matching is how a host compares a filter with a tool's name.
type Matching uint8

// The ways of matching.
const (
	Presumed Matching = iota // not known: names are taken to be exact, and "*" at its word
	Exact
	ExactOrStar // "*" alone stands for every tool
	Regexp      // anchored at the start only
	Globs
)

// Tools says how the host names and filters a server's tools.
type Tools struct {
	// Name is the pattern of an exposed name, with {server} and {tool}. It is empty when the name is not known to change.
	Name string
	// Keep lists the punctuation that survives in an exposed name; the rest becomes "_".
	Keep      string
	MaxLength int
	Matching  Matching
	// BuiltIn lists the host's own tools, which a pattern may name too.
	BuiltIn []string
	// Patterns finds the members of a file whose keys are globs over exposed names.
	Patterns func(root *syntax.Node) []*syntax.Node
	// Rules finds the patterns that are written as the items of a list. They come after Patterns.
	Rules func(root *syntax.Node) []ToolRule
	// PatternKey is the root key under which new patterns go. All other patterns beat those; Overruling may also be one action for every tool.
	// A host without PatternKey gets no patterns, but those that it has are read.
	PatternKey, Overruling string
	// DefaultAgent is the one that a session starts with, unless "default_agent" names another.
	DefaultAgent string
	// Server gives what stands for {server}, where Keep does not describe that.
	Server func(name string) string
	// Shortens is set when a name over MaxLength loses its middle, and is not refused.
	Shortens bool
	// Strict is set when names are not cleaned, may hold only letters, digits, "_" and "-", and must differ in more than those two.
	Strict bool
	// EmptyAllowsAll is set when an empty allow list is the same as none.
	EmptyAllowsAll bool
	// Qualified is set when a filter may also give a tool's exposed name.
	Qualified bool
	// Calls is set when an allowed tool may be written name(...).
	Calls bool
}

// ToolRule is a glob over exposed names, and the action for the tools that match. Both are strings.
type ToolRule struct {
	Glob, Action *syntax.Node
	// Scope is the root, or the agent that the rule holds for.
	Scope *syntax.Node
}

// Spell fills in Name. The tool is left as it is, since it may be a glob.
func (t *Tools) Spell(server, tool string) string {
	if t.Server != nil {
		server = t.Server(server)
	}
	if t.Keep != "" {
		server = Replace(server, t.Keep, '_')
	}
	return strings.Replace(strings.Replace(t.Name, "{tool}", tool, 1), "{server}", server, 1)
}

// Match is how a filter is compared with a tool's name.
type Match uint8

// The ways to match.
const (
	ByName   Match = iota
	ByGlob         // "*" is any run of characters, and "?" is one
	ByRegexp       // anchored at the start only, and too rich for a glob
)

// Filter is one item of an allow list or a deny list, in no host's spelling.
type Filter struct {
	Text  string
	Match Match
}

// Glob returns the filter for a glob, which is a plain name if it has no wildcard.
func Glob(glob string) Filter {
	if strings.ContainsAny(glob, "*?") {
		return Filter{glob, ByGlob}
	}
	return Filter{glob, ByName}
}

// Read says what an item of a server's allow list or deny list matches.
func (t *Tools) Read(item string, list model.Role) Filter {
	name, _, isCall := strings.Cut(item, "(")
	switch {
	case t.Matching == Regexp:
		return readRegexp(item)
	case t.Matching == Globs, item == "*" && t.Matching != Exact:
		return Glob(item)
	case isCall && t.Calls && list == model.AllowTools:
		return Filter{name, ByName}
	}
	return Filter{item, ByName}
}

// readRegexp reads a pattern that is anchored at the start as a name or a glob, where it is one.
func readRegexp(pattern string) Filter {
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
			return Filter{pattern, ByRegexp}
		default:
			glob.WriteByte(rest[0])
		}
		rest = rest[length:]
	}
	if rest == "" && !strings.HasSuffix(glob.String(), "*") {
		glob.WriteByte('*')
	}
	return Glob(glob.String())
}

// Write is the inverse of Read. It fails for a filter that the host's lists cannot express.
func (t *Tools) Write(f Filter) (string, bool) {
	switch {
	case t.Matching == Regexp:
		return f.Regexp(), true
	case t.Matching == Globs:
		return f.Text, f == Glob(f.Text)
	case t.Matching == ExactOrStar && f.Text == "*":
		return f.Text, f.Match == ByGlob
	}
	return f.Text, f.Match == ByName
}

// Regexp returns the filter as a regular expression that is to be anchored at the start.
func (f Filter) Regexp() string {
	switch f.Match {
	case ByName:
		return regexp.QuoteMeta(f.Text) + "$"
	case ByGlob:
		pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(f.Text))
		if !strings.HasSuffix(f.Text, "*") {
			pattern += "$"
		}
		return pattern
	}
	return f.Text
}
