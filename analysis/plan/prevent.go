package plan

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/secret"
)

// preventHarm takes out of a plan what would break a rule. A server that comes from a source is skipped; any other change is refused.
func (p Planner) preventHarm(plan Plan) Plan {
	plan.Targets = slices.Clone(plan.Targets)
	for attempt := 0; !plan.IsRefused(); attempt++ {
		if !p.judgeSteps(&plan) && !p.judgeHosts(&plan, team) && !p.judgeHosts(&plan, person) {
			break
		}
		for i, t := range plan.Targets {
			if t.Refusal != "" {
				plan.Targets[i] = Refused(t.Destination, cmp.Or(t.Code, Harmful), t.Refusal)
			} else if t.merger != nil && t.merger.isAmended {
				plan.Targets[i] = t.finishedAgain()
			}
		}
		if attempt == maxAttempts*len(plan.Targets) {
			plan = plan.refused(Harmful, "the changes keep clashing with the hosts' other files; write one host at a time"+p.Files.Advice(", with --to", ""))
		}
	}
	return plan
}

// judgeSteps applies the rules that need only an entry, and reports whether the plan has changed.
func (p Planner) judgeSteps(plan *Plan) (changed bool) {
	for i := range plan.Targets {
		t := &plan.Targets[i]
		for _, s := range t.steps() {
			for _, guard := range p.safeguards() {
				if guard.checkStep == nil || len(s.operations) == 0 || t.Refusal != "" {
					continue
				}
				if why := guard.checkStep(plan, t.merger, s); why != "" {
					plan.veto(t, s, why)
					changed = true
				}
			}
		}
	}
	return changed
}

// judgeHosts applies the rules that need all of a host's files, and reports whether the plan has changed.
func (p Planner) judgeHosts(plan *Plan, of audience) (changed bool) {
	var mends []func(*Plan)
	for _, t := range p.trials(plan, of) {
		for _, h := range p.harms(t) {
			target, s := t.culprit(h)
			switch {
			case h.mend != nil:
				mends = append(mends, h.mend)
			case target == nil || target.isTeams() != (of == team):
			case h.isAsked:
				target.tell(codec.Approximated, h)
			default:
				plan.veto(target, s, h.message)
				changed = true
			}
		}
		if changed || len(mends) > 0 {
			break // the other trials are of a plan that is no more
		}
	}
	if changed {
		return true // a mend may have been for a step that is now skipped
	}
	for _, mend := range mends {
		mend(plan)
	}
	return len(mends) > 0
}

// tellOfOwnClashes names what a team's targets do to this person's files. They are written all the same, so that they are alike for all.
func (p Planner) tellOfOwnClashes(plan *Plan) {
	for _, t := range p.trials(plan, teammate) {
		for _, h := range p.harms(t) {
			target, _ := t.culprit(h)
			if target != nil && target.isTeams() && !h.isAsked && h.other != nil && p.isPrivate(h.other) {
				target.tell(codec.Manual, h)
			}
		}
	}
}

func (p Planner) harms(t *trial) (harms []harm) {
	for _, guard := range p.safeguards() {
		if guard.checkHost != nil {
			harms = append(harms, guard.checkHost(t)...)
		}
	}
	return harms
}

// veto keeps a step, or with nil all of a target, from being written.
func (plan *Plan) veto(t *Target, s *step, why string) {
	m := t.merger
	// Half a renaming is worse than none, and the targets of a sync were planned from what its source was to get.
	maySkip := m != nil && m.source.Document != nil && t.Path != plan.Source && !m.writesSource()
	if !maySkip {
		if t.Refusal == "" {
			t.Refusal = secret.Redact(why)
		}
		return
	}
	m.isAmended = true
	steps := m.steps
	if s != nil {
		steps = []*step{s}
	}
	for _, each := range steps {
		if !each.isEdit() && len(each.operations) > 0 {
			m.withhold(each, why)
		}
	}
}

// withhold skips a step. Pruning takes out the older entry that this would leave.
func (m *merger) withhold(s *step, why string) {
	prunes := m.pruneSettings && s.have != nil && !s.removes()
	s.skip(why)
	if prunes {
		loss, _ := s.skipped()
		s.entry = codec.Entry{Name: s.name, Skipped: true, Losses: []codec.Loss{loss}}
		s.operations = removal(s.have)
	}
}

func (m *merger) writesSource() bool {
	return slices.ContainsFunc(m.files, func(f *targetFile) bool { return f.before.IsSyncSource() })
}

// finishedAgain carries out what is left of the steps. What the command has added to the report stays.
func (t Target) finishedAgain() Target {
	m := t.merger
	m.isAmended = false
	again := m.finish()
	if len(again.Servers) > 0 {
		isSkipped := func(loss Loss) bool { return loss.Server != "" && !slices.Contains(again.Servers, loss.Server) }
		again.Losses = append(again.Losses, slices.DeleteFunc(t.Losses[t.ownLosses:], isSkipped)...)
		again.Variables = t.Variables
	}
	return again
}

func (t *Target) tell(kind codec.LossKind, h harm) {
	loss := Loss{Server: h.server, Loss: codec.NewLoss(kind, nil, "%s", h.message)}
	if !slices.Contains(t.Losses, loss) {
		t.Losses = append(slices.Clip(t.Losses), loss)
	}
}

// isTeams reports whether a target follows from shared files alone.
func (t *Target) isTeams() bool {
	return t.merger != nil && t.merger.isSynced() && !t.merger.isPrivate()
}

func (t *Target) steps() []*step {
	if t.merger == nil {
		return nil
	}
	return t.merger.steps
}

// stepFor returns the step that is about a name, or gives that name, in any case. It may be nil.
func (t *Target) stepFor(server string) *step {
	if t.stepsByName == nil {
		t.stepsByName = map[string]*step{}
		for _, s := range t.steps() {
			t.stepsByName[strings.ToLower(s.name)] = s
		}
		for _, s := range t.steps() {
			t.stepsByName[s.name] = s
			t.stepsByName[s.newName] = s
		}
		delete(t.stepsByName, "")
	}
	if s := t.stepsByName[server]; s != nil {
		return s
	}
	return t.stepsByName[strings.ToLower(server)]
}

func (s *step) renames() bool { return s.newName != "" && s.newName != s.name }
