package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var forbiddenKey = everywhere("forbidden-key", "The host refuses a key in this place.", func(p *Pass, v *validation) {
	for fault := range p.faults(v, shape.ForbiddenKey) {
		n := fault.Node
		s := p.entry.server
		p.Claim(n)
		if s != nil && p.otherVariant().Property(n.Key) != nil && !p.otherVariant().Property(n.Key).Forbidden {
			p.Report(n, p.effectAt(n), "%s is not allowed on a %s server", diag.Label(n), kindOf(s)).OnKey().Remove(Safety(n.IsEmpty()))
			continue
		}
		r := p.Report(n, p.effectAt(n), "%s is not allowed", diag.Label(n)).OnKey()
		if instead := fault.Schema.Expect; instead != "" {
			r.Advise("use %s", instead)
		} else if meant := nearestAbsent(n, v.schema.At(v.base, n.Parent)); meant != "" {
			r.Advise("use %s", diag.Quote(meant)).Rename(Unsafe, meant)
		} else if key, ok := p.Host.Key(model.TokenName); ok && strings.HasPrefix(key.Path, n.Key) {
			r.Advise("name a variable in %s instead", diag.Quote(key.Path))
		}
	}
})

// nearestAbsent returns the key that n's is a slip for, among those that its object could still be given.
func nearestAbsent(n *syntax.Node, schema *shape.Schema) string {
	meant := diag.Nearest(n.Key, schema.Keys())
	if meant != "" && schema.Property(meant).Forbidden {
		allowed := slices.DeleteFunc(slices.Clone(schema.Keys()), func(key string) bool { return schema.Property(key).Forbidden })
		meant = diag.Nearest(n.Key, allowed)
	}
	if meant == "" || n.Parent.Get(meant) != nil || codec.IsMarked(n.Key) {
		return ""
	}
	return meant
}
