package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
)

const (
	download    = `\b(curl|wget|irm|iwr|invoke-restmethod|invoke-webrequest)(\.exe)?\s`
	pipedTo     = `([^|;&\n]|[^|;&\n]&[^|;&\s])*(\|\s*tee\s[^|;&\n]*)?\|\s*` // the rest of one command, which may hold "2>&1", and any tee
	interpreter = `(sudo\s+(-\S+\s+)*)?(env\s+)?(\w+=\S*\s+)*(\S*/)?((ba|z|da|a)?sh|python[\d.]*|node|iex|invoke-expression)`
)

var (
	runsDownload = lazy.Regexp(`(?i)` +
		download + pipedTo + interpreter + `(\s+-[eux]+)*(\s+-s?(\s|$)|\s*($|[;&)\n]|\d?>))` + // curl URL | sh, with no script of its own
		`|(^|\bsh|\bbash|\bzsh|\bsource|\beval|\biex)(\s+-c)?\s*"?(<|\$|\b ?)\(\s*` + download + // sh <(curl URL), sh -c "$(curl URL)"
		`|\b(iex|invoke-expression)\b[^;|]*\.downloadstring\(|\.downloadstring\([^;|]*\|\s*(iex|invoke-expression)\b`)
	quotation = lazy.Regexp(`"[^"]*"|'[^']*'`)
)

var pipedDownload = &Rule{
	ID:      "piped-download",
	Summary: "A script is downloaded and run at each start.",
	Server: func(p *Pass, _ *model.Server) {
		for _, c := range p.launchLine() {
			words := c.Args
			if c.Operand != nil {
				words = append([]model.Value{*c.Operand}, words...)
			}
			if !c.IsShell() && !slices.Contains([]string{"cmd", "wsl", "powershell", "pwsh"}, c.Program) {
				continue
			}
			at := slices.IndexFunc(words, func(word model.Value) bool {
				return containsAny(strings.ToLower(word.Text), "curl", "wget", "irm", "iwr", "invoke-", "iex", "downloadstring")
			})
			if at >= 0 && runsDownload().MatchString(commandsOf(words[at:])) {
				p.Warn(words[at].Node, "this runs whatever the address sends, at each start").Advise("install a fixed version once, and start that")
				return
			}
		}
	},
}

// commandsOf joins the words of a script, less its quotations: a message may tell the user how to install something.
func commandsOf(words []model.Value) string {
	var texts []string
	for _, word := range words {
		texts = append(texts, word.Text)
	}
	return quotation().ReplaceAllStringFunc(strings.Join(texts, " "), func(quoted string) string {
		if strings.HasPrefix(quoted, `"$(`) {
			return quoted
		}
		return "text"
	})
}
