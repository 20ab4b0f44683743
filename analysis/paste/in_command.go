package paste

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// InCommand returns what was pasted as an entry's command, or as the entry itself, and the string that holds it.
// A plain command line in "command" is not reported: it only has to be split.
func InCommand(s *model.Server) (Snippet, *syntax.Node) {
	n, rest := s.Node.Get("command"), s.Node.Get("args").Items()
	if items := n.Items(); len(items) > 0 {
		n, rest = items[0], items[1:]
	}
	isEntry := s.Node.Is(syntax.String) && !codec.IsMarked(s.Name) && !isEntryKey(s.Name)
	if isEntry {
		n = s.Node
	}
	text := strings.TrimSpace(n.Str())
	isOnlyProgram := !strings.ContainsAny(text, " {") && !isURL(text) && !host.IsLink(text) && !mayBeAddLine(rest)
	if text == "" || isOnlyProgram || len(text) > longest {
		return Snippet{}, nil
	}
	c := scanCommand(text, false)
	assignments, words := cutAssignments(c.words)
	for _, item := range rest {
		words = append(words, item.Text)
	}
	_, _, adds := cutAddLine(words)
	setsVariables := len(assignments) > 0 && c.words[0] != "env"
	isCopied := setsVariables || patterns().prompt.MatchString(text) || strings.ContainsAny(text[:1], "{[`")
	if !isEntry && !adds && !isCopied && !isURL(text) && !host.IsLink(text) && !startsMember(text) {
		return Snippet{}, nil
	}
	snippet, err := Read(text)
	if len(rest) > 0 {
		snippet, err = readCommand(slices.Concat(assignments, words))
	}
	if err != nil || !snippet.evident || len(snippet.Specs) > 1 || len(snippet.comments) > 0 {
		return Snippet{}, nil
	}
	return snippet, n
}

// mayBeAddLine reports whether arguments start like those of "claude mcp add" or "code --add-mcp".
func mayBeAddLine(args []*syntax.Node) bool {
	if len(args) < 2 {
		return false
	}
	return args[0].Text == "mcp" || strings.HasPrefix(args[0].Text, "--add")
}

// NeverStarts reports whether even a shell could not start a server from the text.
func (s Snippet) NeverStarts() bool { return s.Kind != commandLine }
