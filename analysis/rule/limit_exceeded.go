package rule

import (
	"mcpconf/analysis/syntax"
)

var limitExceeded = &Rule{
	ID:      LimitExceeded,
	Summary: "The file is too large or too deep to check, or has more findings than are shown.",
	File: func(p *Pass) {
		for _, problem := range p.Tree.Problems {
			if problem.Kind == syntax.Limit {
				p.Error(problem.Node, "%s", problem.Message).At(problem.Span)
			}
		}
	},
}
