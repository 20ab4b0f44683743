package rule

import (
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var misspelledKey = everywhere("misspelled-key", "A key is one slip away from one that the host reads.", func(p *Pass, v *survey) {
	s := p.entry.server
	for key := range p.strangers(v) {
		if s != nil && p.ownKeyElsewhere(s, key) {
			continue
		}
		candidates := absentKeys(key.Parent, key.in)
		if s != nil && key.Parent == s.Node && s.Transport == model.NoTransport {
			candidates = append(candidates, absentKeys(s.Node, p.otherVariant())...)
		}
		meant := diag.Nearest(key.Key, candidates)
		// "comment" is no slip for "command" when there is one of those too.
		if meant == "" || key.in.Property(meant) != nil && !key.in.Property(meant).Allows(key.Kind) && diag.Fold(meant) != diag.Fold(key.Key) && key.Kind == syntax.Object {
			continue
		}
		p.Claim(key.Node)
		var r *Report
		if effect, needed := p.absorbMissing(key.Parent, meant); needed {
			r = p.Report(key.Node, effect, "%s is unknown and there is no %s", label(key.Node), diag.Quote(meant)).OnKey()
		} else {
			r = p.reportIgnored(key.Node, label(key.Node)+" is unknown")
		}
		r.Advise("did you mean %s?", diag.Quote(meant)).Rename(Safe, meant)
	}
})
