package rule

import (
	"slices"

	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var npmBanner = &Rule{
	ID:      "npm-banner",
	Summary: `"npm run" prints a banner where the host expects only protocol.`,
	Server: func(p *Pass, _ *model.Server) {
		run := p.entry.line.Last()
		if run.Program != "npm" || len(run.Args) == 0 || !slices.Contains([]string{"run", "start"}, run.Args[0].Text) {
			return
		}
		if !slices.ContainsFunc(run.Args, func(arg model.Value) bool { return arg.Text == "--silent" || arg.Text == "-s" }) {
			p.Hint(run.Args[0].Node, "npm prints a banner on the server's output, which some hosts report as invalid JSON").
				Fix(Unsafe, `Add "--silent"`, func(e *syntax.Editor) { insertBefore(e, &run.Args[0], "--silent") })
		}
	},
}
