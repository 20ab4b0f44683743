package rule

import (
	"strings"

	"mcpconf/analysis/model"
)

var invalidCommand = &Rule{
	ID:      "invalid-command",
	Summary: "The command is in quotes, a URL or a template, and so names no program.",
	Server: func(p *Pass, s *model.Server) {
		effect := p.Host.Process.Start.BadCommand()
		if !effect.Fatal() { // a shell may come between
			return
		}
		for command := range p.values(s, model.Command) {
			n, text := command.Node, command.Text
			switch inner, quoted := unquoted(text); {
			case quoted && !model.HasDrive(inner) && !strings.Contains(inner, `\`): // on Windows, cmd.exe may take the quotes off
				p.Report(n, effect, "the quotes are taken for part of the program's name").Set(Safe, "Remove the quotes", inner)
			case hasAnyPrefix(text, "http://", "https://"):
				p.Report(n, effect, "a URL is taken for the name of a program").Advise(`a remote server needs "url"`)
			case strings.HasPrefix(text, "{") && len(command.Vars) == 0:
				p.Report(n, effect, "the braces are no variable, and are taken for part of the program's name")
			default:
				continue
			}
			p.Claim(n)
		}
	},
}

// unquoted returns what stands within a pair of quotes that encloses the whole of text.
func unquoted(text string) (string, bool) {
	if len(text) < 3 || !strings.ContainsAny(text[:1], `"'`) || strings.IndexByte(text[1:], text[0]) != len(text)-2 {
		return text, false
	}
	return text[1 : len(text)-1], true
}
