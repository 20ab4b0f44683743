// Package paste reads servers out of what people copy from a README or from another host's config:
// a command line, a URL, a host's own "mcp add" line or install link, JSON, TOML or a registry's record.
// It also finds such text in a file.
package paste

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// longest is the most text that is taken for one paste.
const longest = 256 << 10

// Snippet is what some pasted text says.
type Snippet struct {
	// Kind is how a message calls the text: "a command line", "JSON".
	Kind string
	// Specs has one server at least, each with a name.
	Specs []codec.Spec
	// Inputs holds the declarations of the inputs that came along, by id.
	Inputs map[string]*syntax.Node
	// Beside holds the keys of the other settings that stood beside the servers.
	Beside []string
	// Record is the server.json that the server was made of, if any. Notes tell what the entry does not show of it.
	Record     *syntax.Node
	Notes      []string
	Deprecated bool
	// Host is the one whose add line the text is, and ForUser is set when that asks for the user's scope.
	Host    *host.Host
	ForUser bool

	// evident is set when the text can hardly be anything but a server. Any few words may be a command line.
	evident bool
	// rootKey is the key that held the servers.
	rootKey string
	// comments are the lines of the text's comments, without their markers.
	comments []string
}

// Read returns the servers in a text. Of Markdown, it reads the first code block that has any. No error repeats the text.
func Read(text string) (Snippet, error) {
	if len(text) > longest {
		return Snippet{}, errors.New("the text is longer than the limit of 256 KiB")
	}
	text = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)
	blocks := codeBlocks(text)
	if len(blocks) == 0 {
		return readCode(text)
	}
	for _, block := range blocks {
		if s, err := readCode(block); err == nil && s.evident {
			return s, nil
		}
	}
	if len(blocks) > 1 {
		return Snippet{}, errors.New("none of the code blocks is evidently a server; give only the one that is")
	}
	return readCode(blocks[0])
}

func isFence(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
}

// codeBlocks returns what stands between Markdown's fences. The last fence may be missing.
func codeBlocks(text string) (blocks []string) {
	start, offset := -1, 0
	for line := range strings.Lines(text) {
		offset += len(line)
		switch {
		case !isFence(strings.TrimSpace(line)):
		case start < 0:
			start = offset
		default:
			blocks = append(blocks, text[start:offset-len(line)])
			start = -1
		}
	}
	if start >= 0 {
		blocks = append(blocks, text[start:])
	}
	return blocks
}

func readCode(text string) (Snippet, error) {
	text = strings.TrimSpace(text)
	if len(text) > 2 && text[0] == '`' && strings.IndexByte(text[1:], '`') == len(text)-2 {
		text = text[1 : len(text)-1] // Markdown's code within a line
	}
	link, _ := cutLink(text)
	switch code := skipComments(text); {
	case code == "":
		return Snippet{}, errors.New("there is no server in the text")
	case link != "":
		return readLink(link)
	case isRegistryName(code):
		return Snippet{}, lookUp(code)
	case code[0] == '{' || startsMember(code):
		return readJSON(text)
	case code[0] == '[' || startsPair(code):
		return readConfig(syntax.ParseTOML(text))
	}
	return readLines(text)
}

// skipComments returns text from its first line that is neither blank nor a comment.
func skipComments(text string) string {
	for strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimSpace(text)
	}
	return text
}

// readLines reads one server from each command.
func readLines(text string) (Snippet, error) {
	all := Snippet{evident: true}
	for text != "" {
		c := scanCommand(text, false)
		if c.err != nil {
			return Snippet{}, c.err
		}
		prompted := strings.HasPrefix(text, "$ ")
		text = strings.TrimSpace(text[c.end:])
		if c.comment != "" {
			all.comments = append(all.comments, c.comment)
		}
		if len(c.words) == 0 {
			continue
		}
		s, err := readCommand(c.words)
		if err != nil {
			return Snippet{}, err
		}
		c.keepQuoted(s.Specs[0])
		if prompted && slices.Contains(c.words, "mcp") {
			s.evident = true
		}
		all.add(s)
	}
	if len(all.Specs) == 0 {
		return Snippet{}, errors.New("there is no server in the text")
	}
	if len(all.Specs) > 1 && !all.evident {
		return Snippet{}, errors.New("the text has several lines, and not each is evidently a server")
	}
	return all, nil
}

func (s *Snippet) add(more Snippet) {
	s.Kind = cmp.Or(s.Kind, more.Kind)
	s.Host = cmp.Or(s.Host, more.Host)
	s.Specs = append(s.Specs, more.Specs...)
	s.comments = slices.Concat(s.comments, more.comments)
	s.evident = s.evident && more.evident
	s.ForUser = s.ForUser || more.ForUser
	s.Notes = slices.Concat(s.Notes, more.Notes)
}
