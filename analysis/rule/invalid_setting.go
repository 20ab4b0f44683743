package rule

import (
	"path"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var invalidSetting = &Rule{
	ID:      "invalid-setting",
	Summary: "The settings name a rule or a file that does not exist.",
	File: func(p *Pass) {
		if p.Host != host.Settings {
			return
		}
		var ids []string
		for _, r := range p.known() {
			ids = append(ids, r.ID)
		}
		root := p.Tree.Root
		for member := range root.Get("rules").Members() {
			if !slices.Contains(ids, member.Key) {
				r := p.Warn(member, "there is no rule %s", label(member)).OnKey()
				if meant := diag.Nearest(member.Key, ids); meant != "" {
					r.Advise("did you mean %s?", diag.Quote(meant)).Rename(Safe, meant)
				}
			}
		}
		for _, entry := range root.Get("ignore").Items() {
			if id := entry.Get("rule"); id.Is(syntax.String) && !slices.Contains(ids, id.Text) {
				r := p.Warn(id, "there is no rule %s", diag.Quote(id.Text))
				if meant := diag.Nearest(id.Text, ids); meant != "" {
					r.Advise("did you mean %s?", diag.Quote(meant)).Set(Safe, "Change to "+diag.Quote(meant), meant)
				}
			}
		}
		if from := root.Get("sync", "from"); from.Is(syntax.String) && !p.Files.Exists(path.Join(p.Root, model.Slashed(from.Text))) {
			p.Warn(from, "%s does not exist, so nothing is kept in step", diag.Quote(from.Text))
		}
	},
}
