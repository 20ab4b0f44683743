package convert

import (
	"slices"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

// mostAttempts bounds the rounds of leaving servers out. One error can hide another, but seldom twice.
const mostAttempts = 8

// settle carries out a file's steps, less those whose result would be wrong. It says why the file is refused, if it is.
func (m *merger) settle(f *file) string {
	f.after = f.before
	f.keepOneServer()
	if !f.changes() {
		return ""
	}
	if refusal := f.duplicateInTheWay(); refusal != "" {
		return refusal
	}
	known := map[errorKey]bool{}
	if !f.isNew {
		for _, finding := range m.errors(f.before) {
			known[keyOf(finding)] = true
		}
	}
	for range mostAttempts {
		if err := m.apply(f); err != nil {
			return "the change cannot be made in this file's layout: " + err.Error()
		}
		if f.change.Delete || !f.changes() {
			return ""
		}
		if fault := SyntaxFault(f.after.Tree); fault != "" {
			return "the result would not parse, at " + fault
		}
		if withdrawn, refusal := m.verify(f, known); !withdrawn {
			return refusal
		}
	}
	return "the result would have errors"
}

func (f *file) changes() bool {
	return slices.ContainsFunc(f.steps, func(s *step) bool { return len(s.operations) > 0 })
}

// keepOneServer leaves out all but its own server from a file that holds only one.
func (f *file) keepOneServer() {
	if f.before.Host.Layout.Shape != host.Single {
		return
	}
	root := f.before.Tree.Root
	taken := root != nil && len(root.Children) > 0
	for _, s := range f.steps {
		if s.have == nil && len(s.operations) > 0 {
			if taken {
				s.withdraw("this file holds only one server; write the others to files of their own")
			}
			taken = true
		}
	}
}

func (s *step) withdraw(why string) { s.outcome = outcome{obstacle: why} }

func (m *merger) apply(f *file) error {
	d := f.before
	patch := applyAll(d.Tree, f.steps)
	f.change = Change{Path: d.Path, Create: f.isNew, Delete: patch.deletes && m.isFolder(), Before: d.Tree.Text}
	if f.change.Delete {
		f.after = &version{}
		return nil
	}
	edits, err := patch.edits()
	f.change.Edits, f.change.After = edits, syntax.Apply(d.Tree.Text, edits)
	f.after = newVersion(m.Files.Parse(d.Path, f.change.After, m.Host))
	f.after.index(d.patterns.servers())
	return err
}

// verify withdraws the steps that would bring an error, or that a second run would repeat.
func (m *merger) verify(f *file, known map[errorKey]bool) (withdrawn bool, refusal string) {
	active := map[string]*step{}
	for _, s := range f.steps {
		if len(s.operations) > 0 && s.want != nil {
			active[s.name] = s
		}
	}
	withdraw := func(s *step, why string) {
		s.withdraw(why)
		delete(active, s.name)
		withdrawn = true
	}
	f.standing = ""
	for _, finding := range m.errors(f.after) {
		s := active[finding.Server]
		switch {
		case known[keyOf(finding)]:
			if f.standing == "" {
				f.standing = "the target keeps an error that it had, at " + AtLine(f.after.Tree, finding.Span, finding.Message)
			}
		case s != nil:
			withdraw(s, "the result would have an error: "+finding.Message)
		case refusal == "":
			refusal = "the result would have an error: " + finding.Message
		}
	}
	for _, s := range active {
		result := f.after.servers[s.name]
		if result == nil || len(m.compare(s, f.after).operations) > 0 {
			withdraw(s, "the entry cannot be merged with what the target holds; remove the target's own, or update it by hand")
		} else if clash := newClash(s, result, m.dialect); clash != "" {
			withdraw(s, "the result would not work as meant: "+clash)
		}
	}
	return withdrawn, refusal
}

func clashes(clash host.Clash, s *model.Server) bool {
	return !clash.Note && s != nil && codec.At(s.Node, clash.Key) != nil && clash.When(s)
}

// caveats tells of the keys of a new entry that the host honours only in part.
func caveats(s *step, h *host.Host) []codec.Loss {
	var losses []codec.Loss
	for _, clash := range h.Clashes {
		if clashes(clash, s.want) {
			losses = append(losses, codec.NewLoss(codec.Approximated, s.spec.Node, "%s", clash.Message))
		}
	}
	return losses
}

// newClash finds a key of the target's own that the merged ones would rob of its effect.
func newClash(s *step, result *model.Server, h *host.Host) string {
	for _, clash := range h.Clashes {
		if clashes(clash, result) && !clashes(clash, s.have) && !clashes(clash, s.want) {
			return clash.Message
		}
	}
	return ""
}

func (m *merger) errors(v *version) []diag.Finding {
	return slices.DeleteFunc(m.Check(v.Document), func(f diag.Finding) bool { return f.Severity != diag.Error })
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
