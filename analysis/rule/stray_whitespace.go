package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var strayWhitespace = &Rule{
	ID:      "stray-whitespace",
	Summary: "A value starts or ends with a space that is passed on.",
	Server: eachValue(model.Command|model.Args|model.Env|model.URL, func(p *Pass, _ *model.Server, value *model.Value) {
		trimmed := strings.TrimSpace(value.Text)
		// A script or a separator has its spaces on purpose.
		isScript := value.Role != model.Command && strings.ContainsAny(trimmed, " \n")
		if trimmed == value.Text || len(trimmed) < 2 || isScript {
			return
		}
		effect := diag.Unverified
		if value.Role == model.Command {
			effect = p.Host.Process.Start.BadCommand()
		}
		p.Claim(value.Node)
		p.Report(value.Node, effect, "%s starts or ends with white space, which counts as part of it", diag.Label(value.Node)).
			Set(Safety(value.Role.Has(model.Command|model.URL) || model.IsBareOption(trimmed)), "Remove the white space", trimmed)
	}),
}
