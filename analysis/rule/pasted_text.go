package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/syntax"
)

// The fix takes a plan, so package check adds it, and the advice.
var pastedText = &Rule{
	ID:      "pasted-text",
	Summary: "A command line, a URL or part of another config stands where an entry belongs.",
	File: func(p *Pass) {
		for _, piece := range p.Pasted.Pieces {
			if piece.Parses {
				p.Report(nil, p.lostRoot(), "the server is not inside %s", diag.Quote(p.Host.Layout.Key)).At(piece.Span)
			} else {
				p.Report(p.Container, p.unparsable(), "%s was pasted here as it is", piece.Kind).At(piece.Span)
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
		p.Report(n, effect, "%s stands in place of %s", snippet.Kind, what)
		p.Claim(s.Node)
	},
}
