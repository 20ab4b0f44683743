package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var unusedInput = &Rule{
	ID:      "unused-input",
	Summary: "No server uses an input.",
	For:     asksForInputs,
	File: func(p *Pass) {
		for _, input := range p.InputList.Items() {
			if id := input.Get("id"); id.Is(syntax.String) && !p.usesInput(id.Text) {
				p.Hint(id, "no server uses the input %s", diag.Quote(id.Text)).
					Fix(Unsafe, "Remove the input", func(e *syntax.Editor) { e.Remove(input) })
			}
		}
	},
}
