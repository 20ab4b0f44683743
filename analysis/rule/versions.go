package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// A verdict is what one version of a host makes of a file.
type verdict struct {
	name     string
	findings []diag.Finding
	// lost holds the servers that have an error.
	lost map[string]bool
}

// checkVersions judges a file for the oldest and the newest version of its host, as nothing says which one reads it.
// A fault is an error when both lose the server, and otherwise a warning that names the version.
func checkVersions(files *project.Project, d *project.Document, options Options) []diag.Finding {
	judge := func(i int) verdict {
		version := d.Host.Versions[i]
		v := verdict{version.Name, slices.Clone(CheckFile(files, files.As(d, version), options)), map[string]bool{}}
		for _, f := range v.findings {
			if f.Severity == diag.Error && f.Server != "" {
				v.lost[f.Server] = true
			}
		}
		return v
	}
	older := judge(0)
	newer := judge(len(d.Host.Versions) - 1)

	var findings []diag.Finding
	keep := func(f diag.Finding, bothFail bool) {
		isOverridden := !options.AsHost && d.Settings.Severity(f.Rule) != ""
		if f.Severity == diag.Error && !bothFail && !isOverridden {
			f.Severity = diag.Warning
		}
		findings = append(findings, f)
	}
	both := func(a, b diag.Finding) {
		bothLose := older.lost[a.Server] && newer.lost[b.Server]
		keep(combine(d.Host.Name, older.name, newer.name, a, b), bothLose || a.Severity == b.Severity)
	}
	type mistake struct {
		rule string
		span syntax.Span
	}
	pair(&older, &newer, func(f diag.Finding) (mistake, bool) { return mistake{f.Rule, f.Span}, true }, both)
	pair(&older, &newer, func(f diag.Finding) (*syntax.Node, bool) { return f.Node, f.Node != nil }, both)
	for _, v := range []verdict{older, newer} {
		for _, f := range v.findings {
			keep(v.named(f), older.lost[f.Server] && newer.lost[f.Server])
		}
	}
	return InOrder(findings)
}

// pair takes the findings that have the same key out of two verdicts, and hands them to found.
func pair[K comparable](a, b *verdict, key func(diag.Finding) (K, bool), found func(a, b diag.Finding)) {
	waiting := map[K][]diag.Finding{}
	for _, f := range a.findings {
		if k, ok := key(f); ok {
			waiting[k] = append(waiting[k], f)
		}
	}
	paired := map[K]int{}
	b.findings = slices.DeleteFunc(b.findings, func(f diag.Finding) bool {
		k, ok := key(f)
		if !ok || paired[k] == len(waiting[k]) {
			return false
		}
		found(waiting[k][paired[k]], f)
		paired[k]++
		return true
	})
	a.findings = slices.DeleteFunc(a.findings, func(f diag.Finding) bool {
		k, ok := key(f)
		paired[k]--
		return ok && paired[k] >= 0
	})
}

// named makes sure that a finding of one version only says so.
func (v verdict) named(f diag.Finding) diag.Finding {
	if !strings.Contains(f.Message, v.name) {
		f.Fault = "in " + v.name + ", " + f.Fault
		f.Compose()
	}
	return f
}

// combine makes one finding of what two versions say about one mistake.
func combine(name, olderName, newerName string, older, newer diag.Finding) diag.Finding {
	plain := strings.NewReplacer(olderName, name, newerName, name).Replace
	chosen := newer
	isGraver := diag.Worse(older.Severity, newer.Severity) != newer.Severity
	hasMoreFixes := older.Severity == newer.Severity && len(older.Fixes) > len(newer.Fixes)
	if isGraver || hasMoreFixes {
		chosen = older
	}
	hasOneFault := older.Outcome != "" && newer.Outcome != "" && plain(older.Fault) == plain(newer.Fault)
	hasOneOutcome := hasOneFault && plain(older.Outcome) == plain(newer.Outcome)
	switch {
	case hasOneOutcome, plain(older.Message) == plain(newer.Message):
		chosen.Fault = plain(chosen.Fault)
		chosen.Outcome = plain(chosen.Outcome)
	case hasOneFault:
		chosen.Fault = plain(newer.Fault) + older.Effect.Link(older.Outcome) + andAlso(newer)
		chosen.Outcome = ""
	default:
		return chosen
	}
	chosen.Advice = plain(chosen.Advice)
	chosen.Compose()
	return chosen
}

// andAlso words a second version's outcome, to follow the first one's.
func andAlso(f diag.Finding) string {
	if f.Effect == diag.Tolerates {
		return f.Effect.Link(f.Outcome)
	}
	return " and " + f.Outcome
}
