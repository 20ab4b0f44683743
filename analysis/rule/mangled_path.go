package rule

import (
	"slices"
	"strings"
	"unicode"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var mangledPath = &Rule{
	ID:      "mangled-path",
	Summary: "The backslashes of a Windows path are read as escapes.",
	Server: eachValue(model.Launching|model.Cwd|model.EnvFile, func(p *Pass, _ *model.Server, value *model.Value) {
		isPath := value.Role == model.Command || p.launchLine().IsPath(value)
		if isMangled(value.Text, isPath) {
			p.Claim(value.Node)
			effect := diag.Unverified
			if isPath && value.Role != model.EnvFile {
				effect = p.failure()
			}
			safety := Safety(isPath || strings.ContainsAny(value.Text, "\\\b\f"))
			p.Report(value.Node, effect, "a backslash in this path is read as an escape, which puts a control character in it").
				Advise("double the backslashes").Set(safety, "Double the backslashes", unescaper.Replace(value.Text))
		}
		for _, v := range value.Vars {
			if p.Host.Syntax.Substitutes && v.Form == model.Curly && slices.Contains(windowsFolders, strings.ToUpper(v.Name)) {
				p.Warn(value.Node, "%s pastes the value of %s into the file unescaped, so on Windows its backslashes break the file", p.Host.Name, written(value, v)).
					Within(v.Start, v.End)
			}
		}
	}),
}

// isMangled tells "C:\new" from prose such as "Q:\nWhat?", unless the text is known to be a path.
func isMangled(text string, isPath bool) bool {
	if !model.HasDrive(text) || !strings.ContainsAny(text, "\b\f\n\r\t") {
		return false
	}
	if isPath || strings.ContainsAny(text, "\b\f") {
		return true
	}
	// The escape's letter begins a name, which goes on in lower case.
	at := strings.IndexAny(text, "\n\r\t") + 1
	goesOn := at < len(text) && unicode.IsLower(rune(text[at]))
	usualDrive := strings.ContainsAny(text[:1], "CDEFcdef") || strings.Contains(text, `\`)
	return goesOn && usualDrive && !strings.ContainsAny(text[2:], `?:*"<>|`) && !strings.HasSuffix(text, "\n")
}

var (
	unescaper      = strings.NewReplacer("\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	windowsFolders = []string{"USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMDATA"}
)
