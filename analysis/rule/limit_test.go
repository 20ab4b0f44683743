package rule_test

import (
	"fmt"
	"strings"
	"testing"

	"mcpconf/analysis/fixture"
	"mcpconf/analysis/rule"
)

// Two versions of OpenCode judge the file, and their findings are joined part by part.
func TestTheLimitKeepsItsMessageWhenVersionsAreJoined(t *testing.T) {
	var entries []string
	for i := range rule.MostFindings + 1 {
		entries = append(entries, fmt.Sprintf(`"s%d": {"type": "local", "command": 1}`, i))
	}
	project := fixture.Project{Files: map[string]string{"opencode.json": `{"mcp": {` + strings.Join(entries, ",") + `}}`}}
	findings, err := project.Checker().Check(fixture.Path("opencode.json"))
	if err != nil || len(findings) == 0 {
		t.Fatal("no findings: ", err)
	}
	last := findings[len(findings)-1]
	if last.Rule != rule.LimitExceeded || last.Message != "only the first 1000 findings are shown" {
		t.Errorf("the last finding is %q, of %s", last.Message, last.Rule)
	}
}
