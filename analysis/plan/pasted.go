package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// PasteFix makes entries of pasted text.
type PasteFix struct {
	diag.Fix
	// Refusal says, as advice, why there is no fix.
	Refusal string
}

// pasteSite is where in the target itself a server was pasted.
type pasteSite struct {
	// entry is the one that is rewritten. When it is nil, a new one goes at the offset.
	entry  *syntax.Node
	offset int
	// stays holds what the entry keeps, though the server does not have it.
	stays map[*syntax.Node]bool
	// snippet is the text that the server was read from. It is empty for an entry in another host's syntax.
	snippet paste.Snippet
}

// WritePieces returns the one fix for all the text that was pasted between a document's entries.
// It takes the text out, and adds its servers where it stood. Found is the document's own, or that with its names looked up.
func (p Planner) WritePieces(d *project.Document, found paste.Found) PasteFix {
	removals, offsets := found.Removals(d.Tree)
	rest := p.Files.Parse(d.Path, syntax.Apply(d.Tree.Text, removals), d.Host)
	m := p.mergerInto(rest)
	if m.refusal != "" {
		return PasteFix{Refusal: m.refusal}
	}
	var steps []*step
	names := slices.Sorted(maps.Keys(m.fileOf))
	for i, piece := range found.Pieces {
		if piece.Refusal != nil {
			return PasteFix{Refusal: piece.Refusal.Reason}
		}
		entry := paste.EmptyEntry(rest.Tree, rest.Container, offsets[i])
		for _, spec := range piece.Specs {
			steps = append(steps, &step{spec: &spec, site: &pasteSite{entry: entry, offset: offsets[i], snippet: piece.Snippet}})
			names = append(names, spec.Name)
			entry = nil // it takes the first server only
		}
	}
	names = codec.NameServers(names, m.dialect)[len(m.fileOf):]
	for i, s := range steps {
		s.name = names[i]
		if s.site.entry != nil {
			s.name = s.site.entry.Key
			s.have = m.files[0].before.servers[s.name]
		}
	}
	m.planPasted(steps)
	fix := m.pasteFix(m.finishInPlace(), steps...)
	if fix.Refusal == "" {
		fix.Edits = syntax.Compose(d.Tree.Text, removals, fix.Edits)
	}
	return fix
}

// WriteCommands returns a fix for each of some entries in which [paste.InCommand] finds a server.
// The entry becomes that server, and keeps its name and its other settings.
func (p Planner) WriteCommands(d *project.Document, entries []*syntax.Node) map[*syntax.Node]PasteFix {
	m := p.mergerInto(d)
	fixes := map[*syntax.Node]PasteFix{}
	for _, entry := range entries {
		fixes[entry] = PasteFix{Refusal: m.refusal}
	}
	if m.refusal != "" {
		return fixes
	}
	var steps []*step
	for _, server := range d.Servers {
		if _, chosen := fixes[server.Node]; !chosen {
			continue
		}
		if snippet, n := paste.InCommand(server); n != nil {
			site := &pasteSite{entry: server.Node, stays: otherSettings(server.Node), snippet: snippet}
			steps = append(steps, &step{spec: &snippet.Specs[0], name: server.Name, have: server, site: site})
		}
	}
	m.planPasted(steps)
	refusal := m.finishInPlace()
	for _, s := range steps {
		fixes[s.site.entry] = m.pasteFix(refusal, s)
	}
	return fixes
}

// otherSettings returns all that an entry holds beside its type and its command line.
func otherSettings(entry *syntax.Node) map[*syntax.Node]bool {
	nodes := map[*syntax.Node]bool{}
	for member := range entry.Members() {
		if !slices.Contains([]string{"type", "command", "args"}, member.Key) && !member.IsEmpty() {
			for n := range member.All() {
				nodes[n] = true
			}
		}
	}
	return nodes
}

// mergerInto opens a document as the target for what was pasted into it. Its source starts empty.
func (p Planner) mergerInto(d *project.Document) *merger {
	r := request{Place: project.Place{Path: d.Path, File: d.File}, named: d.Host, host: d.Host, user: d.User}
	m := p.newMerger(r, madeUp(nil, map[string]*syntax.Node{}), d.Root)
	if len(d.Tree.Problems) > 0 {
		m.refusal = "repair the other syntax errors, and it can be made an entry"
	} else {
		m.take(&targetFile{before: newSnapshot(d)})
	}
	return m
}

// planPasted makes a source of the steps' servers, and works out each step as for any other source.
func (m *merger) planPasted(steps []*step) {
	var names []string
	for _, s := range steps {
		s.spec.Name = cmp.Or(s.name, s.spec.Name)
		names = append(names, s.name)
		m.source.specs = append(m.source.specs, *s.spec)
		maps.Copy(m.source.Inputs, s.site.snippet.Inputs)
	}
	options := m.prepare(m.source.specs, names)
	options.Pasted = true
	for _, s := range steps {
		s.file = m.files[0]
		m.encode(s, options)
		// In the user's own file, a secret is better than a placeholder for it.
		if m.user && needsHand(s.entry) {
			copying := options
			copying.CopySecrets = true
			m.encode(s, copying)
		}
		if !s.entry.Skipped {
			m.restoreOwnKeys(s)
			s.outcome = m.compare(s, s.file.before)
		}
		m.addStep(s)
	}
}

// needsHand reports whether the user would have to complete an entry.
func needsHand(entry codec.Entry) bool {
	return slices.ContainsFunc(entry.Losses, func(loss codec.Loss) bool { return loss.Kind == codec.Manual })
}

// restoreOwnKeys puts back the keys that mean nothing to other hosts, where the target's has them, as Claude Code has "alwaysLoad".
func (m *merger) restoreOwnKeys(s *step) {
	var remaining []codec.Loss
	for _, loss := range s.entry.Losses {
		n := loss.Node
		isUnread := loss.Kind == codec.Dropped && slices.Contains(s.spec.Unread, n)
		if isUnread && m.isOwnKey(n, s.spec) {
			s.entry.Members = codec.Put(s.entry.Members, []string{n.Key}, n)
		} else {
			remaining = append(remaining, loss)
		}
	}
	s.entry.Losses = remaining
}

// isOwnKey reports whether a node is a member of a server's entry, with a key that the target's host reads there.
func (m *merger) isOwnKey(n *syntax.Node, spec *codec.Spec) bool {
	if !n.IsMember() || n.Parent != spec.Node {
		return false
	}
	pick, _ := m.dialect.Writer(spec.Transport)
	property := codec.Variant(m.dialect, codec.VariantOf(pick)).Property(n.Key)
	return property != nil && !property.Forbidden
}

// finishInPlace verifies and judges all the steps together, so that the cost does not grow with their number.
func (m *merger) finishInPlace() (refusal string) {
	plan := m.judge(Plan{Targets: []Target{m.finish()}, isQuickFix: true})
	return cmp.Or(plan.Refusal, plan.Targets[0].Refusal)
}

// pasteFix returns the fix that carries out some of the finished steps, unless the target or one of them is refused.
func (m *merger) pasteFix(refusal string, steps ...*step) PasteFix {
	edits, ownRefusal := m.editsOf(steps)
	if refusal != "" || ownRefusal != "" {
		return PasteFix{Refusal: cmp.Or(ownRefusal, refusal)}
	}
	var leftOut, variables []string
	for _, s := range steps {
		if s.site.snippet.ForUser && !m.user {
			return PasteFix{Refusal: `it asks for the user's scope, so paste it into "Add server", or take that option out`}
		}
		if s.site.snippet.Record != nil {
			variables = append(variables, variablesOf(*s.spec)...)
		}
		leftOut = append(leftOut, s.site.snippet.Beside...)
		for _, loss := range s.entry.Losses {
			if loss.Variable != "" {
				variables = append(variables, loss.Variable)
			} else if loss.Kind == codec.Dropped && loss.Node != s.spec.Node && loss.Node.IsMember() {
				leftOut = append(leftOut, loss.Node.Key)
			}
		}
	}
	title := "Write it as server " + diag.Quote(steps[0].spec.Name)
	if len(steps) > 1 {
		title = fmt.Sprintf("Write it as %d servers", len(steps))
	}
	if len(leftOut) > 0 {
		title += ", without " + diag.List(diag.QuoteAll(sortedSet(leftOut)), "and")
	}
	variables = sortedSet(variables)
	if len(variables) > 0 {
		title += " (then set " + diag.List(variables, "and") + ")"
	}
	return PasteFix{Fix: diag.Fix{Title: secret.Redact(title), Edits: edits, Variables: variables}}
}

// editsOf returns the edits that carry out some steps of the target's one file, or why one of them is skipped.
func (m *merger) editsOf(steps []*step) (edits []syntax.Edit, refusal string) {
	for _, s := range steps {
		if loss, skipped := s.skipped(); skipped {
			return nil, loss.Message
		}
	}
	edits, err := applyAll(m.files[0].before.Tree, steps).edits()
	if err != nil {
		return nil, layoutRefusal(err)
	}
	return edits, ""
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
