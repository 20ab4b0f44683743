package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var missingProgram = &Rule{
	ID:      "missing-program",
	Summary: "The command is not found on this machine.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		has := p.Files.Machine.HasProgram
		for command := range p.values(s, model.Command) {
			switch {
			case s.Disabled():
			case model.HasSeparator(command.Text):
				if p.isMissing(s, command) {
					p.Note(command.Node, "there is no such program on this machine")
				}
			case has != nil && !command.Dynamic() && s.Named(model.Env, "PATH") == nil && p.IsFirst(command.Text) && !has(command.Text):
				p.Note(command.Node, "%s is not on this machine's PATH", diag.Quote(command.Text))
			}
		}
	},
}
