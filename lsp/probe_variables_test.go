package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// wantValueInTest declines a test and then agrees to it. The server must get the value, and the user must never see it.
func (e *editor) wantValueInTest(u, value string) {
	e.t.Helper()
	e.questions, e.shown = nil, nil
	e.answer = ""
	e.perform(e.action(u, "show-variable", "Test server db"))
	equal(e.t, "questions", len(e.questions), 1)
	equal(e.t, "what a declined test left", e.onDisk("seen"), "")

	e.answer = "Test"
	e.perform(e.action(u, "show-variable", "Test server db"))
	equal(e.t, "what the server got", e.onDisk("seen"), value)
	contains(e.t, "report", e.report(), "the value is ***")
	said := strings.Join(e.questions, "\n") + e.allShown() + e.report() + e.testResult(u).Raw
	if strings.Contains(said, value) {
		e.t.Errorf("the value is shown:\n%s", said)
	}
}

func TestAMovedSecretReachesTheTestedServer(t *testing.T) {
	const token = "ghp_" + mark + "7Tn1Bk5Rw9Yd2Xc4Vb6Nm8Lk0Jh3" + mark
	const env = `{"DB_TOKEN": "` + token + `"}`
	command := standIn(t, "show-variable", "DB_TOKEN")
	asList := strings.NewReplacer(`"command": `, `"command": [`, `"args": [`, "").Replace(command)
	for name, text := range map[string]string{
		".mcp.json":             `{"mcpServers": {"db": {` + command + `, "env": ` + env + `}}}`,
		".gemini/settings.json": `{"mcpServers": {"db": {` + command + `, "env": ` + env + `}}}`,
		".cursor/mcp.json":      `{"mcpServers": {"db": {` + command + `, "env": ` + env + `}}}`,
		".vscode/mcp.json":      `{"servers": {"db": {` + command + `, "env": ` + env + `}}}`,
		"opencode.json":         `{"mcp": {"db": {"type": "local", ` + asList + `, "environment": ` + env + `}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t)
			e.put(".git/HEAD", "")
			e.put(name, text)
			u := e.open(name, text)
			e.perform(e.action(u, token, "Move the secret"))
			if strings.Contains(e.buffers[u].text, token) {
				t.Fatalf("the secret was not moved: %s", e.allShown())
			}
			e.wantValueInTest(u, token)
		})
	}
}

func TestTheUsersEnvironmentFileReachesTheTestedServer(t *testing.T) {
	e := newEditor(t)
	command := strings.NewReplacer(`"command": `, "command = ", `, "args": `, "\nargs = ").Replace(standIn(t, "show-variable", "REGION"))
	u := e.open(".codex/config.toml", "[mcp_servers.db]\n"+command+"\nenv_vars = [\"REGION\"]\n")
	e.settle()
	// No editor reports this change.
	must(t, os.MkdirAll(filepath.Join(e.home, ".codex"), 0o700))
	must(t, os.WriteFile(filepath.Join(e.home, ".codex", ".env"), []byte("REGION=far-north\nUNUSED=1\n"), 0o600))
	e.wantValueInTest(u, "far-north")
	contains(t, "question", e.questions[0], "(the host's own files set REGION)")
}

func TestASecretIsNotMovedOverAValueThatTheHostReads(t *testing.T) {
	const token = "ghp_" + mark + "7Tn1Bk5Rw9Yd2Xc4Vb6Nm8Lk0Jh3" + mark
	e := newEditor(t)
	e.put(".env", "DB_TOKEN: other\n")
	u := e.open(".gemini/settings.json", `{"mcpServers": {"db": {"command": "db-mcp", "env": {"DB_TOKEN": "`+token+`"}}}}`)
	contains(t, "first fix", e.action(u, token, "").Get("title").Str, "Replace with")
}
