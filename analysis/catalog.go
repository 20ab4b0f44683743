package analysis

import (
	"mcpconf/analysis/check"
)

// RuleInfo describes a rule.
type RuleInfo struct {
	ID, Summary string
	// Page is the rule's documentation, in Markdown.
	Page string
}

// Rules lists the rules by id.
func Rules() []RuleInfo {
	var rules []RuleInfo
	for _, r := range check.Rules() {
		rules = append(rules, RuleInfo{ID: r.ID, Summary: r.Summary, Page: r.Page()})
	}
	return rules
}
