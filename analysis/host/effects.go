package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Effects say what the host does about each kind of mistake. A schema's "x-effect" overrides BadServer for one value.
type Effects struct {
	// BadServer is about an entry that breaks the schema, and NonObject about one that is no object.
	BadServer, NonObject diag.Effect
	// BadServerIn changes BadServer for some entries.
	BadServerIn func(s *model.Server, usual diag.Effect) diag.Effect
	// Unread reports whether the host passes over a value of this entry unchecked, so that an invalid one is merely lost.
	Unread func(s *model.Server, value *syntax.Node) bool
	// PassesOver lists the root keys that the host does not read in this kind of file, whatever their values.
	PassesOver []string
	// NoRoot is about a file that lacks the root key.
	NoRoot     diag.Effect
	UnknownKey diag.Effect
	// NamesUnknownKeys is set when the host itself warns of every key that it does not know.
	NamesUnknownKeys bool
	// BadType is said of a type that the host does not document, or that contradicts the entry.
	BadType string
	// The host ignores a timeout under TimeoutFloor, and cuts one over TimeoutCeiling down to that.
	TimeoutFloor, TimeoutCeiling time.Duration
}

// Clash is a key that is valid by itself, and does harm in some company.
type Clash struct {
	Key    string
	When   func(s *model.Server) bool
	Effect diag.Effect
	// Message is the whole finding when Effect is Unverified, and otherwise the part before the consequence.
	Message string
	// HoldsEntry is set when the host takes the key's value for the whole entry.
	HoldsEntry bool
	// Note makes the finding advice.
	Note bool
	// InOwnOutput is set when the harm is only in the configs that the host itself generates from the file.
	InOwnOutput bool
	// Repair, titled Title, is an unsafe fix for the key.
	Title  string
	Repair func(e *syntax.Editor, key *syntax.Node)
}

// Names says which server names the host refuses.
type Names struct {
	// Fault describes what is wrong with a name, or returns "".
	Fault  func(name string) string
	Effect diag.Effect
	// Fold gives the form in which two names are the same to the host.
	Fold func(name string) string
	// Fit turns any name into one of the form that the host demands.
	Fit func(name string) string
}

// URLs says what the host demands of a remote server's URL.
type URLs struct {
	// Validated is set when an invalid URL has the effect BadServer, and does not merely fail to connect.
	Validated bool
	// ParsedFirst is the effect of a URL that is invalid until its variables are expanded; Unverified when that is fine.
	ParsedFirst diag.Effect
	// PortVariable is set when ParsedFirst is known to hold for a variable as the port.
	PortVariable bool
	// Schemes are accepted beside http and https.
	Schemes []string
	// BareLocalhost is set when "localhost:3000/mcp" happens to connect without a scheme.
	BareLocalhost bool
	// LooseSlashes is set when "http:" connects with any slashes after it, or none, as it does in a browser.
	LooseSlashes bool
	// Strict is set when a URL has to be well formed as it is written, with the very scheme of its transport.
	Strict bool
	// Latin1Headers is set when the host's HTTP client refuses any other character in a header's value.
	Latin1Headers bool
	// SecureOnly is set when plain http is refused, other than to this machine.
	SecureOnly bool
	// EmptyIsOpen is set when an empty URL is a slot for the user to fill.
	EmptyIsOpen bool
}
