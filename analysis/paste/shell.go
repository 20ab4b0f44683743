package paste

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"mcpconf/analysis/model"
)

// command is the first command of some text, as a README writes it for a shell. Unlike a string in a config,
// which model.Split divides, it has a prompt, continued lines, escapes and a comment, and where it ends is to be found out.
type command struct {
	words   []string
	comment string
	end     int
	err     error
}

var patterns = sync.OnceValue(func() (p struct{ prompt, continuation, whole, variable, member, pair, resumes *regexp.Regexp }) {
	p.prompt = regexp.MustCompile(`^(?:[$>%❯]|PS[^>\n]{0,80}>) +`)
	p.continuation = regexp.MustCompile("^[\\\\`^][ \t]*(?:\r\n?|\n)")
	p.whole = regexp.MustCompile(`^(?:<[A-Za-z][^<>\n"']{0,60}>|\$\{[^{}\n]{0,200}\}|\$\([^()\n]{0,200}\))`)
	p.variable = regexp.MustCompile(`^\$(?:env:)?([A-Za-z_]\w*)`)
	p.member = regexp.MustCompile(`^"[^"\n]{0,200}"\s*:`)
	p.pair = regexp.MustCompile(`^(?:[\w."-]+[ \t]+=|mcp_servers\b)`)
	p.resumes = regexp.MustCompile(`^(?:,[ \t]*(?:$|[\r\n"}\]]|//)|"[^"\n]{0,200}"\s*:\s*\{)`)
	return p
})

func startsMember(text string) bool { return patterns().member.MatchString(text) }
func startsPair(text string) bool   { return patterns().pair.MatchString(text) }

var closingQuotes = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}

// scanCommand reads to the end of the command's line. With inJSON, it also stops where the JSON around it goes on.
func scanCommand(text string, inJSON bool) (c command) {
	var word strings.Builder
	var quote rune // the one that will close the word
	inWord, depth := false, 0
	endWord := func() {
		if inWord {
			c.words = append(c.words, word.String())
		}
		word.Reset()
		inWord = false
	}
	for c.end = len(patterns().prompt.FindString(text)); c.end < len(text); {
		rest := text[c.end:]
		r, size := utf8.DecodeRuneInString(rest)
		bare, literal := quote == 0, quote == '\'' || quote == '’'
		written, length := rest[:size], size
		if !literal {
			written, length = unescape(rest, size, bare)
		}
		closesJSON := depth == 0 && (r == '}' || r == ']') || (r == ',' || r == '"') && patterns().resumes.MatchString(rest)
		startsComment := !inWord && (r == '#' || strings.HasPrefix(rest, "// "))
		switch {
		case length > size: // several characters that stand for one thing
			word.WriteString(written)
			inWord = inWord || written != ""
		case !bare && r == quote:
			quote = 0
		case !bare:
			word.WriteString(written)
		case r == '\n' || r == '\r':
			if endWord(); !onlyExports(c.words) {
				return c
			}
			length += len(patterns().prompt.FindString(rest[size:]))
		case inJSON && closesJSON:
			endWord()
			return c
		case startsComment:
			length = lineLength(rest)
			c.comment = strings.TrimSpace(strings.TrimLeft(rest[:length], "#/"))
		case r == ' ' || r == '\t' || r == '\u00a0':
			endWord()
		case closingQuotes[r] != 0:
			quote, inWord = closingQuotes[r], true
		case strings.ContainsRune("|;<>`", r), r == '&' && !strings.Contains(word.String(), "://"):
			c.err = errors.New("the line needs a shell, for a pipe, a redirection or a second command")
			return c
		default:
			depth += strings.Count("{[", written) - strings.Count("}]", written)
			word.WriteString(written)
			inWord = true
		}
		c.end += length
	}
	if endWord(); quote != 0 {
		c.err = errors.New("a quote is not closed")
	}
	return c
}

// onlyExports reports whether the words so far are lines of "export NAME=value", which belong to the command after them.
func onlyExports(words []string) bool {
	_, rest := cutAssignments(words)
	return len(words) > 0 && words[0] == "export" && len(rest) == 0
}

// unescape returns what the start of rest stands for in a config, and its length. That is its first character, unless it is special.
func unescape(rest string, size int, bare bool) (written string, length int) {
	if !strings.ContainsAny(rest[:size], "\\`^$<") {
		return rest[:size], size
	}
	p := patterns()
	if found := p.continuation.FindString(rest); found != "" && (bare || rest[0] == '\\') {
		return "", len(found)
	}
	// Before any other character, a backslash is more often a Windows path's than an escape.
	if escaped := rest[1:min(2, len(rest))]; rest[0] == '\\' && (escaped == `"` || escaped == "$" || escaped == " " && bare) {
		return escaped, 2
	}
	found := p.whole.FindString(rest)
	written = found
	if match := p.variable.FindStringSubmatch(rest); match != nil {
		found, written = match[0], match[0]
		if name := match[1]; model.NameFor(name) == name { // "$word" may be part of a password
			written = "${" + name + "}"
		}
	}
	switch written {
	case "":
		return rest[:size], size
	case "$(pwd)", "${PWD}":
		written = "${workspaceFolder}"
	}
	return written, len(found)
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}
