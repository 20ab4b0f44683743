package check

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

var misspelledServer = &projectRule{
	ID:      "misspelled-server",
	Summary: "An approval, a permission, a hook or a tool pattern has a name that is one slip from a server's.",
	Run: func(p *pass) {
		for _, m := range p.mentions() {
			// A list with both names is evidently about two servers.
			namesTwoServers := m.Slip && m.Meant == m.Server && hasSibling(m)
			if !m.Slip || namesTwoServers || p.IsFull() {
				continue
			}
			report := p.Warn
			if p.User { // it may be for a server of any project
				report = p.Note
			}
			offerMeant(report(m.Node, "%s names no server that is defined here", diag.Quote(m.Text())), m, "did you mean %s?")
		}
	},
}

func (p *pass) mentions() []mention.Mention {
	return mention.In(p.Files, p.Document, func() (names []string) {
		for _, setup := range p.layers() {
			for _, s := range setup.Servers {
				names = append(names, s.Name)
			}
		}
		return names
	})
}

// offerMeant is never safe, since the setting would start to allow or to block something.
func offerMeant(r *rule.Report, m mention.Mention, advice string) {
	r.Advise(advice, diag.Quote(m.Meant))
	switch {
	case !m.InKey:
		r.ChangeTo(rule.Unsafe, m.Meant)
	case m.Node.Parent.Get(m.Meant) == nil:
		r.OnKey().Rename(rule.Unsafe, m.Meant)
	default:
		r.OnKey()
	}
}

func hasSibling(m mention.Mention) bool {
	return slices.ContainsFunc(m.Node.Parent.Items(), func(n *syntax.Node) bool { return n.Str() == m.Meant })
}
