package rule

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

var invisibleCharacter = &Rule{
	ID:      "invisible-character",
	Summary: "A value holds a character that shows as nothing, such as a zero-width space.",
	Server: eachValue(model.Launching|model.Cwd|model.EnvFile, func(p *Pass, _ *model.Server, value *model.Value) {
		at := strings.IndexFunc(value.Text, secret.IsInvisible)
		if at < 0 {
			return
		}
		// Emoji and many scripts need such characters.
		visible := secret.Visible(value.Text)
		if visible == "" || strings.ContainsFunc(visible, func(r rune) bool { return r > unicode.MaxASCII }) {
			return
		}
		effect := diag.Unverified
		if value.Role == model.Command {
			effect = p.Host.Process.Start.BadCommand()
		}
		p.Claim(value.Node)
		r, size := utf8.DecodeRuneInString(value.Text[at:])
		p.Report(value.Node, effect, "%s holds an invisible character (%U)", diag.Label(value.Node), r).Within(at, at+size).
			Set(Safety(value.Role.Has(model.Command|model.URL)), "Remove the invisible characters", visible)
	}),
}
