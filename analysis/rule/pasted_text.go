package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/syntax"
)

var pastedText = &Rule{
	ID:      "pasted-text",
	Summary: "A command line, a URL or part of another config stands where an entry belongs.",
	File: func(p *Pass) {
		if len(p.Pasted.Pieces) == 0 {
			return
		}
		fix, err := p.PasteFile().Fix(p.Pasted)
		for _, piece := range p.Pasted.Pieces {
			if piece.Parses {
				p.Report(nil, p.lostRoot(), "the server is not inside %s", diag.Quote(p.Host.Layout.Key)).At(piece.Span).offerEntry(fix, err)
			} else {
				p.Report(p.Container, p.unparsable(), "%s was pasted here as it is", piece.Kind).At(piece.Span).offerEntry(fix, err)
			}
		}
	},
	Server: func(p *Pass, s *model.Server) {
		snippet, n := paste.InCommand(s)
		if n == nil {
			return
		}
		effect, what := p.Host.Process.Start.BadCommand(), "a program"
		switch {
		case s.Node.Kind != syntax.Object:
			effect, what = p.Host.On.NonObject, "an entry"
		case snippet.NeverStarts():
			effect = p.failure()
		}
		if !effect.Fatal() { // a shell may come between
			return
		}
		p.claimEntry()
		p.Report(n, effect, "%s stands in place of %s", snippet.Kind, what).offerEntry(p.PasteFile().FixCommand(s, snippet))
		p.Claim(s.Node)
	},
}

// offerEntry adds the fix that writes the entry, or says why there is none.
func (r *Report) offerEntry(fix diag.Fix, whyNot error) {
	if whyNot != nil {
		r.Advise("%s", whyNot)
		return
	}
	r.Advise("write it as an entry").Edits(Unsafe, fix.Title, fix.Edits...)
}
