package check

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// unknownRule finds the names in our settings that no rule has, the targets that cannot be written, and a record that cannot be read.
var unknownRule = &projectRule{
	ID: "invalid-setting",
	Run: func(p *pass) {
		if p.Host != host.Settings {
			return
		}
		checkTargets(p)
		checkRecord(p)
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

func checkTargets(p *pass) {
	planner := plan.Planner{Files: p.Files}
	if hosts := p.Tree.Root.Get("hosts"); hosts != nil && strings.Contains(p.Tree.Raw(hosts), "**") {
		planner.Files = p.lasting() // such a glob searches the project, which is too slow for a keystroke
	}
	for _, id := range p.Tree.Root.Get("sync", "to").Items() {
		h := host.ByID(id.Str())
		if h == nil || p.Settings.Sync().From == "" {
			continue
		}
		if fault := planner.TargetFault(p.Settings, h); fault != "" {
			r := p.Warn(id, `%s, so %s stops and writes nothing`, fault, p.Files.Advice(`"mcpconf generate"`, `"Update"`))
			if len(host.FilesOf(h)) == 0 {
				r.Advise("name its file there, or take it out of this list")
			} else {
				r.Advise("take it out of this list")
			}
		}
	}
}

func checkRecord(p *pass) {
	if _, err := (plan.Planner{Files: p.Files}).Record(p.Settings); err != nil && p.Settings.Sync().From != "" {
		p.Warn(p.Tree.Root.Get("sync"), "%s", err).OnKey()
	}
}
