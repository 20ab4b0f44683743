package rule

import (
	"slices"

	"mcpconf/analysis/model"
)

var npmBanner = &Rule{
	ID:      "npm-banner",
	Summary: `"npm run" prints a banner where the host expects only protocol.`,
	Server: func(p *Pass, _ *model.Server) {
		run := p.launchLine().Last()
		if run.Program != "npm" || run.Operand == nil || !slices.Contains([]string{"run", "start"}, run.Operand.Text) {
			return
		}
		isSilent := func(arg model.Value) bool { return arg.Text == "--silent" || arg.Text == "-s" }
		if run.Option("--silent", "-s") == nil && !slices.ContainsFunc(run.Args, isSilent) {
			p.Hint(run.Operand.Node, "npm prints a banner on the server's output, which some hosts report as invalid JSON").On(run.Operand).
				FixLine(Unsafe, `Add "--silent"`, func(e *lineEditor) { e.insertBefore(run.Operand, "--silent") })
		}
	},
}
