package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.lsp.dev/uri"
)

// inFolder starts an editor whose workspace has these files.
func inFolder(t testing.TB, files map[string]string) *editor {
	p := startBinary(t)
	p.folder = uri.File(p.root)
	for name, text := range files {
		(&editor{peer: p}).put(name, text)
	}
	return connect(p, plugIn)
}

// awaitProblems waits until a file, open or not, has so many errors and warnings.
func (e *editor) awaitProblems(name string, count int) {
	e.t.Helper()
	for len(e.problems(e.uri(name))) != count {
		e.untilMethod(methodChanged)
	}
}

// synced is a source with two targets in step.
func synced(t *testing.T) (*editor, string) {
	e := inFolder(t, map[string]string{".mcp.json": sound, ".mcpconf.json": `{"sync": {"from": ".mcp.json", "to": ["codex", "cursor"]}}`})
	e.run(commandSync, object{"uri": e.uri("")})
	return e, e.open(".mcp.json", sound)
}

func TestClosedFilesAreReportedAndKeptCurrent(t *testing.T) {
	e := inFolder(t, map[string]string{"a/.mcp.json": misspelt, "b/.mcp.json": sound, "node_modules/c/.mcp.json": misspelt})
	e.untilMethod(methodChanged)
	e.wantProblems(e.uri("a/.mcp.json"), 1)
	equal(t, "files with diagnostics", len(e.published), 1)

	u := e.open("a/.mcp.json", misspelt)
	e.replace(u, "comand", "command")
	e.wantProblems(u, 0)
	e.notify("textDocument/didClose", whole(u))
	e.awaitProblems("a/.mcp.json", 1)

	must(t, os.Remove(e.path("a/.mcp.json")))
	e.put("d/.cursor/mcp.json", misspelt)
	e.notify("workspace/didChangeWatchedFiles", object{})
	e.awaitProblems("a/.mcp.json", 0)
	e.awaitProblems("d/.cursor/mcp.json", 1)

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": []object{{"uri": e.folder}}}})
	e.awaitProblems("d/.cursor/mcp.json", 0)
}

func TestHomeFolderIsNotSearched(t *testing.T) {
	p := startBinary(t)
	p.root, p.folder = p.home, uri.File(p.home)
	(&editor{peer: p}).put("old/.mcp.json", misspelt)
	e := connect(p, plugIn)
	e.untilMethod(methodChanged)
	equal(t, "files with diagnostics", len(e.published), 0)
}

func TestSyncFromTheSource(t *testing.T) {
	e, source := synced(t)
	equal(t, "hosts outside the sync", e.onDisk("opencode.json")+e.onDisk(".vscode/mcp.json"), "")
	contains(t, "lenses", e.lenses(source), "2 configs in step |")
	e.replace(source, "notes-mcp", "other-mcp")
	e.awaitProblems(".cursor/mcp.json", 1)
	contains(t, "lenses", e.lenses(source), "Update 2 stale configs: Codex, Cursor |")

	e.perform(e.action(source, "other-mcp", "Update 2 stale configs"))
	contains(t, "target", e.onDisk(".codex/config.toml"), "other-mcp")
	e.awaitProblems(".cursor/mcp.json", 0)
	contains(t, "lenses", e.lenses(source), "2 configs in step |")
}

func TestStaleTargetFollowsItsSource(t *testing.T) {
	e, source := synced(t)
	target := e.open(".cursor/mcp.json", e.onDisk(".cursor/mcp.json"))
	contains(t, "lenses", e.lenses(target), "In step with .mcp.json |")
	e.replace(source, "notes-mcp", "other-mcp")
	contains(t, "lenses", e.lenses(target), "Update from .mcp.json |")

	e.run(commandGenerate, object{"uri": target, "hosts": []string{"claude-code"}})
	contains(t, "question", strings.Join(e.questions, ""), "It is the source")
	contains(t, "source without a yes", e.buffers[source].text, "other-mcp")

	first := e.action(target, `"notes"`, "")
	equal(t, "first action", first.Get("title").Str, "Update from .mcp.json")
	e.perform(first)
	contains(t, "target", e.onDisk(".cursor/mcp.json"), "other-mcp")
	contains(t, "other target", e.onDisk(".codex/config.toml"), "notes-mcp")
}

func TestDiagnosticLeadsToItsPage(t *testing.T) {
	e := newEditor(t)
	problem := e.wantProblems(e.open(".mcp.json", misspelt), 1)[0]
	name := uri.URI(problem.Get("codeDescription.href").Str).FsPath()
	page, err := os.ReadFile(name)
	must(t, err)
	contains(t, "page", string(page), "## "+problem.Get("code").Str)

	t.Run("removal", func(t *testing.T) {
		e.notify("exit", nil)
		e.wait()
		_, err = os.Stat(filepath.Dir(name))
		equal(t, "removed at the end", os.IsNotExist(err), true)
	})
}

func TestNoticeHasAButton(t *testing.T) {
	e := connectWith(startBinary(t), object{"window": object{
		"showDocument": object{"support": true}, "showMessage": object{"messageActionItem": object{}},
	}})
	e.answer = "Open .cursor/mcp.json"
	e.put(".mcp.json", sound)
	e.begin("workspace/executeCommand", object{
		"command": commandGenerate, "arguments": []object{{"uri": e.open(".mcp.json", sound), "hosts": []string{"cursor"}}},
	})
	equal(t, "opened", e.untilMethod("window/showDocument").Get("params.uri").Str, e.uri(".cursor/mcp.json"))
	equal(t, "notice", e.questions[0], "Created .cursor/mcp.json. Set NOTES_DIR in your environment.")
}

func TestStateIsWhereTheEntryIs(t *testing.T) {
	e := inFolder(t, map[string]string{".mcp.json": sound, ".claude/settings.json": `{"disabledMcpjsonServers": ["notes"]}`})
	listed := e.call(methodList, object{"uri": e.folder}).Get(`hosts.#(host=="claude-code").servers.0`)
	equal(t, "listed", titles(listed.Get("[name,state,uri]")), "notes | off | "+e.uri(".mcp.json"))
	equal(t, "host", e.call(methodFile, object{"uri": e.uri(".mcp.json")}).Get("name").Str, "Claude Code")

	u := e.open(".mcp.json", sound)
	equal(t, "range", e.textAt(u, listed.Get("range")), `"notes"`)
	contains(t, "hover", e.call("textDocument/hover", e.at(u, "notes")).Get("contents.value").Str, "disabledMcpjsonServers")
	e.perform(e.call("textDocument/codeLens", whole(u)).Get(`#(command.title%"Off: *")`))
	contains(t, "reason", e.allShown(), ".claude/settings.json")
}

var threeConfigs = map[string]string{
	".mcp.json":             `{"mcpServers": {"db": {"command": "one"}}}`,
	".roo/mcp.json":         `{"mcpServers": {"db": {"command": "one"}, "own": {"command": "two"}}}`,
	"opencode.json":         `{"mcp": {"db": {"type": "local", "command": ["one"]}}}`,
	".claude/settings.json": `{"permissions": {"allow": ["mcp__db__query"]}}`,
}

func TestServersAreSymbols(t *testing.T) {
	e := inFolder(t, threeConfigs)
	e.untilMethod(methodChanged)
	equal(t, "symbols", e.call("workspace/symbol", object{"query": "D"}).Get("#").Int(), 3)

	u := e.open(".claude/settings.json", threeConfigs[".claude/settings.json"])
	equal(t, "definitions", e.call("textDocument/definition", e.at(u, "db")).Get("#").Int(), 3)
	params := e.at(e.open(".mcp.json", threeConfigs[".mcp.json"]), "db")
	equal(t, "references", titles(e.call("textDocument/references", params).Get("#.uri")), u)
	equal(t, "name", e.call("textDocument/prepareRename", params).Get("placeholder").Str, "db")

	params["newName"] = "own"
	equal(t, "a name that is taken", e.errorCode("textDocument/rename", params), -32803)
	params["newName"] = "store"
	e.apply(e.call("textDocument/rename", params))
	for name, text := range threeConfigs {
		equal(t, name, e.buffers[e.uri(name)].text, strings.Replace(text, "db", "store", 1))
	}
}

func TestDisableAndRemove(t *testing.T) {
	e := inFolder(t, threeConfigs)
	u := e.open(".mcp.json", threeConfigs[".mcp.json"])
	e.picks = []string{"Disable everywhere"}
	e.run(commandTurnOff, object{"uri": u, "server": "db"})
	equal(t, "choices", titles(e.choices), "Disable here | Disable everywhere (.claude/settings.json, opencode.json and .roo/mcp.json) | Remove here | "+
		"Remove everywhere (.mcp.json, opencode.json and .roo/mcp.json)")
	equal(t, "Roo's switch", gjson.Get(e.onDisk(".roo/mcp.json"), "mcpServers.db.disabled").Raw, "true")
	equal(t, "OpenCode's switch", gjson.Get(e.onDisk("opencode.json"), "mcp.db.enabled").Raw, "false")
	equal(t, "Claude Code's switch", gjson.Get(e.onDisk(".claude/settings.json"), "disabledMcpjsonServers").Raw, `["db"]`)
	contains(t, "report", e.report(), ".mcp.json is also read by VS Code")

	e.perform(e.action(u, "db", "Enable server db"))
	for name, text := range threeConfigs {
		equal(t, name, e.onDisk(name), text)
	}

	e.choose(u, "db", "Remove server db", "Remove here")
	equal(t, "here", gjson.Get(e.onDisk(".mcp.json"), "mcpServers.@keys").Raw, "[]")
	contains(t, "elsewhere", e.onDisk("opencode.json"), `"db"`)
	e.picks = []string{"Remove everywhere"}
	e.run(commandRemove, object{"uri": e.uri("opencode.json"), "server": "db"})
	equal(t, "everywhere", gjson.Get(e.onDisk(".roo/mcp.json"), "mcpServers.@keys").Raw, `["own"]`)
	contains(t, "report", e.allShown(), ".claude/settings.json:1")
}

func TestSyncFollowsRemovals(t *testing.T) {
	const source = `{"mcpServers": {"db": {"command": "db-mcp", "env": {"ALLOW_WRITES": "1"}}}}`
	e := inFolder(t, map[string]string{".mcp.json": source, ".mcpconf.json": `{"sync": {"from": ".mcp.json", "to": ["cursor"]}}`})
	u := e.open(".mcp.json", source)
	e.perform(e.action(u, "mcpServers", "Update stale"))
	contains(t, "record", e.onDisk(".mcpconf.record"), "db env ALLOW_WRITES")

	e.choose(u, "db", "Disable server db", "Disable everywhere")
	equal(t, "disabled", gjson.Get(e.onDisk(".cursor/mcp.json"), "mcpServers.@keys").Raw, "[]")
	e.perform(e.action(u, "db", "Enable server db"))
	equal(t, "enabled", gjson.Get(e.onDisk(".cursor/mcp.json"), "mcpServers.@keys").Raw, `["db"]`)

	params := e.at(u, "db")
	params["newName"] = "store"
	e.apply(e.call("textDocument/rename", params))
	contains(t, "record", e.onDisk(".mcpconf.record"), "store env ALLOW_WRITES")

	e.replace(u, e.buffers[u].text, `{"mcpServers": {}}`)
	e.perform(e.action(u, "mcpServers", "Update stale"))
	equal(t, "the last server", gjson.Get(e.onDisk(".cursor/mcp.json"), "mcpServers.@keys").Raw, "[]")
}

func TestEmptyConfigOffersServers(t *testing.T) {
	e := inFolder(t, threeConfigs)
	e.picks = []string{"Cursor: Create"}
	e.run(commandOpenConfig, object{"uri": e.folder})
	u := e.open(".cursor/mcp.json", e.onDisk(".cursor/mcp.json"))
	equal(t, "lenses", e.lenses(u), "Add server...")

	e.choose(u, "{", "Add server", "own (from .roo/mcp.json)")
	e.choose(u, "{", "Add server", "playwright", "Add here")
	equal(t, "elsewhere", e.onDisk(".mcp.json"), threeConfigs[".mcp.json"])
	e.run(commandAdd, object{"uri": e.folder, "text": "https://example.com/mcp", "server": "docs"})
	equal(t, "servers", gjson.Get(e.onDisk(".cursor/mcp.json"), "mcpServers.@keys").Raw, `["own","playwright","docs"]`)
	contains(t, "elsewhere", e.onDisk("opencode.json"), "https://example.com/mcp")
}

func TestNewConfigsHaveNoError(t *testing.T) {
	e := inFolder(t, nil)
	e.answer = "Change"
	e.run(commandOpenConfig, object{"uri": e.folder})
	for _, choice := range e.choices.Array() {
		host, _, _ := strings.Cut(choice.Str, ":")
		e.picks = []string{host + ":"}
		id := e.begin("workspace/executeCommand", object{"command": commandOpenConfig, "arguments": []object{{"uri": e.folder}}})
		u, answered := "", false
		e.until(choice.Str, func(m gjson.Result) bool {
			if m.Get("method").Str == "window/showDocument" {
				u = m.Get("params.uri").Str
			}
			answered = answered || !m.Get("method").Exists() && m.Get("id").Int() == int64(id)
			return answered && u != ""
		})
		text, err := os.ReadFile(uri.URI(u).FsPath())
		must(t, err)
		e.problems(e.openURI(u, string(text)))
		equal(t, "errors of "+choice.Str, e.diagnostics[u].Get("#(severity==1)#.message").Raw, "[]")
	}
}

func TestPreviewTakesAWholeFolderOfDefinitions(t *testing.T) {
	const folder = ".agenstra/mcp-definitions/"
	e := inFolder(t, map[string]string{folder + "b.mcp.json": `{"id": "b", "name": "B", "type": "local", "command": ["b-mcp"]}`})
	u := e.open(folder+"a.mcp.json", `{"id": "a", "name": "A", "type": "local", "command": ["a-mcp"]}`)
	after := e.call(methodPreview, object{"uri": u, "hosts": []string{"cursor"}}).Get("files.0.after").Str
	equal(t, "servers", gjson.Get(after, "mcpServers.@keys").Raw, `["a","b"]`)
}

func TestVSCodeUserFileInAnyDataFolder(t *testing.T) {
	e := inFolder(t, map[string]string{"data/User/globalStorage/state": "", "data/User/mcp.json": "{}", "src/User/mcp.json": sound})
	equal(t, "in a data folder", e.call(methodFile, object{"uri": e.uri("data/User/mcp.json")}).Get("host").Str, "vscode")
	equal(t, "elsewhere", e.call(methodFile, object{"uri": e.uri("src/User/mcp.json")}).Get("host").Str, "generic")
}
