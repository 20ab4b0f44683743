package check

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// unknownRule finds the names in our settings that no rule has.
var unknownRule = &projectRule{
	ID: "invalid-setting",
	Run: func(p *pass) {
		if p.Host != host.Settings {
			return
		}
		ids := p.ruleIDs()
		for member := range p.Tree.Root.Get("rules").Members() {
			if !slices.Contains(ids, member.Key) {
				r := p.Warn(member, "there is no rule %s", diag.Label(member)).OnKey()
				if meant := diag.Nearest(member.Key, ids); meant != "" {
					r.Advise("did you mean %s?", diag.Quote(meant)).Rename(rule.Safe, meant)
				}
			}
		}
		for _, entry := range p.Tree.Root.Get("ignore").Items() {
			if id := entry.Get("rule"); id.Is(syntax.String) && !slices.Contains(ids, id.Text) {
				r := p.Warn(id, "there is no rule %s", diag.Quote(id.Text))
				if meant := diag.Nearest(id.Text, ids); meant != "" {
					r.Advise("did you mean %s?", diag.Quote(meant)).ChangeTo(rule.Safe, meant)
				}
			}
		}
	},
}
