package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

var pastedTexts = []string{
	"$ export A=1\r\n$ export B='x y'\n\n$ npx a-mcp",
	"> npx a-mcp ^\r\n  --key <your key> “two words” My\\ Files ''",
	"docker run -i mcp/fetch:1.2",
	"http://localhost:3000/sse",
	`claude mcp add --transport=http a https://a.example -H "A: b" "C: d" --client-id id --client-secret --callback-port 80`,
	"gemini mcp add a docker run -i -e TOKEN img --exclude-tools drop",
	`code-insiders --add-mcp '{\"name\":\"a\",\"command\":\"b\"}'`,
	"```json\n\"a\": {\"command\": \"a-mcp\"},\n```",
	`"command": "uvx", "args": ["mcp-server-git"]`,
	"# Codex\ncommand = \"a-mcp\"\ntool_timeout_sec = 5",
	`{"context_servers": {"a": {"command": "a"}, "b": {"command": "b"}}}`,
	`{"servers": [{"name": "a", "transport": {"type": "stdio", "command": "b"}}]}`,
	`{"mcp": {"servers": {"a": {"url": "https://a.example/${env:P}"}}}}`,
}

// FuzzPasteFix pastes text anywhere in a file. A fix must leave a file that parses, with more servers and no pasted text.
func FuzzPasteFix(f *testing.F) {
	files := []string{
		"", "{\n  // Ours.\n  \"ROOT\": {\n    \"a\": {\"command\": \"a\"},\n\n    \"b\": {\"command\": \"b\"}\n\n  }\n}\n", `{"ROOT": {}}`,
		"model = \"m\"\n\n[ROOT.a]\ncommand = \"a\"\n\n[tui]\n", "ROOT = {}\n",
	}
	for i, sample := range pastedTexts {
		for file, text := range files {
			for at := range len(text) + 1 {
				if (at == 0 || text[at-1] == '\n' || text[at-1] == '{') && (i+at)%3 == 0 {
					f.Add(sample, uint8(file), uint8(at), uint8(i))
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, pasted string, file, at, which uint8) {
		text, h := files[int(file)%len(files)], host.All[int(which)%len(host.All)]
		if strings.Contains(text, "=") {
			h = host.ByID("codex")
		}
		text = text[:int(at)%(len(text)+1)] + pasted + text[int(at)%(len(text)+1):]
		text = strings.ReplaceAll(text, "ROOT", h.Layout.Key)
		view := &project.Project{FS: fstest.MapFS{}}
		before := view.Parse("p/config", text, h)
		if len(before.Pasted.Pieces) == 0 {
			return
		}
		fix := plan.Planner{Files: view}.WritePieces(before, before.Pasted)
		if fix.Refusal != "" {
			return
		}
		after := view.Parse(before.Path, syntax.Apply(text, fix.Edits), h)
		if len(after.Tree.Problems)+len(after.Pasted.Pieces) > 0 || len(after.Servers) < max(1, len(before.Servers)) {
			t.Errorf("%s: the fix turns\n%s\ninto\n%s", h.ID, text, after.Tree.Text)
		}
	})
}

func TestPastedCommandsAreWrittenInAFileWithMoreErrorsThanAreShown(t *testing.T) {
	var entries []string
	for i := range rule.MostFindings + 10 {
		entries = append(entries, fmt.Sprintf(`"s%d": "npx -y a-mcp"`, i))
	}
	files := disk{"p/.mcp.json": `{"mcpServers": {` + strings.Join(entries, ",\n") + "}}"}
	findings, err := files.checker("").Check("p/.mcp.json")
	if err != nil || len(findings[0].Fixes) != 1 {
		t.Errorf("%v: %s", err, findings[0].Message)
	}
}
