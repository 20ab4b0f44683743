package paste

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// command is the first command of some text, as a README writes it for a shell.
type command struct {
	words []string
	// plainTildes holds each word whose "~" is quoted or escaped, from that "~" on.
	plainTildes []string
	comment     string
	end         int
	err         error
}

var patterns = sync.OnceValue(func() (p struct{ prompt, variable, member, pair, resumes *regexp.Regexp }) {
	p.prompt = regexp.MustCompile(`^(?:[$>%❯]|PS[^>\n]{0,80}>) +`)
	p.variable = regexp.MustCompile(`^\$(?:env:)?([A-Za-z_]\w*)`)
	p.member = regexp.MustCompile(`^"[^"\n]{0,200}"\s*:`)
	p.pair = regexp.MustCompile(`^(?:[\w."-]+[ \t]+=|mcp_servers\b)`)
	p.resumes = regexp.MustCompile(`^(?:,[ \t]*(?:$|[\r\n"}\]]|//)|"[^"\n]{0,200}"\s*:\s*\{)`)
	return p
})

func startsMember(text string) bool { return patterns().member.MatchString(text) }
func startsPair(text string) bool   { return patterns().pair.MatchString(text) }

// scanCommand reads to the end of the command's line. With inJSON, it also stops where the JSON around it goes on.
func scanCommand(text string, inJSON bool) command {
	var c command
	for {
		c.readLine(text, inJSON)
		// Lines of "export NAME=value" belong to the command after them.
		_, program := cutAssignments(c.words)
		onlyExports := len(program) == 0 && len(c.words) > 0 && c.words[0] == "export"
		atLineBreak := c.end < len(text) && lineLength(text[c.end:]) == 0
		if c.err != nil || !onlyExports || !atLineBreak {
			return c
		}
		c.end++
	}
}

// readLine takes in the line that starts at c.end, and moves c.end to where it ends.
func (c *command) readLine(text string, inJSON bool) {
	start := c.end + len(patterns().prompt.FindString(text[c.end:]))
	c.end = len(text)
	lexer := model.Lexer{Dialect: model.Pasted, Respell: respell}
	if inJSON {
		var brackets jsonBrackets
		lexer.EndsAt = func(rest string) bool {
			resumes := brackets.resumesAt(rest)
			if resumes {
				c.end = len(text) - len(rest)
			}
			return resumes
		}
	}
	for lexeme := range lexer.Lexemes(text[start:]) {
		switch {
		case lexeme.Kind == model.Word:
			c.addWord(lexeme.Text, text[start+lexeme.Span.Start:])
		case lexeme.Kind == model.Comment:
			c.comment = strings.TrimSpace(strings.TrimLeft(lexeme.Text, "#/"))
		case lexeme.Kind == model.Unclosed:
			c.err = errors.New("a quote is not closed")
		case lexeme.Text == "\n", lexeme.Text == "\r":
			c.end = start + lexeme.Span.Start
			return
		default:
			c.err = errors.New("the line needs a shell, for a pipe, a redirection or a second command")
			return
		}
	}
}

// addWord takes in a word, given the text from where it is written.
func (c *command) addWord(word, written string) {
	c.words = append(c.words, word)
	if before, after, ok := strings.Cut(word, "~"); ok && !strings.HasPrefix(written, before+"~") {
		c.plainTildes = append(c.plainTildes, "~"+after)
	}
}

// keepQuoted makes text of each $NAME and ~ that the shell passes on as it is, unless the host that gets it expands it.
// Any $NAME that the shell expands has its braces by now. '${NAME}' stays a variable, as people quote it to leave it to the host.
func (c *command) keepQuoted(spec codec.Spec) {
	for _, setting := range spec.Settings {
		for _, item := range setting.Items {
			kept := model.Bare
			if slices.Contains(c.plainTildes, item.Value.String()) {
				kept |= model.Tilde
			}
			for i, part := range item.Value {
				if part.Var == nil || !kept.Has(part.Var.Form) {
					continue
				}
				if spec.From == host.Generic || !spec.From.Vars.Expands(part.Var.Form, item.Role) {
					item.Value[i].Var = nil
				}
			}
		}
	}
}

// jsonBrackets counts the brackets that a command has opened, to tell its own from those of the file around it.
type jsonBrackets int

// resumesAt reports whether the file's JSON goes on at the start of rest. It is called for each character in turn.
func (open *jsonBrackets) resumesAt(rest string) bool {
	switch rest[0] {
	case '{', '[':
		*open++
	case '}', ']':
		*open--
	case ',', '"':
		return patterns().resumes.MatchString(rest)
	}
	return *open < 0
}

// respell writes a shell's variable as a config would.
func respell(variable string) string {
	// "$word" may be part of a password, so only a name in capitals is taken for a variable's.
	if match := patterns().variable.FindStringSubmatch(variable); match != nil && strings.ToUpper(match[1]) == match[1] {
		variable = "${" + match[1] + "}" + variable[len(match[0]):]
	}
	if variable == "$(pwd)" || variable == "${PWD}" {
		return "${workspaceFolder}"
	}
	return variable
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}
