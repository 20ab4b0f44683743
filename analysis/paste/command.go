package paste

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Server is a server in the terms of a command line.
type Server struct {
	// Name may be empty, for one made from the package, the image or the URL.
	Name string
	// Words are a URL alone, or a program and its arguments, which NAME=value may go before.
	Words []string
	// Transport is in any host's spelling. It may be empty.
	Transport string
	// Env holds "NAME=value", and Headers "Name: value".
	Env, Headers []string
}

// Spec returns what the server means. No error repeats a value.
func (s Server) Spec() (codec.Spec, error) { return s.spec(host.Generic, nil) }

// Read returns the servers of a text or, if that is empty, of the words, which may be some host's "mcp add" line.
// Of all texts, only a record takes variables and headers beside it. See [ReadRecord].
func (s Server) Read(text string, remote bool) (snippet Snippet, err error) {
	line, after, isAddLine := cutAddLine(s.Words)
	switch {
	case text != "":
		snippet, err = Read(text)
	case isAddLine:
		snippet, err = readAddLine(line, after)
	default:
		spec, err := s.Spec()
		return Snippet{Specs: []codec.Spec{spec}}, err
	}
	switch {
	case snippet.Record != nil && s.Transport == "":
		return ReadRecord(snippet.Record, s, remote)
	case err == nil && len(s.Env)+len(s.Headers)+len(s.Transport) > 0:
		err = errors.New(`--env, --header and --transport do not go with "-", a file or a link; put them in the text`)
	}
	return snippet, err
}

// spec writes the server as an entry of a host, with more members, and reads that.
func (s Server) spec(h *host.Host, more syntax.Members) (codec.Spec, error) {
	assignments, words := cutAssignments(s.Words)
	if len(words) == 0 || words[0] == "" {
		return codec.Spec{}, errors.New("there is no command or URL")
	}
	if err := notServer(words); err != nil {
		return codec.Spec{}, err
	}
	env, err := pairs(slices.Concat(s.Env, assignments), "=", `a variable must be written "NAME=value"`)
	if err != nil {
		return codec.Spec{}, err
	}
	headers, err := pairs(s.Headers, ":", `a header must be written "Name: value"`)
	if err != nil {
		return codec.Spec{}, err
	}
	transport := s.transport(words[0])
	pick, known := h.Writer(transport)
	switch remote := transport.Remote(); {
	case !known && transport == model.WebSocket:
		pick = host.Pick{Type: "ws"}
	case !known:
		return codec.Spec{}, errors.New("the transport must be stdio, http or sse")
	case remote && len(words) > 1, remote && len(env) > 0:
		return codec.Spec{}, errors.New("a server that is reached by URL takes no arguments and no variables")
	case !remote && len(headers) > 0:
		return codec.Spec{}, errors.New("a server that is started by a command takes no headers")
	}

	var entry syntax.Members
	put := func(role model.Role, value any, wanted bool) {
		if key, ok := h.Key(role); ok && wanted {
			entry = append(entry, syntax.Member{Key: key.Path, Value: value})
		}
	}
	put(model.Type, pick.Type, pick.Typed())
	put(model.URL, words[0], transport.Remote())
	if command, _ := h.Key(model.Command); command.Joined {
		put(model.Command, words, !transport.Remote())
	} else {
		put(model.Command, words[0], !transport.Remote())
		put(model.Args, words[1:], len(words) > 1)
	}
	put(model.Env, env, len(env) > 0)
	put(model.Headers, headers, len(headers) > 0)
	tree := syntax.ParseJSON(syntax.NewJSON(append(entry, more...)))
	if len(tree.Problems) > 0 {
		return codec.Spec{}, errors.New(tree.Problems[0].Message)
	}
	return meaning(tree.Root, h, s.Name)
}

func (s Server) transport(target string) model.Transport {
	address, _, _ := strings.Cut(target, "?")
	switch {
	case s.Transport != "":
		return model.TransportNamed(s.Transport)
	case !isURL(target):
		return model.Stdio
	case strings.HasPrefix(target, "ws"):
		return model.WebSocket
	case path.Base(address) == "sse":
		return model.SSE
	}
	return model.HTTP
}

func isURL(word string) bool {
	scheme, rest, _ := strings.Cut(word, "://")
	return rest != "" && slices.Contains([]string{"http", "https", "ws", "wss"}, scheme)
}

// cutAssignments divides a command at its program.
func cutAssignments(words []string) (assignments, rest []string) {
	for ; len(words) > 0; words = words[1:] {
		isSetter := words[0] == "env" || words[0] == "export"
		setsNext := isSetter && len(words) > 1 && model.IsAssignment(words[1])
		if model.IsAssignment(words[0]) {
			assignments = append(assignments, words[0])
		} else if !setsNext {
			break
		}
	}
	return assignments, words
}

func pairs(texts []string, separator, complaint string) (members syntax.Members, err error) {
	for _, text := range texts {
		name, value, ok := strings.Cut(text, separator)
		name = strings.TrimSpace(name)
		if !ok || name == "" || strings.Contains(name, " ") {
			return nil, errors.New(complaint)
		}
		if separator == ":" {
			value = strings.TrimSpace(value)
		}
		members = codec.Put(members, []string{name}, value)
	}
	return members, nil
}

const commandLine = "a command line"

func readCommand(words []string) (Snippet, error) {
	assignments, rest := cutAssignments(words)
	if line, after, ok := cutAddLine(rest); ok {
		return readAddLine(line, after)
	}
	spec, err := Server{Words: words}.Spec()
	if err != nil {
		return Snippet{}, err
	}
	if spec.Transport.Remote() {
		return Snippet{Kind: "a URL", Specs: []codec.Spec{spec}, evident: true}, nil
	}
	// "command=npx -y server" is TOML without its quotes.
	hasKey := slices.ContainsFunc(assignments, func(word string) bool { return word[0] >= 'a' })
	return Snippet{Kind: commandLine, Specs: []codec.Spec{spec}, evident: !hasKey && startsServer(rest)}, nil
}

func parseLine(words []string) model.Line {
	values := make([]model.Value, len(words))
	for i, word := range words {
		values[i].Text = word
	}
	return model.ParseLine(&values[0], values[1:])
}

// startsServer reports whether some words are evidently a command line, and neither prose nor a key that lacks its quotes.
func startsServer(words []string) bool {
	if len(words) < 2 || strings.IndexAny(words[1], "=:{[") == 0 || strings.HasSuffix(words[0], ":") {
		return false
	}
	line := parseLine(words)
	runsScript := line.Script() != nil && path.Ext(line.Script().Text) != ""
	runsOther := line[0].Subcommand != nil && line[0].Operand != nil && line[0].Starts != model.Nothing
	if line.Package().Word != nil || runsScript || runsOther {
		return true
	}
	if slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(setUpWords, word) }) {
		return false
	}
	program := line.Last().Program
	isOption := func(word string) bool { return len(word) > 1 && word[0] == '-' }
	hasSubcommand := slices.Contains(startWords, words[1])
	switch {
	case strings.Contains(program, "mcp") && program != "mcp", slices.Contains(runtimes, strings.TrimRight(program, "0123456789.")):
		return hasSubcommand || slices.ContainsFunc(words[1:], isOption) || model.HasSeparator(words[1])
	case model.HasSeparator(words[0]) && !strings.ContainsAny(words[0], `"=`):
		return hasSubcommand || isOption(words[1])
	}
	hasSwitch := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--mcp") || word == "--stdio" })
	servesMCP := len(words) > 2 && words[1] == "mcp" && slices.Contains(startWords, words[2]) // "tool mcp serve"
	return hasSwitch || servesMCP
}

var (
	runtimes   = strings.Fields("node deno bun python uv pipx java dotnet go cargo docker podman php ruby")
	startWords = strings.Fields("run exec serve server start stdio mcp")
	setUpWords = strings.Fields("install add build pull sync venv")
)
