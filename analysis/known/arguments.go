package known

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

// Arguments are the words for a server, as its own parser reads them.
type Arguments struct {
	Options     []Given
	Positionals []*model.Value
	// Unclear is set when a variable, or an option that is not listed, leaves in doubt what the words are.
	Unclear bool
}

// Given is one option among the arguments.
type Given struct {
	model.Option
	// Known is nil for one that the catalogue does not list.
	Known *Option
	// Negated is set on "--no-name".
	Negated bool
}

// On reports whether the option is given, and not set to false.
func (g Given) On() bool {
	isFalse := g.Known.Takes == "boolean" && g.Value == "false"
	return !g.Negated && !isFalse
}

// Find returns the last use of a listed option that is on, or nil.
func (a Arguments) Find(name string) *Given {
	for i, given := range slices.Backward(a.Options) {
		if given.Known != nil && given.Known.Name == name && given.On() {
			return &a.Options[i]
		}
	}
	return nil
}

// Read parses a server's arguments.
func (s *Server) Read(args []model.Value) Arguments {
	var read Arguments
	ended := false
	for len(args) > 0 {
		word := &args[0]
		args = args[1:]
		switch {
		case word.Text == "--" && !ended:
			ended = true
		case ended || !isOption(word.Text) || s.UnknownOption == "positional":
			read.Positionals = append(read.Positionals, word)
			read.Unclear = read.Unclear || word.Whole() != nil
		default:
			var given Given
			given, args = s.readOption(word, args)
			read.Options = append(read.Options, given)
			read.Unclear = read.Unclear || given.Known == nil
		}
	}
	return read
}

// readOption returns the option that starts at a word, and what it leaves of the words after it.
func (s *Server) readOption(word *model.Value, rest []model.Value) (Given, []model.Value) {
	name, value, joined := strings.Cut(word.Text, "=")
	given := Given{Option: model.Option{Name: name, Word: word}}
	given.Known, given.Negated = s.option(name)
	if given.Known == nil && len(name) > 2 && name[1] != '-' { // a cluster, or a short option with its value
		given.Known, _ = s.option(name[:2])
		if given.Known != nil && given.Known.Takes != "nothing" {
			value = word.Text[2:]
			joined = true
		}
	}
	hasNext := len(rest) > 0 && !strings.HasPrefix(rest[0].Text, "--")
	switch {
	case joined:
		given.Value, given.ValueWord = value, word
	case hasNext && s.takesNext(given, rest[0].Text):
		given.Value, given.ValueWord = rest[0].Text, &rest[0]
		rest = rest[1:]
		takesList := given.Known != nil && given.Known.Takes == "list"
		for takesList && len(rest) > 0 && !isOption(rest[0].Text) {
			rest = rest[1:]
		}
	}
	return given, rest
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func (s *Server) takesNext(given Given, next string) bool {
	switch {
	case given.Known == nil, given.Known.Takes == "optional":
		return !isOption(next) && !slices.Contains(s.Requires.Words, next)
	case given.Known.Takes == "boolean":
		return next == "true" || next == "false"
	}
	return given.Known.Takes != "nothing"
}

// option finds an option by any spelling that the server takes.
func (s *Server) option(name string) (option *Option, negated bool) {
	same := func(own string) bool {
		switch {
		case s.Spelling == "any-case" && len(own) > 2:
			return diag.Fold(own) == diag.Fold(name)
		case s.Spelling == "prefixes":
			return len(name) > 2 && strings.HasPrefix(own, name)
		}
		return own == name
	}
	if i := slices.IndexFunc(s.Options, func(o Option) bool { return same(o.Name) || slices.ContainsFunc(o.Aliases, same) }); i >= 0 {
		return &s.Options[i], false
	}
	if rest, ok := strings.CutPrefix(name, "--no-"); ok {
		if found, _ := s.option("--" + rest); found != nil && found.Takes == "boolean" {
			return found, true
		}
	}
	return nil, false
}
