package rule

import (
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
)

var misspelledKey = everywhere("misspelled-key", "A key is one slip away from one that the host reads.", func(p *Pass, v *survey) {
	s := p.entry.server
	for key := range p.strangers(v) {
		if s != nil && p.ownKeyElsewhere(s, key) {
			continue
		}
		meant := nearestAbsent(key.Node, key.in)
		if meant == "" && s != nil && key.Parent == s.Node && s.Transport == model.NoTransport {
			meant = nearestAbsent(key.Node, p.otherVariant())
		}
		if meant == "" {
			continue
		}
		// "timeout_s" says more than "timeout", and a value of another type was meant for another key.
		certain := len(diag.Fold(key.Key)) <= len(diag.Fold(meant)) && key.in.Property(meant).Allows(key.Kind)
		p.Claim(key.Node)
		var r *Report
		if effect, needed := p.absorbMissing(key.Parent, meant); needed {
			r = p.Report(key.Node, effect, "%s is unknown and there is no %s", label(key.Node), diag.Quote(meant)).OnKey()
		} else {
			r = p.reportIgnored(key.Node, label(key.Node)+" is unknown")
		}
		r.Advise("did you mean %s?", diag.Quote(meant)).Rename(Safety(certain), meant)
	}
})
