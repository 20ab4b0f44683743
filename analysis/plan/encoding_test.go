package plan_test

import (
	"strings"
	"testing"

	"mcpconf/analysis/plan"
)

// These targets cannot be fixtures, which are UTF-8 with plain line ends.
func TestTargetsAsPeopleSaveThem(t *testing.T) {
	generate := func(target string) plan.Target {
		files := disk{"p/.mcp.json": `{"mcpServers": {"a": {"command": "a"}}}`, "p/.vscode/mcp.json": target}
		planned, err := files.planner("").Generate("p/.mcp.json", plan.Options{To: []string{"vscode"}})
		if err != nil {
			t.Fatal(err)
		}
		return planned.Targets[0]
	}
	for name, text := range map[string]string{
		"UTF-16":       "\xff\xfe{\x00}\x00",
		"Windows-1252": "{\"servers\": {\"caf\xe9\": {\"command\": \"b\"}}}",
		"too deep":     `{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}",
	} {
		if target := generate(text); target.Action() != plan.ActionRefused || target.Refusal == "" || len(target.Changes) > 0 {
			t.Errorf("%s: %+v", name, target)
		}
	}

	const want = "\ufeff{\r\n\t\"servers\": {\r\n\t\t\"a\": {\r\n\t\t\t\"type\": \"stdio\",\r\n\t\t\t\"command\": \"a\"\r\n\t\t}\r\n\t}\r\n}"
	if got := generate("\ufeff{\r\n\t\"servers\": {\r\n\t}\r\n}").Changes[0].After; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
