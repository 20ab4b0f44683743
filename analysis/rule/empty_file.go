package rule

import (
	"mcpconf/analysis/diag"
)

var emptyFile = &Rule{
	ID:      "empty-file",
	Summary: "The file is empty, and the host needs at least an object.",
	File: func(p *Pass) {
		effect := p.Host.Syntax.Blank
		if p.Tree.Text == "" {
			effect = p.Host.Syntax.Empty
		}
		if p.Tree.Root != nil || len(p.Tree.Problems) > 0 || effect == diag.Accepts {
			return
		}
		if effect == diag.Unverified {
			p.Warn(nil, "the file is empty, which is not valid JSON").Fix(Safe, "Start the file", p.addRootKey)
		} else {
			p.thenWhat(p.Report(nil, effect, "the file is empty")).Fix(Safe, "Start the file", p.addRootKey)
		}
	},
}
