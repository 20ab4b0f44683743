package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

var missingRootKey = &Rule{
	ID:      "missing-root-key",
	Summary: "The file lacks the key that holds the servers.",
	File: func(p *Pass) {
		root := p.Tree.Root
		layout := p.Host.Layout
		if root == nil || root.Broken || p.Container != nil || p.Misplaced != nil {
			return
		}
		switch {
		case root.Kind != syntax.Object:
			p.Claim(root)
			p.Report(root, p.unparsable(), "the file must hold an object")
		case layout.Key == "":
		case !layout.Shared && codec.LooksLikeServer(root):
			p.Claim(root)
			p.Report(root, p.lostRoot(), "the server has no name and is not inside %s", diag.Quote(layout.Key)).
				Advise(`write {%q: {"name": {…}}}`, layout.Key)
		case layout.MayBeEmpty && len(root.Children) == 0:
		case p.Host.On.NoRoot.Fatal():
			p.Report(root, p.Host.On.NoRoot, "%s is missing", diag.Quote(layout.Key)).Fix(Safe, "Add "+diag.Quote(layout.Key), p.addRootKey)
		}
	},
}

func (p *Pass) addRootKey(e *syntax.Editor) {
	parent, members := p.Insertion(p.Tree.Root, p.Host)
	for _, member := range members {
		e.Add(parent, member.Key, member.Value)
	}
}
