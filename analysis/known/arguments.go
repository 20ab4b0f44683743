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
func (g Given) On() bool { return !g.Negated && (g.Known.Takes != "boolean" || g.Value != "false") }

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
	for i, ended := 0, false; i < len(args); i++ {
		word := &args[i]
		switch {
		case word.Text == "--" && !ended:
			ended = true
			continue
		case ended || !isOption(word.Text) || s.UnknownOption == "positional":
			read.Positionals, read.Unclear = append(read.Positionals, word), read.Unclear || word.Whole() != nil
			continue
		}
		name, value, joined := strings.Cut(word.Text, "=")
		given := Given{Option: model.Option{Name: name, Word: word}}
		given.Known, given.Negated = s.option(name)
		if given.Known == nil && len(name) > 2 && name[1] != '-' { // a cluster, or a short option with its value
			if given.Known, _ = s.option(name[:2]); given.Known != nil && given.Known.Takes != "nothing" {
				value, joined = word.Text[2:], true
			}
		}
		hasNext := i+1 < len(args) && !strings.HasPrefix(args[i+1].Text, "--")
		switch {
		case joined:
			given.Value, given.ValueWord = value, word
		case hasNext && s.takesNext(given, args[i+1].Text):
			i++
			given.Value, given.ValueWord = args[i].Text, &args[i]
			for given.Known != nil && given.Known.Takes == "list" && i+1 < len(args) && !isOption(args[i+1].Text) {
				i++
			}
		}
		read.Options, read.Unclear = append(read.Options, given), read.Unclear || given.Known == nil
	}
	return read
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
func (s *Server) option(name string) (found *Option, negated bool) {
	same := func(own string) bool { return own == name }
	switch s.Spelling {
	case "any-case":
		same = func(own string) bool { return own == name || len(own) > 2 && diag.Fold(own) == diag.Fold(name) }
	case "prefixes":
		same = func(own string) bool { return len(name) > 2 && strings.HasPrefix(own, name) }
	}
	if i := slices.IndexFunc(s.Options, func(o Option) bool { return same(o.Name) || slices.ContainsFunc(o.Aliases, same) }); i >= 0 {
		return &s.Options[i], false
	}
	if rest, ok := strings.CutPrefix(name, "--no-"); ok {
		if found, _ = s.option("--" + rest); found != nil && found.Takes == "boolean" {
			return found, true
		}
	}
	return nil, false
}
