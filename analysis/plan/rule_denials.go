package plan

import (
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/record"
)

// keepOwnLimits joins the target's own switch and filters to those of a server, before that is spelt.
// What the source's host denies has become the server's own before; see [Planner.placeSource].
func (m *merger) keepOwnLimits(s *step) {
	spec := *s.spec
	switchesOn := spec.Setting(model.Enabled) != nil && !spec.Disabled()
	filters := spec.Setting(model.AllowTools) != nil || spec.Setting(model.DenyTools) != nil
	past := m.record[spec.Name]
	if !m.keeps(DenialsHold) {
		return
	}
	if switchesOn && s.have != nil && s.have.Disabled() && !past.Has(offSwitch) && !past.Has(offIn(m.request)) {
		spec.Unset(model.Enabled)
	}
	s.spec = &spec
	if !filters {
		return
	}
	own := codec.Spec{Settings: m.ownPatterns(s)}
	if s.have != nil {
		own.Settings = append(own.Settings, codec.Meaning(s.have, m.dialect).Settings...)
	}
	for _, item := range own.Items(model.DenyTools) {
		part := record.Part{Kind: record.Denial, Name: item.Value.String()}
		if !past.Has(part) && !covers(spec.Items(model.DenyTools), item) {
			tighten(&spec, codec.Setting{Role: model.DenyTools, Node: spec.Node, Items: []codec.Item{item}})
			s.ownLimits = append(s.ownLimits, part)
		}
	}
	allowed := own.Setting(model.AllowTools)
	if allowed == nil {
		return
	}
	for _, item := range spec.Items(model.AllowTools) {
		isNew := past.Has(allowList) && !past.Has(record.Part{Kind: record.Allowed, Name: item.Value.String()})
		if isNew && !covers(allowed.Items, item) { // the target has not left it out, but never had it
			allowed.Items = append(allowed.Items, item)
		}
	}
	if slices.ContainsFunc(spec.Items(model.AllowTools), func(item codec.Item) bool { return !covers(allowed.Items, item) }) {
		tighten(&spec, *allowed)
		spec.Losses = append(slices.Clip(spec.Losses), codec.NewLoss(codec.Manual, spec.Setting(model.AllowTools).Node,
			"the target's own list allows fewer tools than the source's, and is not widened; add them there if you want them"))
	}
}

// liftedLimits finds those that would no longer hold. Those in a file that is written are the merge's to keep, unless a name changes.
func liftedLimits(t *trial) (harms []harm) {
	for _, f := range t.fates() {
		if f.isRenamed {
			harms = append(harms, t.unreadFiles(f)...)
		}
		// Another file's server may still go by the old name, and needs what was set for that.
		heir := fate{was: f.was, now: t.now[f.was.Name], name: f.was.Name}
		for _, l := range t.limitsBefore.of(f.was) {
			in := t.before.FileOf(l.Node)
			isEdited := in != nil && t.isWritten(in) && !t.renames
			if !isEdited && t.lifts(l, f) && sameServer(mergedSpec(f.was), mergedSpec(f.now)) {
				harms = append(harms, t.lifted(l, f))
			}
			if !f.isRenamed || l.spell == nil {
				continue
			}
			hasHeir := f.was == f.was.Winner && t.lifts(l, heir)
			if hasHeir || t.isTakenFromUser(l) {
				harms = append(harms, t.lifted(l, heir))
			}
		}
	}
	return harms
}

// isTakenFromUser reports whether a limit is gone from one of the user's files. It holds in projects that cannot be seen from here.
func (t *trial) isTakenFromUser(l limit) bool {
	after, err := t.result.Load(l.in.Path, nil)
	in := t.before.FileOf(l.Node)
	isForProject := in != nil && in.Source.ByProject != ""
	if err != nil || isForProject || !t.Files.IsUsers(l.in.Path) {
		return false
	}
	for n := range after.Tree.Root.All() {
		if n.Key == l.Node.Key && n.Text == l.Node.Text && slices.Equal(keysOf(n), keysOf(l.Node)) && codec.Holds(n, l.Node) {
			return false
		}
	}
	return true
}

func (t *trial) lifts(l limit, f fate) bool {
	return f.now != nil && f.now.State != layer.Invalid && !l.holds(f, t.limitsAfter.of(f.now))
}

func (t *trial) lifted(l limit, f fate) harm {
	h := harm{server: f.name, other: t.before.FileOf(l.Node)}
	advice := "take it out there if it is not needed, or give one of the two entries another name"
	if t.renames {
		advice = "have the same set for " + diag.Quote(f.name) + " first"
		h.mend = t.copyLimit(l, f)
	}
	h.message = fmt.Sprintf("%s in %s would no longer hold the server back in %s; %s",
		diag.Quote(l.key()), t.nameOf(l.in.Path, t.folder), t.after.Host.Name, advice)
	return h
}

// holds reports whether the limits that a server has afterwards go as far as this one did.
func (l limit) holds(f fate, now []limit) bool {
	var spec codec.Spec
	for _, other := range now {
		tighten(&spec, other.Setting)
	}
	allowed := spec.Setting(model.AllowTools)
	switch l.Role {
	case model.Enabled:
		return isSwitchedOff(f.now)
	case model.AllowTools:
		return allowed != nil && !slices.ContainsFunc(allowed.Items, func(item codec.Item) bool { return !covers(l.Items, item) })
	}
	return !slices.ContainsFunc(l.Items, func(item codec.Item) bool {
		isLeftOut := allowed != nil && !covers(allowed.Items, item) && !slices.ContainsFunc(allowed.Items, item.Covers)
		return !isLeftOut && !covers(spec.Items(model.DenyTools), item)
	})
}

// unreadFiles stops a renaming that could miss a denial, since one of the user's files cannot be read.
func (t *trial) unreadFiles(f fate) (harms []harm) {
	for _, file := range t.before.Files {
		isBroken := file.Document != nil && len(file.Tree.Problems) > 0 && mayLimit(file.Document, []string{f.was.Name})
		if file.Unreadable || isBroken {
			message := file.Fault + "; it may hold the server back under its old name, so mend it first"
			harms = append(harms, harm{server: f.name, message: message + t.Files.Advice(", or leave "+t.before.Host.Name+" out with --to", "")})
		}
	}
	return harms
}
