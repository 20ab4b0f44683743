package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
)

var mangledPath = &Rule{
	ID:      "mangled-path",
	Summary: "The backslashes of a Windows path are read as escapes.",
	Server: func(p *Pass, s *model.Server) {
		for value := range p.values(s, model.Launching|model.Cwd|model.EnvFile) {
			if hasDrive(value.Text) && strings.ContainsAny(value.Text, "\b\f\n\r\t") {
				p.Claim(value.Node)
				effect := diag.Unverified
				if first := script(p.entry.run); value.Role.Has(model.Command|model.Cwd) || first != nil && first.Node == value.Node {
					effect = p.failure()
				}
				p.Report(value.Node, effect, "a backslash in this path is read as an escape, which puts a control character in it").
					Advise("double the backslashes").Set(Safe, "Double the backslashes", unescaper.Replace(value.Text))
			}
			for _, v := range value.Vars {
				if p.Host.Syntax.Substitutes && v.Form == model.Curly && slices.Contains(windowsFolders, strings.ToUpper(v.Name)) {
					p.Warn(value.Node, "%s pastes the value of %s into the file unescaped, so on Windows its backslashes break the file", p.Host.Name, written(value, v)).
						Within(v.Start, v.End)
				}
			}
		}
	},
}

var (
	unescaper      = strings.NewReplacer("\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	windowsFolders = []string{"USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMDATA"}
)
