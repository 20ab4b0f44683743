package check

import (
	"embed"
	"fmt"
	"mcpconf/analysis/assist"
	"mcpconf/analysis/rule"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// A projectRule is a kind of mistake that takes other files to see. Its example, examples/<ID>.txtar, is both a test and its page.
// One without a Summary is the other half of the rule with that id in package rule.
type projectRule struct {
	ID, Summary string
	// Local is set on a rule about this machine.
	Local bool
	Run   func(p *pass)
}

// projectRules is in the order in which they run. An earlier rule claims what it reports.
var projectRules = []*projectRule{
	partialEntry, ineffectivePattern, unknownRule,
	unsetVariable, misspelledServer, sharedFile, outOfSync,
	emptyAllowList, conflictingEntries, inheritedCredential, inactiveServer,
}

//go:embed examples
var examples embed.FS

// Rule describes one kind of mistake.
type Rule struct {
	ID, Summary string
	off, local  bool
	examples    embed.FS
}

// Rules lists every rule, by id.
func Rules() []Rule {
	var rules []Rule
	for _, r := range rule.All() {
		rules = append(rules, Rule{ID: r.ID, Summary: r.Summary, off: r.Off, local: r.Local, examples: rule.Examples})
	}
	for _, r := range projectRules {
		if r.Summary != "" {
			rules = append(rules, Rule{ID: r.ID, Summary: r.Summary, local: r.Local, examples: examples})
		}
	}
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules
}

// IsLocal reports whether the rule is about this machine.
func (r Rule) IsLocal() bool { return r.local }

func ruleIDs() []string {
	var ids []string
	for _, r := range Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}

// Summaries lists every rule for [assist.Open], which completes and explains the ids in the settings.
func Summaries() []assist.Rule {
	var rules []assist.Rule
	for _, r := range Rules() {
		rules = append(rules, assist.Rule{ID: r.ID, Summary: r.Summary})
	}
	return rules
}

// Page documents the rule in Markdown, from its example.
func (r Rule) Page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n%s\n", r.ID, r.Summary)
	if r.off {
		page.WriteString("Off unless the settings give it a severity.\n")
	}
	if r.local {
		page.WriteString("Runs in an editor, and with `--local`.\n")
	}
	data, _ := r.examples.ReadFile("examples/" + r.ID + ".txtar") // a test sees to it that each rule has one
	example := txtar.Parse(data)
	fmt.Fprintf(&page, "\n%s", example.Comment)
	for _, file := range example.Files {
		name, fixed := strings.CutPrefix(file.Name, "@fixed/")
		switch {
		case name == "@check":
			fmt.Fprintf(&page, "\n```text\n%s```\n", file.Data)
		case fixed:
			fmt.Fprintf(&page, "\nFixed:\n\n```%s\n%s```\n", language(name), file.Data)
		case !strings.HasPrefix(name, "@"):
			fmt.Fprintf(&page, "\n`%s`:\n\n```%s\n%s```\n", name, language(name), file.Data)
		}
	}
	return page.String()
}

func language(name string) string {
	if path.Ext(name) == ".toml" {
		return "toml"
	}
	return "jsonc"
}
