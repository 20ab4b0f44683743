package plan

import (
	"cmp"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// maxAttempts bounds the rounds of leaving servers out. One error can hide another, but seldom twice.
const maxAttempts = 8

// applyAndVerify carries out a file's steps, less those whose result would be wrong. It says why the file is refused, if it is.
func (m *merger) applyAndVerify(f *targetFile) string {
	f.after = f.before
	f.change = Change{}
	f.keepOneServer()
	if !f.changes() {
		return ""
	}
	if refusal := f.ambiguousDuplicate(); refusal != "" {
		return refusal
	}
	known := m.knownErrors(f)
	for range maxAttempts {
		if err := m.apply(f); err != nil {
			return layoutRefusal(err)
		}
		if f.change.Delete || !f.changes() {
			return ""
		}
		if problems := f.after.Tree.Problems; len(problems) > 0 && problems[0].Kind == syntax.Limit {
			m.tooLarge = true
			return "the result would be too large: " + problems[0].Message
		} else if len(problems) > 0 {
			return "the result would not parse, at " + syntaxFault(f.after.Tree)
		}
		if skipped, refusal := m.verify(f, known); !skipped {
			return refusal
		}
	}
	return "the result would have errors"
}

// knownErrors returns the errors that a file has before its steps.
func (m *merger) knownErrors(f *targetFile) map[errorKey]bool {
	known := map[errorKey]bool{}
	if f.isNew {
		return known
	}
	findings := m.errors(f.before.Document)
	// Mending the first of very many errors brings into view those that were not shown.
	if slices.ContainsFunc(findings, func(finding diag.Finding) bool { return finding.Rule == rule.LimitExceeded }) {
		findings = append(findings, rule.CheckFile(m.Files, f.before.Document, rule.Options{ForFixing: true})...)
	}
	for _, finding := range findings {
		if finding.Severity == diag.Error {
			known[keyOf(finding).after(f.steps)] = true
		}
	}
	return known
}

func layoutRefusal(err error) string {
	return "the change cannot be made in this file's layout: " + err.Error()
}

func (f *targetFile) changes() bool {
	return slices.ContainsFunc(f.steps, func(s *step) bool { return len(s.operations) > 0 })
}

// keepOneServer leaves out all but its own server from a file that holds only one.
func (f *targetFile) keepOneServer() {
	if f.before.Host.Layout.Shape != host.Single {
		return
	}
	taken := !isEmpty(f.before.Tree.Root)
	for _, s := range f.steps {
		if s.have == nil && len(s.operations) > 0 {
			if taken {
				s.skip("this file holds only one server; write the others to files of their own")
			}
			taken = true
		}
	}
}

func (s *step) skip(why string) {
	s.outcome = outcome{skipReason: why}
	for _, edit := range s.sideEdits {
		edit.operations = nil
	}
}

func (m *merger) apply(f *targetFile) error {
	d := f.before
	patch := applyAll(d.Tree, f.steps)
	f.change = Change{Path: d.Path, Create: f.isNew, Delete: patch.deletes && m.isFolder(), Before: d.Tree.Text}
	if f.change.Delete {
		f.after = &snapshot{Document: &project.Document{}}
		return nil
	}
	edits, err := patch.edits()
	f.change = f.change.edited(d.Tree.Text, edits)
	f.after = newSnapshot(m.Files.Parse(d.Path, f.change.After, m.host))
	f.change.Private = f.isNew && secret.Within(f.after.Tree.Root)
	f.after.index(d.patterns.servers())
	return err
}

// verify skips the steps that would bring an error, or that a second run would repeat.
func (m *merger) verify(f *targetFile, known map[errorKey]bool) (skipped bool, refusal string) {
	writing := map[string][]*step{}
	for _, s := range f.steps {
		if s.writes() {
			writing[s.name] = append(writing[s.name], s)
		}
	}
	f.oldError = ""
	for _, finding := range m.errors(f.after.Document) {
		fault := "the result would have an error: " + finding.Message
		switch {
		case known[keyOf(finding)]:
			if f.oldError == "" {
				f.oldError = "the target keeps an error that it had, at " + atLine(f.after.Tree, finding.Span, finding.Message)
			}
		case writing[finding.Server] != nil:
			for _, s := range writing[finding.Server] {
				s.skip(fault)
			}
			delete(writing, finding.Server)
			skipped = true
		default:
			refusal = cmp.Or(refusal, fault)
		}
	}
	for _, s := range f.steps {
		if fault := m.resultFault(s, f.after); fault != "" {
			s.skip(fault)
			skipped = true
		}
	}
	return skipped, refusal
}

// writes reports whether a step adds or updates an entry.
func (s *step) writes() bool { return len(s.operations) > 0 && !s.removes() }

// resultFault says how the entry that a step has written, if any, falls short of what was meant.
func (m *merger) resultFault(s *step, after *snapshot) string {
	if !s.writes() {
		return ""
	}
	result := after.entryFor(s)
	if result == nil || len(m.compare(s, after).operations) > 0 {
		return "the entry cannot be merged with what the target holds; remove the target's own, or update it by hand"
	}
	if clash := newClash(s, result, m.dialect); clash != "" {
		return "the result would not work as meant: " + clash
	}
	return ""
}

func clashes(clash host.Clash, s *model.Server) bool {
	return !clash.Note && s != nil && codec.At(s.Node, clash.Key) != nil && clash.When(s)
}

// newClash finds a key of the target's own that would have no effect beside the merged ones.
func newClash(s *step, result *model.Server, h *host.Host) string {
	for _, clash := range h.Clashes {
		if clashes(clash, result) && !clashes(clash, s.have) && !clashes(clash, readBack(s.entry, h)) {
			return clash.Message
		}
	}
	return ""
}

// errors returns those that the host itself makes of a file. The settings can excuse one, and make none.
func (p Planner) errors(d *project.Document) []diag.Finding {
	isLesser := func(f diag.Finding) bool { return f.Severity != diag.Error }
	found := slices.DeleteFunc(slices.Clone(rule.CheckFile(p.Files, d, rule.Options{})), isLesser)
	if len(found) == 0 {
		return nil
	}
	byHost := map[errorKey]bool{}
	for _, f := range rule.CheckAsHost(p.Files, d) {
		byHost[keyOf(f)] = byHost[keyOf(f)] || !isLesser(f)
	}
	return slices.DeleteFunc(found, func(f diag.Finding) bool { return !byHost[keyOf(f)] })
}

// errorKey tells one error from another across an edit.
type errorKey struct{ rule, server, key string }

func keyOf(f diag.Finding) errorKey {
	key := errorKey{rule: f.Rule, server: f.Server}
	if f.Server != "" && f.Node != nil {
		key.key = f.Node.Key
	}
	return key
}

// after returns the key that the error has once its server is renamed.
func (k errorKey) after(steps []*step) errorKey {
	if len(steps) == 0 || steps[0].newName == "" || steps[0].name != k.server {
		return k
	}
	if k.key == k.server {
		k.key = steps[0].newName
	}
	k.server = steps[0].newName
	return k
}
