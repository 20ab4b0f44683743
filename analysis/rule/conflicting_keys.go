package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var conflictingKeys = &Rule{
	ID:      "conflicting-keys",
	Summary: "A key is valid by itself, but not beside another or in this place.",
	Server: func(p *Pass, s *model.Server) {
		for _, clash := range p.Host.Clashes {
			n := codec.At(s.Node, clash.Key)
			if n == nil || p.Claimed(n) || !clash.When(s) {
				continue
			}
			if clash.InOwnOutput && p.IsSyncSource() {
				continue // mcpconf generates the other configs instead
			}
			if clash.HoldsEntry && codec.LooksLikeServer(n) {
				p.claimEntry()
			}
			var r *Report
			if clash.Note {
				r = p.Note(n, "%s", clash.Message).OnKey()
			} else {
				p.Claim(n)
				r = p.Report(n, clash.Effect, "%s", clash.Message).OnKey()
			}
			if clash.Repair != nil {
				r.Fix(Unsafe, clash.Title, func(e *syntax.Editor) { clash.Repair(e, n) })
			}
		}
	},
}
