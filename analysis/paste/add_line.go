package paste

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// cutAddLine returns the add line that words start with, and the words after it.
func cutAddLine(words []string) (*host.AddLine, []string, bool) {
	for i, line := range host.AddLines {
		program, _, _ := strings.Cut(line.Command, " ")
		if len(words) < 2 || model.ProgramName(words[0]) != program {
			continue
		}
		if own := strings.Fields(line.Command); slices.Equal(own[1:], words[1:min(len(own), len(words))]) {
			return &host.AddLines[i], words[len(own):], true
		}
	}
	// The program may be behind a launcher, as in "npx some-host mcp add".
	if len(words) < 4 {
		return nil, nil, false
	}
	own := len(words) - len(parseLine(words).Last().Args)
	if rest := words[own:]; len(rest) > 2 && rest[0] == "mcp" && rest[1] == "add" {
		return &host.OtherAddLine, rest[2:], true
	}
	return nil, nil, false
}

// addReader takes an add line apart. It accepts what the host would refuse where the meaning is plain, such as a missing "--".
type addReader struct {
	*host.AddLine
	Server
	// operands are the name and then the server's own words, and more is the rest of the entry.
	operands []string
	more     syntax.Members
	lists    map[string][]string
	snippet  Snippet
}

func readAddLine(line *host.AddLine, words []string) (Snippet, error) {
	r := addReader{AddLine: line, lists: map[string][]string{}}
	r.snippet = Snippet{Kind: "a " + strconv.Quote(line.Command) + " line", evident: true}
	spec, err := r.read(words)
	r.snippet.Specs = []codec.Spec{spec}
	r.snippet.Host = line.Host
	return r.snippet, err
}

func (r *addReader) read(words []string) (codec.Spec, error) {
	line := r.AddLine
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		name, value, hasValue := strings.Cut(word, "=")
		i := slices.IndexFunc(line.Options, func(o host.AddOption) bool { return slices.Contains(strings.Fields(o.Names), name) })
		switch {
		case r.restIsServers():
			r.operands = slices.Concat(r.operands, []string{word}, words)
			words = nil
		case word == "--":
			r.operands = append(r.operands, words...)
			words = nil
		case i < 0 && strings.HasPrefix(word, "-") && len(r.operands) < 2:
			return codec.Spec{}, fmt.Errorf("%q has an option that is not known; leave it out, or give the server's own command", line.Command)
		case i < 0:
			r.operands = append(r.operands, word)
		case line.Options[i].Switch:
			r.set(line.Options[i], "true")
		case hasValue:
			r.set(line.Options[i], value)
		case len(words) == 0:
			return codec.Spec{}, fmt.Errorf("%s has no value", name)
		default:
			r.set(line.Options[i], words[0])
			for words = words[1:]; len(words) > 0 && r.continues(line.Options[i], words[0]); words = words[1:] {
				r.set(line.Options[i], words[0])
			}
		}
	}
	if line.JSON {
		return r.readEntry()
	}
	if r.Name == "" && len(r.operands) > 0 && !isURL(r.operands[0]) {
		r.Name, r.operands = r.operands[0], r.operands[1:]
	}
	r.Words = append(r.Words, r.operands...)
	return r.spec(line.Host, r.more)
}

// restIsServers reports whether no more of the host's options can come. Docker's -e and -t are spelt like those.
func (r *addReader) restIsServers() bool {
	if r.JSON || len(r.operands) < 2 {
		return false
	}
	startsContainer := len(r.operands) == 3 && parseLine(r.operands[1:]).Last().Terminal != 0 // name, "docker", "run"
	return r.OptionsFirst || startsContainer
}

func (r *addReader) role(option host.AddOption) model.Role {
	if i := slices.IndexFunc(r.Host.Keys, func(key host.Key) bool { return key.Path == option.Key }); i >= 0 {
		return r.Host.Keys[i].Role
	}
	return 0
}

// continues reports whether a word is one more value of an option.
func (r *addReader) continues(option host.AddOption, word string) bool {
	switch {
	case !option.Many || strings.HasPrefix(word, "-"):
		return false
	case r.role(option) == model.Env:
		return model.IsAssignment(word)
	case r.role(option) == model.Headers:
		return strings.Contains(word, ":") && !isURL(word)
	}
	return len(r.operands) > 1
}

func (r *addReader) set(option host.AddOption, text string) {
	put := func(value any) { r.more = codec.Put(r.more, strings.Split(option.Key, "."), value) }
	number, err := strconv.Atoi(text)
	switch role := r.role(option); {
	case option.Scope:
		r.snippet.ForUser = text == "user" || text == "global"
		if text == "local" {
			r.snippet.Notes = []string{"The line's local scope is not followed. To keep the server to yourself, add it with --user."}
		}
	case option.Name:
		r.Name = text
	case role == model.Command:
		r.Words = slices.Insert(r.Words, 0, text)
	case role == model.Args:
		r.Words = append(r.Words, listedWords(text)...)
	case role == model.Type:
		r.Transport = text
	case role == model.URL:
		r.Words = []string{text}
		r.Transport = cmp.Or(r.Transport, string(model.HTTP))
	case role == model.Env:
		r.Env = append(r.Env, text)
	case role == model.Headers:
		if name, value, ok := strings.Cut(text, "="); ok && !strings.Contains(name, ":") { // OpenCode's spelling
			text = name + ":" + value
		}
		r.Headers = append(r.Headers, text)
	case option.Key == "":
	case option.Switch:
		put(true)
	case option.Many:
		r.lists[option.Key] = append(r.lists[option.Key], strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		put(r.lists[option.Key])
	case role.Has(model.Timeouts|model.CallbackPort) && err == nil:
		put(number)
	default:
		put(text)
	}
}

// listedWords reads a list in JSON, or one with commas.
func listedWords(text string) (words []string) {
	if json.Unmarshal([]byte(text), &words) == nil {
		return words
	}
	return strings.Split(text, ",")
}

func (r *addReader) readEntry() (codec.Spec, error) {
	if len(r.operands) == 0 || len(r.operands) > 2 {
		return codec.Spec{}, fmt.Errorf("%q takes one entry, as JSON in quotes", r.Command)
	}
	text := r.operands[len(r.operands)-1]
	tree := syntax.ParseJSON(text)
	if len(tree.Problems) > 0 { // PowerShell needs the quotes escaped even within quotes
		tree = syntax.ParseJSON(strings.ReplaceAll(text, `\"`, `"`))
	}
	if len(tree.Problems) > 0 || !codec.LooksLikeServer(tree.Root) {
		return codec.Spec{}, errors.New("the JSON in the line is not a server's entry")
	}
	if len(r.operands) == 2 {
		r.Name = r.operands[0]
	}
	r.snippet.Inputs = inputsIn(tree.Root)
	return meaning(tree.Root, origin(tree.Root, r.Host), r.Name)
}
