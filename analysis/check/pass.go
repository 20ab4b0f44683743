package check

import (
	"cmp"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// pass is one run of the rules across files over one file.
type pass struct {
	*rule.Pass
	checker Checker
	// own holds the findings of the file by itself.
	own []diag.Finding
	// ruleIDs lists every rule. It is a field, as a rule cannot refer to the list that holds it.
	ruleIDs func() []string

	// Worked out once, when a rule first asks.
	setups []*layer.Setup
	failed map[string]bool
	faults map[*syntax.Node]diag.Severity
}

// lasting is the view that an editor keeps from one save to the next, for answers that typing in this file does not change.
func (p *pass) lasting() *project.Project { return cmp.Or(p.checker.User, p.Files) }

// hasError reports whether the check of the file by itself has found a server at fault.
func (p *pass) hasError(server string) bool {
	if p.failed == nil {
		p.failed = map[string]bool{}
		for _, f := range rule.CheckAsHost(p.Files, p.Document) {
			if f.Severity == diag.Error {
				p.failed[f.Server] = true
			}
		}
	}
	return p.failed[server]
}

// isAtFault reports whether a value has a warning or an error of its own, or lies in a part of its entry that has an error.
func (p *pass) isAtFault(s *model.Server, value *model.Value) bool {
	if p.faults == nil {
		p.faults = map[*syntax.Node]diag.Severity{}
		for _, f := range p.own {
			p.faults[f.Node] = diag.Worse(p.faults[f.Node], f.Severity)
		}
	}
	for n := value.Node; n != nil && n != s.Node.Parent; n = n.Parent {
		if p.faults[n] == diag.Error {
			return true
		}
	}
	return p.faults[value.Node].Fails()
}
