package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var duplicateKey = &Rule{
	ID:      "duplicate-key",
	Summary: "A key is written twice in one object, and only one of the two counts.",
	File: func(p *Pass) {
		for _, lost := range p.Tree.Duplicates {
			isRootKey := lost.Parent.Parent == nil && lost.Key == p.Host.Layout.Key
			ours := !p.Host.Layout.Shared || lost.Within(p.Container) || isRootKey
			if !ours || p.Tree.TOML || lost.Kind == syntax.Missing { // in TOML it is a syntax error
				continue
			}
			outcome := "only one of the two counts"
			if p.Host.On.UnknownKey == diag.Ignores {
				outcome = p.Host.Name + " reads only the last"
			}
			r := p.Warn(lost, "%s comes again below, and %s", diag.Label(lost), outcome).OnKey()
			if r.isDropped() {
				continue
			}
			kept := lost.Parent.Get(lost.Key)
			r.See(kept.KeySpan, "the one that counts")
			switch {
			case p.Tree.Raw(lost) == p.Tree.Raw(kept):
				r.Remove(Safe)
			case kept == p.Container && lost.Kind == syntax.Object && kept.Kind == syntax.Object:
				r.Stops(serversOnlyIn(lost, kept)...).Fix(Unsafe, "Merge the two", func(e *syntax.Editor) { moveChildren(e, lost, kept) })
			case lost.Parent == p.Container && codec.LooksLikeServer(lost):
				r.Stops(lost.Key).Advise("rename or remove one")
			default:
				r.Advise("rename or remove one")
			}
		}
	},
}

func serversOnlyIn(lost, kept *syntax.Node) (names []string) {
	for entry := range lost.Members() {
		if codec.LooksLikeServer(entry) && kept.Get(entry.Key) == nil {
			names = append(names, entry.Key)
		}
	}
	return names
}
