package plan

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// discardedSecret says where a step would take away the last copy of a secret, or returns "".
func discardedSecret(plan *Plan, m *merger, s *step) string {
	if s.have == nil || s.newName != "" || plan.mayDiscard(m) {
		return ""
	}
	for n := range s.have.Node.All() {
		for _, text := range secretsIn(n) {
			if !plan.holds(m, s, text) && !m.replacesSecret(s, n) {
				return fmt.Sprintf("that would discard the secret in the target's %s, which may be its only copy; "+
					"keep it elsewhere and remove it there%s", labelOf(codec.Item{Node: n}), m.Files.Advice(", or use --prune", ""))
			}
		}
	}
	return ""
}

func (s *step) holdsSecret() bool {
	if s.have == nil {
		return false
	}
	return slices.ContainsFunc(slices.Collect(s.have.Node.All()), func(n *syntax.Node) bool { return len(secretsIn(n)) > 0 })
}

// secretsIn returns what is a secret in a string, or may well be.
func secretsIn(n *syntax.Node) []string {
	if !n.Is(syntax.String) || secret.Placeholder(n.Text) != "" {
		return nil
	}
	if !secret.IsName(n.Key) && !secret.Within(n) {
		return nil
	}
	return secret.Texts(n.Text, secret.Hidden(&model.Value{Node: n, Text: n.Text}))
}

// holds reports whether a text is still in the step's entry afterwards, or in the source, or in a file that the plan writes.
func (plan *Plan) holds(m *merger, s *step, text string) bool {
	if entry := s.file.after.entryFor(s); entry != nil {
		for n := range entry.Node.All() {
			if strings.Contains(n.Str(), text) {
				return true
			}
		}
	}
	if from := m.source.Document; from != nil && from.Tree != nil && strings.Contains(from.Tree.Text, text) {
		return true
	}
	return slices.ContainsFunc(plan.Changes(), func(change Change) bool { return strings.Contains(change.After, text) })
}

// replacesSecret reports whether the source has a say over the value at a node:
// with a variable in a shared file, where no secret belongs, or with a newer secret that the user has asked to copy.
func (m *merger) replacesSecret(s *step, n *syntax.Node) bool {
	entry := s.file.after.entryFor(s)
	if entry == nil {
		return false
	}
	var role model.Role
	for _, setting := range codec.Meaning(s.have, m.dialect).Settings {
		if slices.ContainsFunc(setting.Items, func(item codec.Item) bool { return item.Node == n }) {
			role = setting.Role
		}
	}
	has := codec.Meaning(entry, m.dialect)
	return slices.ContainsFunc(has.Items(role), func(item codec.Item) bool {
		isCounterpart := item.Name == "" || strings.EqualFold(item.Name, n.Key)
		isVariable := takesValue(item.Value) && !m.isPrivate()
		isNewer := m.copySecrets && hasSecret(item.Value)
		return isCounterpart && (isVariable || isNewer)
	})
}

// mayDiscard reports whether the user has asked to remove or to prune. Adding a server prunes for its own ends.
func (plan *Plan) mayDiscard(m *merger) bool {
	isPruned := m.pruneSettings && plan.Source != ""
	return plan.isRemoval || isPruned
}

// keepsRealValues reports whether a value of the target's stays where the source has a variable.
func (c *comparison) keepsRealValues() bool {
	return c.merger.keeps(SecretsSurvive) && c.merger.isPrivate()
}

// comesFromEnvFile reports whether a variable that is only passed on would override, with nothing, what the entry's own file gives it.
func (c *comparison) comesFromEnvFile(item codec.Item) bool {
	hasOwnFile := c.haveSpec.Setting(model.EnvFile) != nil && c.step.spec.Setting(model.EnvFile) == nil && !c.isMoved
	if !hasOwnFile || !c.merger.keeps(SecretsSurvive) || len(item.Value) != 1 || item.Value[0].Var == nil {
		return false
	}
	v := item.Value[0].Var
	return v.Source == model.FromEnv && (v.Name == item.Name || slices.Contains(c.step.entry.StandIns, v.Name))
}
