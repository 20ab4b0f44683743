package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var usualVariables = []string{"HOME", "USER", "PATH", "SHELL", "LANG", "TERM", "PWD", "DEBUG"}

var accidentalVariable = &Rule{
	ID:      "accidental-variable",
	Summary: `A "$" inside a value is taken for a variable, and what follows it is lost.`,
	Server: eachValue(model.Env|model.Headers, func(p *Pass, _ *model.Server, value *model.Value) {
		if p.Host.Vars.WholeName.Has(value.Role) && slices.Contains(usualVariables, value.Text) {
			p.Note(value.Node, "%s replaces this with the value of the variable %s, when that is set", p.Host.Name, value.Text)
		}
		if slices.ContainsFunc(value.Vars, func(v model.Var) bool {
			inWord := v.Start > 0 && host.Replace(value.Text[v.Start-1:v.Start], "$", -1) != ""
			return v.Doubtful && inWord && v.Name != strings.ToUpper(v.Name) && p.Host.Vars.Unset(v.Form, value.Role) == host.Empty
		}) {
			advice := "there is no escape, so keep the value in a variable"
			if p.Host.Vars.Shell {
				advice = `write "\\$" for the sign itself`
			}
			p.Warn(value.Node, `%s takes the "$" in %s for a variable, and drops it with the word after it`, p.Host.Name, diag.Label(value.Node)).
				Advise("%s", advice)
		}
	}),
}
