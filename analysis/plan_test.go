package analysis_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"mcpconf/analysis/check"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

func TestAKeystrokeParsesEachFileOnce(t *testing.T) {
	const servers = `{"a": {"command": "a"}, "b": {"command": "b"}}`
	texts := map[string]string{
		"p/.mcpconf.json":    `{"sync": {"from": ".mcp.json"}}`,
		"p/.cursor/mcp.json": `{"mcpServers": ` + servers + `}`,
		"p/.vscode/mcp.json": `{"servers": ` + servers + `}`,
		"p/opencode.json":    `{"mcp": {"a": {"type": "local", "command": ["a"]}, "b": {"type": "local", "command": ["b"]}}}`,
	}
	for name, test := range map[string]struct {
		servers string
		// drift is the number of findings, and entries that of the texts which hold only a missing server.
		drift, entries int
	}{
		"in step": {servers, 0, 0},
		"changed": {strings.Replace(servers, `"b"}`, `"bc"}`, 1), 3, 0},
		"added":   {strings.Replace(servers, `{`, `{"c": {"command": "c"}, `, 1), 3, 3},
	} {
		texts["p/.mcp.json"] = `{"mcpServers": ` + test.servers + `}`
		p := &project.Project{FS: fstest.MapFS{}, Buffers: texts}
		parses, drift, entries := map[string]int{}, 0, 0
		p.OnParse = func(path, text string) {
			if strings.Contains(text, `"a"`) || text == texts[path] {
				parses[path]++
			} else if text != "" {
				entries++
			}
		}
		for path := range texts {
			found, err := check.Checker{Files: p}.Check(path)
			if err != nil {
				t.Fatal(err)
			}
			drift += len(found)
		}
		for path := range texts {
			if parses[path] != 1 {
				t.Errorf("%s: %s is parsed %d times", name, path, parses[path])
			}
		}
		if drift != test.drift || entries != test.entries {
			t.Errorf("%s: %d findings and %d parses of missing entries, want %+v", name, drift, entries, test)
		}
	}
}

func TestAResultPastTheLimitIsRefused(t *testing.T) {
	// A DEL character is printed as six.
	server := func(name string, size int) string {
		return fmt.Sprintf(`%q: {"command": "a", "args": ["%s"]}`, name, strings.Repeat("\x7f", size/6))
	}
	for name, servers := range map[string]string{
		"one entry": server("a", 16<<20),
		"the file":  server("a", 8<<20) + "," + server("b", 8<<20),
	} {
		p := &project.Project{FS: fstest.MapFS{}, Buffers: map[string]string{"p/.mcp.json": `{"mcpServers": {` + servers + `}}`}}
		planned, err := plan.Planner{Files: p}.Generate("p/.mcp.json", plan.Options{To: []string{"cursor"}})
		if err != nil || len(planned.Targets) != 1 {
			t.Fatalf("%s: %v %s", name, err, planned.Refusal)
		}
		if got := planned.Targets[0].Refusal; !strings.Contains(got, "result would be too large") || !strings.Contains(got, "16 MiB") {
			t.Errorf("%s: the refusal is %q", name, got)
		}
	}
}
