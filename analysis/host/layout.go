package host

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

// Syntax says what the host does about the departures from strict JSON.
type Syntax struct {
	TOML                          bool
	Comments, TrailingCommas, BOM diag.Effect
	// Empty is about a file of zero bytes, and Blank about one of only space and comments.
	Empty, Blank diag.Effect
	// AnyCase is set when keys match whatever their case.
	AnyCase bool
	// Then says what more the host does to a file that it cannot parse.
	Then string
	// Substitutes is set when variables are replaced in the text before it is parsed.
	Substitutes bool
}

// Shape is how a file holds its servers.
type Shape uint8

// The shapes.
const (
	Map    Shape = iota // an object, by name
	List                // an array, each with its name under NameKey
	Single              // the root is the server
	None                // the file holds no servers
)

// Layout says where the servers are.
type Layout struct {
	Shape Shape
	// Key is the root key that holds the servers. When it is empty, the root does.
	Key string
	// Under leads to the object that has Key and Inputs, in a file where that is not the root.
	Under []string
	// Other keys serve as well as Key; each is a path with dots.
	Other []string
	// Flat is set when the servers may also stand in the root.
	Flat    bool
	NameKey string
	// MayBeEmpty is set when {} passes, though any other file needs Key.
	MayBeEmpty bool
	// Shared is set for a general settings file, of which only the MCP part is ours.
	Shared bool
	// Entries finds the servers where they are not simply the members under Key.
	Entries func(root *syntax.Node) []*syntax.Node
	// Group is a key under Key that holds servers too. Its entries have their own keys, in variants whose names end in "-grouped".
	Group string
	// Inputs is the root key that declares what the host asks the user for.
	Inputs string
	// SchemaURL is the "$schema" that a new file must begin with.
	SchemaURL string
	// Definition names the part of the schema that describes the file, when that is not its root.
	Definition string
	// Required returns what an entry must hold beside its name and its settings.
	Required func(name string) syntax.Members
	// Caveat is said, as advice, at the root key.
	Caveat string
}

// Path returns the keys from the root of the file to a place beside, or in, the servers.
func (l Layout) Path(keys ...string) []string { return slices.Concat(l.Under, keys) }
