package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var commandWithArguments = &Rule{
	ID:      "command-with-arguments",
	Summary: "The command holds its arguments, and the host runs it without a shell.",
	Server: func(p *Pass, s *model.Server) {
		command := s.Value(model.Command)
		if p.Host == host.Generic || !s.HoldsCommandLine() || p.Claimed(command.Node) {
			return
		}
		p.Claim(command.Node)
		var r *Report
		if effect := p.Host.Process.Start.BadCommand(); effect.Fatal() {
			r = p.Report(command.Node, effect, "the whole of this text is taken for the name of a program")
		} else {
			r = p.Warn(command.Node, "%s holds arguments, and %s is not documented to split it", diag.Label(command.Node), p.Host.Name)
		}
		words := model.Split(command.Text)
		if model.IsAssignment(command.Text) {
			r.Advise("set variables in the entry's environment, and give each argument a string of its own")
			return
		}
		if len(words) == 0 {
			r.Advise(`run it as the script of "sh -c"`)
			return
		}
		safety := Safety(model.SplitsCertainly(command.Text))
		r.Advise("give each argument a string of its own").Fix(safety, "Split it into the program and its arguments", func(e *syntax.Editor) {
			if command.Node.IsMember() {
				setCommand(e, command.Node, anys(words))
			} else {
				splitItem(e, command.Node, words)
			}
		})
	},
}
