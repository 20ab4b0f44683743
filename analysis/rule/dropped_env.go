package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var droppedEnv = &Rule{
	ID:      "dropped-env",
	Summary: "The host removes this variable from the server's environment.",
	Server: eachValue(model.Env, func(p *Pass, _ *model.Server, value *model.Value) {
		if slices.ContainsFunc(p.Host.Process.DroppedEnv, func(name string) bool { return strings.EqualFold(name, value.Name) }) {
			p.Warn(value.Node, "%s does not pass %s to a server", p.Host.Name, diag.Label(value.Node)).OnKey().Advise("set it in a wrapper script")
		}
	}),
}
