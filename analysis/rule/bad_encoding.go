package rule

import (
	"mcpconf/analysis/syntax"
)

var badEncoding = &Rule{
	ID:      "bad-encoding",
	Summary: "The file is not UTF-8.",
	File: func(p *Pass) {
		for _, problem := range p.Tree.Problems {
			switch {
			case problem.Kind != syntax.Encoding:
			case p.Tree.Root == nil || p.Tree.TOML:
				p.reportProblem(problem)
			default: // only some characters are garbled
				p.Warn(problem.Node, "%s", problem.Message).At(problem.Span).Edits(Safety(problem.Safe), problem.Repair, problem.Edits...)
			}
		}
	},
}
