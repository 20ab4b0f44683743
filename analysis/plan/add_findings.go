package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/secret"
)

// Finding is one on an entry that a plan writes.
type Finding struct {
	diag.Finding
	Path string
	Line int
}

// findingsOn checks the entries that a target's changes write. What a loss tells already is left out.
func (p Planner) findingsOn(t Target) (findings []Finding) {
	for _, change := range t.Changes {
		d := p.Files.Parse(change.Path, change.After, host.ByID(t.Host))
		for _, f := range rule.CheckFile(p.Files, d, rule.Options{}) {
			tellsOf := func(loss Loss) bool { return loss.Written != "" && strings.Contains(f.Node.Str(), loss.Written) }
			isTold := f.Rule == "placeholder" && slices.ContainsFunc(t.Losses, tellsOf)
			if slices.Contains(slices.Concat(t.Added, t.Updated), f.Server) && !isTold {
				findings = append(findings, Finding{f, change.Path, d.Tree.Line(f.Span.Start)})
			}
		}
	}
	return findings
}

// dropsSecret reports whether a secret that a target's files hold is gone once the steps are carried out.
func (m *merger) dropsSecret() bool {
	for _, f := range m.files {
		if len(f.change.Edits) == 0 {
			continue
		}
		for n := range f.before.Tree.Root.All() {
			isGone := func(text string) bool {
				return !strings.Contains(f.change.After, text) && strings.Contains(f.change.Before, text)
			}
			if slices.ContainsFunc(secret.Texts(n.Str(), secret.In(n)), isGone) {
				return true
			}
		}
	}
	return false
}
