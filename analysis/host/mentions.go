package host

import (
	"cmp"
	"strings"
)

// NamePlace is a setting, outside the entries, that names servers.
type NamePlace struct {
	// In is a glob, below the project root, for Markdown files with the setting in their front matter.
	// Without it, the setting is in the host's configs or, with InSettings, in its settings files.
	In         string
	InSettings bool
	// Path leads to the strings, with dots between keys and "*" for every member or item.
	Path string
	// OneKey is set when the dots before the "*" are part of one key.
	OneKey bool
	// Keys is set when the names are in the keys of those values.
	Keys bool
	// Action limits the place to the objects whose "action" is this.
	Action string
	// Denies is set on a list of tools that are denied to every agent.
	Denies bool
	// Approves is set on a list of servers or tools that run without asking.
	Approves bool
	Form     NameForm
}

// Steps splits Path at its dots.
func (p NamePlace) Steps() []string {
	if !p.OneKey {
		return strings.Split(p.Path, ".")
	}
	if key, below, hasItems := strings.Cut(p.Path, ".*"); hasItems {
		return append([]string{key}, strings.Split("*"+below, ".")...)
	}
	return []string{p.Path}
}

// NameForm says how a setting writes a server's name. The zero value is the name alone, exactly.
type NameForm struct {
	// Before precedes the name. Separator follows it, and then comes a tool or a pattern of tools.
	Before, Separator string
	// Every follows the name to mean all of the server's tools.
	Every string
	// Keep lists the punctuation that survives in the name; the rest becomes "_". Empty keeps everything.
	Keep string
	// Alone is set when the name needs no tool after it, and Stem when a wildcard may follow it directly.
	Alone, Stem bool
	// Either is set when the name works as it is, too.
	Either bool
	// Regexp is set when the text is a regular expression, unless it is just names with "|" between them.
	Regexp bool
	// Unverified is set when the form is known only from the docs, so that no other spelling is called wrong.
	Unverified bool
}

// Spell returns what stands for a server's name.
func (f NameForm) Spell(server string) string {
	if f.Keep == "" {
		return server
	}
	return Replace(server, f.Keep, '_')
}

// NamePlaces returns where the host's files name servers, in any of its dialects.
func (h *Host) NamePlaces() []NamePlace { return cmp.Or(ByID(h.ID), h).Mentions }
