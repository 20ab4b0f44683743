package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/model"
)

var cmdSwitch = &Rule{
	ID:      "cmd-switch",
	Summary: `The "/c" of "cmd /c" is missing, given to another program, or turned into a drive by Git Bash.`,
	Server: func(p *Pass, s *model.Server) {
		first := s.Value(model.Args)
		if first == nil || len(p.launchLine()) == 0 || first.Dynamic() {
			return
		}
		switch c := &p.launchLine()[0]; {
		case c.Program == "cmd" && strings.EqualFold(first.Text, "C:/"):
			p.ReportLine(first, `"C:/" is what Git Bash makes of "/c"`).Advise(`use "/c"`).SetWord(Safe, first, "/c")
		case c.Program == "cmd" && strings.EqualFold(first.Text, "-c"):
			p.ReportLine(first, `cmd does not know "-c", and runs no command`).Advise(`use "/c"`).SetWord(Safe, first, "/c")
		case c.Program == "cmd" && c.Operand != nil && !slices.ContainsFunc(s.Values(model.Args), runsCommand):
			p.ReportLine(c.Operand, `without "/c", cmd runs no command`).
				FixLine(Safe, `Add "/c"`, func(e *lineEditor) { e.insertBefore(c.Operand, "/c") })
		case runsPackage(c) && strings.EqualFold(first.Text, "/c"):
			p.ReportLine(first, `"/c" is a switch of cmd, and %s takes it for the package`, c.Program).
				FixLine(Unsafe, `Run it without "/c"`, func(e *lineEditor) {
					e.remove(first)
					if len(c.Args) > 0 && c.Args[0].Text == c.Program {
						e.remove(&c.Args[0])
					}
				})
		}
	},
}

func runsPackage(c *model.Call) bool { return c.Starts == model.NPM || c.Starts == model.PyPI }

// runsCommand is true of "/c" and "/k", also where they are run together with more.
func runsCommand(arg model.Value) bool {
	text := strings.ToLower(arg.Text)
	return containsAny(text, "/c", "/k") && strings.HasPrefix(text, "/")
}
