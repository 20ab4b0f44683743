package rule

import (
	"strings"

	"mcpconf/analysis/internal/model"
)

var cmdSwitch = &Rule{
	ID:      "cmd-switch",
	Summary: `Git Bash has turned the "/c" of "cmd /c" into a drive.`,
	Server: func(p *Pass, s *model.Server) {
		if first := s.Value(model.Args); first != nil && strings.EqualFold(first.Text, "C:/") && model.ProgramName(s.Text(model.Command)) == "cmd" {
			p.Report(first.Node, p.failure(), `"C:/" is what Git Bash makes of "/c"`).Advise(`use "/c"`).Set(Safe, `Change to "/c"`, "/c")
		}
	},
}
