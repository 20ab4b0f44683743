package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var limitExceeded = &Rule{
	ID:      LimitExceeded,
	Summary: "The file is too large or too deep to check, or has more findings than are shown.",
	File: func(p *Pass) {
		for _, problem := range p.Tree.Problems {
			if problem.Kind == syntax.Limit {
				p.add(problem.Node, diag.Error, problem.Message).At(problem.Span)
			}
		}
	},
}
