package host

import (
	"regexp"
	"slices"

	"mcpconf/analysis/syntax"
)

// Switch is a setting outside the entries that decides which servers start.
type Switch struct {
	// Key is a path with dots. It is empty when the whole file is the switch.
	Key string
	// Flat is set when Key is one key, dots and all, as in an editor's settings.
	Flat bool
	Does Action
	// AnyValue is set when a value that is no list counts too in a managed file, as a list of that one item.
	AnyValue bool
	// Spares reports whether a server is exempt. It may be nil.
	Spares func(Subject) bool
	// Match gets the items of all files, those of the strongest first.
	Match func(items []*syntax.Node) Picker
	// Undo says how to let the server start, when taking the item out, or putting it in, is not the usual way.
	Undo string
}

// Picker returns the item that picks a server, or nil.
type Picker func(Subject) *syntax.Node

// Action is what a switch does.
type Action uint8

// The actions. The first three are only about the servers that need approval, and usually come before the merge.
const (
	ApprovesAll Action = iota // a boolean; the strongest file decides
	Approves
	Rejects
	Disables
	Allows      // all else is off; the lists add up
	Restricts   // all else is off; the lists intersect, and an empty result is no limit
	LocksAllows // a boolean; when true, only the Allows of managed files count
)

// Subject is a server as a switch sees it, with its variables expanded.
type Subject struct {
	Name    string
	Command []string
	URL     string
	// Managed is set for an administrator's server. Plugin is the id of the one that brings it, or "".
	Managed bool
	Plugin  string
	// Expand gives the variables in a text their values. It may be nil.
	Expand func(text string) string
}

func firstItem(items []*syntax.Node, picks func(item *syntax.Node) bool) *syntax.Node {
	if i := slices.IndexFunc(items, picks); i >= 0 {
		return items[i]
	}
	return nil
}

// index picks the first item whose key is the server's name, after fold.
func index(items []*syntax.Node, key func(item *syntax.Node) string, fold func(name string) string) Picker {
	byKey := make(map[string]*syntax.Node, len(items))
	for _, item := range slices.Backward(items) {
		byKey[key(item)] = item
	}
	delete(byKey, "")
	return func(s Subject) *syntax.Node { return byKey[fold(s.Name)] }
}

func exactly(name string) string { return name }

func byName(items []*syntax.Node) Picker { return index(items, (*syntax.Node).Str, exactly) }

func byGlob(items []*syntax.Node) Picker {
	return func(s Subject) *syntax.Node {
		return firstItem(items, func(item *syntax.Node) bool { return globMatches(item.Str(), s.Name) })
	}
}

func globMatches(glob, name string) bool {
	if filter := Glob(glob); filter.Match == ByGlob {
		matched, _ := regexp.MatchString("^"+filter.Regexp(), name) // one that is too long to compile matches nothing
		return matched
	}
	return glob == name
}
