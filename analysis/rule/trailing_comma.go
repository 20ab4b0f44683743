package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var trailingComma = &Rule{
	ID:      "trailing-comma",
	Summary: "A comma follows the last member, and the host reads strict JSON.",
	File: func(p *Pass) {
		if p.Host.Syntax.TrailingCommas == diag.Accepts {
			return
		}
		for _, comma := range p.Tree.TrailingCommas {
			p.reportLeniency(comma, p.Host.Syntax.TrailingCommas, "a trailing comma").Edits(Safe, "Remove the comma", syntax.Edit{Span: comma})
		}
	},
}
