package lsp

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.lsp.dev/uri"
)

func TestGenerateFollowsTheFixesOfSeveralFindings(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "npx", "args": ["a-mcp", "${env:A}"], "colour": 1}}}`)
	everything := e.at(u, `"a"`)
	everything["range"] = object{"start": everything["position"], "end": object{"line": 1, "character": 0}}
	_, afterFixes, _ := strings.Cut(e.menu(everything), "Apply all safe fixes | ")
	rows := strings.Split(afterFixes, " | ")
	equal(t, "first of "+afterFixes, rows[0], "Generate config for...")
	equal(t, "rows that ignore", strings.Count(afterFixes, "Ignore "), 2)
	equal(t, "last", rows[len(rows)-1], "Add server...")
}

// newBareEditor declares no optional capability.
func newBareEditor(t *testing.T) *editor { return connectWith(startBinary(t), object{}) }

func TestAnyClientGeneratesFromEachMainHost(t *testing.T) {
	const url = "https://notes.example.com/mcp"
	configs := map[string]struct{ host, key, kind string }{
		".mcp.json":        {"Claude Code", "mcpServers", "http"},
		".vscode/mcp.json": {"VS Code", "servers", "http"},
		".cursor/mcp.json": {"Cursor", "mcpServers", "http"},
		"opencode.json":    {"OpenCode", "mcp", "remote"},
	}
	for source, from := range configs {
		t.Run(from.host, func(t *testing.T) {
			e := newBareEditor(t)
			u := e.open(source, `{"`+from.key+`": {"notes": {"type": "`+from.kind+`", "url": "`+url+`"}}}`)
			targets := maps.Clone(configs)
			delete(targets, source)
			for name, to := range targets {
				e.perform(e.action(u, "notes", "Generate "+to.host+" config"))
				equal(t, "URL in "+name, gjson.Get(e.onDisk(name), to.key+".notes.url").Str, url)
				e.wantProblems(e.open(name, e.onDisk(name)), 0)
			}
			equal(t, "questions", len(e.questions), 0)
		})
	}
}

func TestAClientThatCannotBeAskedIsOfferedNoQuestion(t *testing.T) {
	const mainHosts = "Generate Cursor config | Generate VS Code config | Generate OpenCode config"
	e := newBareEditor(t)
	u := e.open(".mcp.json", sound)
	equal(t, "in an entry", e.menu(e.at(u, "args")), mainHosts+" | Pin to the newest version")
	equal(t, "outside", e.menu(e.at(u, "{")), mainHosts+" | Set up sync from this file")
	equal(t, "lenses", e.lenses(u), mainHosts)

	// These make more rows than a menu has room for.
	others := []string{
		".gemini/settings.json", ".kiro/settings/mcp.json", ".roo/mcp.json", ".factory/mcp.json", ".qwen/settings.json", ".amazonq/mcp.json",
		".trae/mcp.json",
	}
	for _, name := range others {
		e.put(name, `{"mcpServers": {}}`)
	}
	e.notify("workspace/didChangeWatchedFiles", object{})
	actions := e.call("textDocument/codeAction", e.at(u, "{")).Array()
	equal(t, "rows", len(actions), 3+len(others))
	for _, action := range actions {
		e.perform(action)
	}
	for _, name := range others {
		contains(t, name, e.onDisk(name), "notes-mcp")
	}
	equal(t, "questions", len(e.questions), 0)
}

func TestAClientThatCannotBeAskedIsOfferedNothingThatNeedsConsent(t *testing.T) {
	e := newBareEditor(t)
	e.put(".mcp.json", sound)
	e.put(".mcpconf.json", `{"sync": {"from": ".mcp.json", "to": ["cursor", "windsurf"]}}`)
	target := e.open(".cursor/mcp.json", `{"mcpServers": {"own": {"command": "own-mcp"}}}`)
	menu := e.menu(e.at(target, "own-mcp"))
	contains(t, "in a target", menu, "Update from .mcp.json")
	contains(t, "in a target", menu, "Generate VS Code config")
	equal(t, "the source among "+menu, strings.Contains(menu, "Generate Claude Code"), false)

	source := e.open(".mcp.json", sound)
	offered := e.menu(e.at(source, "{")) + e.lenses(source)
	equal(t, "an update of the user's own file among "+offered, strings.Contains(offered, "Update"), false)

	own := filepath.Join(e.home, ".cursor", "mcp.json")
	must(t, os.MkdirAll(filepath.Dir(own), 0o700))
	u := e.openURI(string(uri.File(own)), `{"mcpServers": {"own": {"url": "https://own.example.com/mcp"}}}`)
	equal(t, "in the user's own file", e.menu(e.at(u, "{")), "")
}

func TestAPastedEntryIsMendedFromAnyOfItsLines(t *testing.T) {
	const own = `"own": {"command": "one"}`
	const pasted = `"notes": {
		"enabled": true,
		"type": "local",
		"command": ["npx", "-y", "notes-mcp"],
		"environment": {"KEY": "{env:KEY}"}
	}`
	for _, entries := range []string{own + "\n" + pasted, pasted + "\n" + own} {
		for _, cursor := range []string{`"notes"`, `"enabled"`, `"environment"`, "\t}"} {
			e := newEditor(t)
			u := e.open(".mcp.json", "{\"mcpServers\": {\n"+entries+"\n}}")
			for _, title := range []string{"Insert a comma", "Convert from OpenCode syntax"} {
				actions := e.call("textDocument/codeAction", e.at(u, cursor))
				equal(t, "first action at "+cursor, actions.Get("0.title").Str, title)
				equal(t, "later ones that are preferred", strings.Contains(actions.Get("#.isPreferred").Raw, ",true"), false)
				e.perform(actions.Get("0"))
			}
			e.wantProblems(u, 0)
		}
	}
}

func newCodexUser(t *testing.T) *editor {
	const own = `[mcp_servers.tracker]
command = "tracker-mcp"

[mcp_servers.docs]
url = "https://docs.acme.dev/mcp"
bearer_token_env_var = "DOCS_TOKEN"
`
	e := newEditor(t)
	must(t, os.MkdirAll(filepath.Join(e.home, ".codex"), 0o700))
	must(t, os.WriteFile(filepath.Join(e.home, ".codex", "config.toml"), []byte(own), 0o600))
	return e
}

func TestAHarmfulFixIsNotMadeAndSaysWhy(t *testing.T) {
	cases := map[string]struct{ text, at, why string }{
		"stop":         {"[mcpServers.tracker]\nurl = \"https://tracker.acme.dev/mcp\"\n", "mcpServers", "would not start"},
		"token":        {"[mcp_servers.docs]\nserverUrl = \"https://other.acme.dev/mcp\"\n", "serverUrl", "hand a credential"},
		"pasted stop":  {"codex mcp add tracker --url https://tracker.acme.dev/mcp\n", "codex", "would not start"},
		"pasted token": {`{"mcpServers": {"docs": {"url": "https://other.acme.dev/mcp"}}}`, "mcpServers", "hand a credential"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			e := newCodexUser(t)
			u := e.open(".codex/config.toml", c.text)
			e.perform(e.action(u, c.at, ""))
			contains(t, "message", e.allShown(), c.why)
			equal(t, "place of the text", e.index(u, c.text), 0)
		})
	}
}

func TestFixingAllIsJudgedToo(t *testing.T) {
	const text = "[mcp_servers.docs]\nserverUrl = \"https://other.acme.dev/mcp\"\n"
	for _, only := range [][]string{{}, {"source.fixAll"}} {
		e := newCodexUser(t)
		u := e.open(".codex/config.toml", text)
		params := e.at(u, "serverUrl")
		params["context"] = object{"diagnostics": []object{}, "only": only}
		e.perform(e.call("textDocument/codeAction", params).Get(`#(kind=="source.fixAll")`))
		contains(t, "message", e.allShown(), "hand a credential")
		equal(t, "place of the text", e.index(u, text), 0)
	}
}

func TestHarmlessFixesAreMadeHoweverMany(t *testing.T) {
	var text string
	for i := range mostPlanned + 1 {
		text += fmt.Sprintf("[mcp_servers.s%d]\nserverUrl = \"https://s%d.acme.dev/mcp\"\n", i, i)
	}
	e := newCodexUser(t)
	u := e.open(".codex/config.toml", text)
	params := e.at(u, "[")
	params["range"] = object{"start": params["position"], "end": positionIn(text, len(text))}
	actions := e.call("textDocument/codeAction", params).Array()
	equal(t, "the first has its edit", actions[0].Get("edit").Exists(), true)
	equal(t, "command of the last", actions[mostPlanned].Get("command.command").Str, commandFix)
	e.perform(actions[mostPlanned])
	e.index(u, fmt.Sprintf("[mcp_servers.s%d]\nurl = ", mostPlanned))
}
