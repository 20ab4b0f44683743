package plan_test

import (
	"reflect"
	"strings"
	"testing"

	"mcpconf/analysis/plan"
)

func TestAWinnerMakesOneServerOfTwoNames(t *testing.T) {
	files := disk{
		"p/.mcp.json":             `{"mcpServers": {"Playwright": {"command": "browser", "args": ["--old-browser"]}}}`,
		"p/.claude/settings.json": `{"permissions": {"allow": ["mcp__Playwright__click"]}}`,
		"p/.gemini/settings.json": `{"mcpServers": {"playwright": {"command": "browser"}, "db": {"command": "db-mcp"}}}`,
	}
	asked, err := files.planner("").Init("p", plan.InitOptions{})
	if err != nil || len(asked.Conflicts) != 1 || !asked.Conflicts[0].IsChoice || !asked.Conflicts[0].Renames {
		t.Fatal(err, asked.Conflicts)
	}
	planned, err := files.planner("").Init("p", plan.InitOptions{Winners: map[string]string{"playwright": "gemini-cli"}})
	if files = files.with(planned); err != nil || strings.Contains(files["p/.mcpconf.json"], "except") {
		t.Fatal(err, files)
	}
	planned, err = files.planner("").Generate(planned.Source, plan.Options{})
	files = files.with(planned)
	claude := files["p/.mcp.json"] + files["p/.claude/settings.json"]
	if err != nil || strings.Contains(claude, "Playwright") || strings.Contains(claude, "old-browser") || !strings.Contains(claude, "mcp__playwright__click") {
		t.Error(err, files)
	}
}

func TestAConflictShowsTheValuesThatDiffer(t *testing.T) {
	files := disk{
		"p/.mcp.json":        `{"mcpServers": {"db": {"command": "db-mcp", "env": {"REGION": "north", "URL": "${URL}", "DB_PASSWORD": "k7Qw2EXAMPLE9xLm4Rt"}}}}`,
		"p/.cursor/mcp.json": `{"mcpServers": {"db": {"command": "db-mcp", "env": {"REGION": "south", "URL": "${env:URL}"}}}}`,
	}
	planned, err := files.planner("").Init("p", plan.InitOptions{})
	want := map[string][]string{"claude-code": {"DB_PASSWORD=***", "REGION=north"}, "cursor": {"REGION=south"}}
	if err != nil || len(planned.Conflicts) != 1 || !reflect.DeepEqual(planned.Conflicts[0].Values, want) {
		t.Error(err, planned.Conflicts)
	}
}
