package check

import (
	"cmp"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
)

// mark tells a finding of the source in a target, where it has either the same words or the same text.
type mark struct{ rule, server, fault, text string }

func marksOf(f diag.Finding) []mark {
	marks := []mark{{rule: f.Rule, server: f.Server, fault: f.Fault}}
	if text := f.Node.Str(); text != "" {
		marks = append(marks, mark{rule: f.Rule, server: f.Server, text: text})
	}
	return marks
}

// dropInherited leaves out what a target of "sync" has only because its source has it. It is mended there, and so told there.
// A secret is kept, as each copy of it is a leak, and so is whatever costs the target more than the source.
func (c Checker) dropInherited(d *project.Document, findings []diag.Finding) []diag.Finding {
	mayInherit := func(f diag.Finding) bool { return f.Server != "" && f.Secret == nil && f.Rule != outOfSync.ID }
	if !slices.ContainsFunc(findings, mayInherit) {
		return findings
	}
	sources := plan.Planner{Files: c.Files}.SourcesOf(d, cmp.Or(c.User, c.Files))
	except := d.Settings.Sync().Except[d.Host.ID]
	for _, source := range sources {
		told := c.toldIn(source, d.Settings)
		findings = slices.DeleteFunc(findings, func(f diag.Finding) bool {
			isTold := func(m mark) bool { return told[m] != "" && diag.Worse(told[m], f.Severity) == told[m] }
			return mayInherit(f) && !slices.Contains(except, f.Server) && slices.ContainsFunc(marksOf(f), isTold)
		})
	}
	return findings
}

// toldIn returns the findings of one of the source's files. An editor keeps them until that, or the settings, change.
func (c Checker) toldIn(name string, settings *project.Settings) map[mark]diag.Severity {
	type key struct {
		name  string
		local bool
	}
	text, _ := c.Files.Read(name) // one that cannot be read has no findings
	stamp := [...]string{text, settings.Tree.Text}
	return project.RememberLatest(cmp.Or(c.User, c.Files), key{name, c.Local}, stamp, func() map[mark]diag.Severity {
		d, err := c.Files.Load(name, nil)
		if err != nil || d.Silent() {
			return nil
		}
		// What the settings silence in the source is not brought back in each of its copies.
		_, findings := c.run(d, rule.Options{Local: c.Local, OffRules: len(c.Rules) > 0})
		findings = append(findings, rule.CheckAsHost(c.Files, d)...)
		told := map[mark]diag.Severity{}
		for _, f := range findings {
			for _, m := range marksOf(f) {
				told[m] = diag.Worse(told[m], f.Severity)
			}
		}
		return told
	})
}
