package rule

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
)

var misspelledKey = everywhere("misspelled-key", "A key is one slip away from one that the host reads.", func(p *Pass, v *validation) {
	s := p.entry.server
	if s != nil && p.Host == host.Generic && targetOf(s) == nil {
		// Any key may be some host's, unless it leaves the server with nothing to run.
		for member := range s.Node.Members() {
			for _, in := range []*shape.Schema{p.entry.variant, p.otherVariant()} {
				if p.isTargetKey(nearestAbsent(member, in)) {
					v.unknown = append(v.unknown, unknownMember{member, in})
				}
			}
		}
	}
	for key := range p.unknownKeys(v) {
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
		approves := slices.ContainsFunc(p.Host.Keys, func(k host.Key) bool { return k.Role == model.Approve && k.Path == meant })
		p.Claim(key.Node)
		var r *Report
		if effect, needed := p.absorbMissing(key.Parent, meant); needed {
			r = p.Report(key.Node, effect, "%s is unknown and there is no %s", diag.Label(key.Node), diag.Quote(meant)).OnKey()
		} else {
			r = p.reportIgnored(key.Node, diag.Label(key.Node)+" is unknown")
		}
		r.Advise("did you mean %s?", diag.Quote(meant)).Rename(Safety(certain && !approves), meant)
	}
})
