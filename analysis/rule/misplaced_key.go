package rule

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var misplacedKey = &Rule{
	ID:      "misplaced-key",
	Summary: "A key is at the wrong depth.",
	Server: func(p *Pass, s *model.Server) {
		for key := range p.unknownKeys(p.validate()) {
			keys := rightPlace(p, s, key)
			if keys == nil {
				continue
			}
			p.Claim(key.Node)
			where := "directly in the server"
			if len(keys) > 1 {
				where = "inside " + diag.Quote(strings.Join(keys[:len(keys)-1], "."))
			}
			what := diag.Label(key.Node) + " is not " + where
			var r *Report
			if effect, needed := p.absorbMissing(cmp.Or(s.Node.Get(keys[:len(keys)-1]...), s.Node), key.Key); needed {
				r = p.Report(key.Node, effect, "%s", what).OnKey()
			} else {
				r = p.reportIgnored(key.Node, what)
			}
			if s.Node.Get(keys...) == nil {
				r.Fix(Unsafe, "Move it "+where, func(e *syntax.Editor) {
					put(e, s.Node, keys, key.Node)
					e.Remove(key.Node)
				})
			}
		}
	},
}

// rightPlace returns the path in the entry at which the host would read a key, or nil.
func rightPlace(p *Pass, s *model.Server, key unknownMember) []string {
	isAmongSettings := key.Parent == s.Node || p.holdsRoles(s, key.Parent)
	if !isAmongSettings || p.ownKeyElsewhere(s, key) {
		return nil
	}
	isVariable := key.Kind == syntax.String && len(key.Key) > 3 && key.Key == model.NameFor(key.Key) && key.Key[0] != '_'
	for _, b := range codec.Bindings(p.Host, s.Variant) {
		switch {
		case b.ReadOnly:
		case b.Keys[len(b.Keys)-1] == key.Key && b.Schema.Allows(key.Kind):
			return b.Keys
		case b.Role == model.Env && isVariable && !s.Transport.Remote(), b.Role == model.Headers && key.Key == "Authorization":
			return append(slices.Clone(b.Keys), key.Key)
		}
	}
	return nil
}
