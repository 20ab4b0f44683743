package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// On moves the finding to a word, which may be a part of a script.
func (r *Report) On(word *model.Value) *Report {
	if word.Span != (syntax.Span{}) {
		r.Within(word.Span.Start, word.Span.End)
	}
	return r
}

// launchLine returns the programs that the server in hand starts. It is empty once a finding accounts for the line.
func (p *Pass) launchLine() model.Line { return p.entry.line }

// claimLine keeps later rules away from the whole launch line, after a mistake that changes what all of it means.
func (p *Pass) claimLine() { p.entry.line = nil }

func (p *Pass) isLineClaimed() bool { return p.entry.line == nil }

// ReportWord is [Pass.Report] for a word of the launch line, which later rules then pass over.
func (p *Pass) ReportWord(word *model.Value, effect diag.Effect, format string, args ...any) *Report {
	p.entry.claimWord(word)
	return p.Report(word.Node, effect, format, args...).On(word)
}

// WarnWord is [Pass.Warn] in the same way.
func (p *Pass) WarnWord(word *model.Value, format string, args ...any) *Report {
	p.entry.claimWord(word)
	return p.Warn(word.Node, format, args...).On(word)
}

// ReportLine is for a mistake after which nothing more can be said about the launch line.
func (p *Pass) ReportLine(word *model.Value, format string, args ...any) *Report {
	p.claimLine()
	return p.ReportWord(word, p.failure(), format, args...)
}

func (e *entry) claimWord(word *model.Value) {
	if e.claimedWords == nil {
		e.claimedWords = map[*model.Value]bool{}
	}
	e.claimedWords[word] = true
}

// isWordClaimed reports whether a finding accounts for a word, or for the string that holds it.
func (p *Pass) isWordClaimed(word *model.Value) bool {
	return p.entry.claimedWords[word] || p.Claimed(word.Node)
}

// isOpen reports whether a word is written out, and has no finding yet.
func (p *Pass) isOpen(word *model.Value) bool {
	return word != nil && !word.Dynamic() && !p.isWordClaimed(word)
}
