package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var byteOrderMark = &Rule{
	ID:      "byte-order-mark",
	Summary: "The file starts with a byte order mark that the host does not skip.",
	File: func(p *Pass) {
		if p.Tree.BOM && p.Host.Syntax.BOM != diag.Accepts {
			mark := syntax.Span{End: len("\ufeff")}
			p.reportLeniency(mark, p.Host.Syntax.BOM, "a byte order mark (U+FEFF)").
				Advise("save as UTF-8 without BOM").Edits(Safe, "Remove the byte order mark", syntax.Edit{Span: mark})
		}
	},
}
