package host

import (
	"strings"
	"time"

	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

// Matching is how a host compares a filter with a tool's name.
type Matching uint8

// The ways of matching.
const (
	Exact       Matching = iota
	ExactOrStar          // "*" alone stands for every tool
	Regexp               // anchored at the start only
)

// Tools says how the host names and filters a server's tools.
type Tools struct {
	// Name is the pattern of an exposed name, with {server} and {tool}. It is empty when the name is not known to change.
	Name string
	// Keep lists the punctuation that survives in an exposed name; the rest becomes "_".
	Keep      string
	MaxLength int
	Matching  Matching
	// Verified is set when the way of matching was seen to work so.
	Verified bool
	// BuiltIn lists the host's own tools, which a pattern may name too.
	BuiltIn []string
	// Patterns finds the members of a file whose keys are globs over exposed names.
	Patterns func(root *syntax.Node) []*syntax.Node
	// PatternKey is the root key under which new patterns go, and Overruling the one whose patterns beat them.
	PatternKey, Overruling string
	// DeniesAll reports whether a file hides every tool, whatever its patterns say.
	DeniesAll func(root *syntax.Node) bool
	// Server gives what stands for {server}, where Keep does not describe that.
	Server func(name string) string
	// Shortens is set when a name over MaxLength loses its middle, and is not refused.
	Shortens bool
	// Strict is set when names are not cleaned, may hold only letters, digits, "_" and "-", and must differ in more than those two.
	Strict bool
	// Calls is set when an allowed tool may be written name(...).
	Calls bool
}

// Spell fills in Name. The tool is left as it is, since it may be a glob.
func (t *Tools) Spell(server, tool string) string {
	if t.Server != nil {
		server = t.Server(server)
	}
	if t.Keep != "" {
		server = Replace(server, t.Keep, '_')
	}
	return strings.NewReplacer("{server}", server, "{tool}", tool).Replace(t.Name)
}

// Inheritance is how much of the host's environment a server gets.
type Inheritance uint8

// The kinds of inheritance.
const (
	InheritsAll       Inheritance = iota
	InheritsBasics                // HOME, PATH, USER and the like
	InheritsNoSecrets             // all but names such as *TOKEN* and *KEY*
)

// Process says how the host starts a local server.
type Process struct {
	Inherits Inheritance
	// StartLimit is how long the host waits by default, or zero when that is not known.
	StartLimit time.Duration
	// ProjectVariable is set to the project folder for the server.
	ProjectVariable string
	// DroppedEnv lists the names that the host removes from an entry's environment.
	DroppedEnv []string
	// Unanchored holds the roles in which a relative path does not start from the project.
	Unanchored model.Role
	// StartLimitVariable overrides StartLimit, in milliseconds.
	StartLimitVariable string
	// AppendsPath is set when an entry's PATH goes after the inherited one, and does not replace it.
	AppendsPath bool
	// HTTPFirst is set when even a server that is declared as SSE is tried with Streamable HTTP first.
	HTTPFirst bool
	// Excludes reports whether a setting outside a server's entry switches it off.
	Excludes func(root *syntax.Node, server string) bool
	Helper   Helper
}

// Helper says what the command that prints a server's headers finds in its environment.
type Helper struct {
	// NameVariable and URLVariable are set to those of the server.
	NameVariable, URLVariable string
	// NamesKey is the key of an entry that lists more variables to pass on.
	NamesKey  string
	NoSecrets bool
}
