package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestOtherJSONGetsSilence(t *testing.T) {
	e := newEditor(t)
	u := e.open("package.json", `{"name": "app", "scripts": {"test": 1,}}`)
	for _, method := range []string{"completion", "hover", "codeAction", "codeLens", "documentSymbol"} {
		result := e.call("textDocument/"+method, e.at(u, "scripts"))
		if method == "completion" {
			result = result.Get("items")
		}
		equal(t, method, len(result.Array()), 0)
	}
	equal(t, "diagnostics", e.diagnostics[u].Raw, "[]")
}

func TestClosingClearsDiagnostics(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", misspelt)
	problem := e.wantProblems(u, 1)[0]
	equal(t, "source", problem.Get("source").Str, "mcpconf")
	equal(t, "has a rule id", problem.Get("code").Str != "", true)
	e.notify("textDocument/didClose", whole(u))
	e.settle()
	equal(t, "diagnostics", e.diagnostics[u].Raw, "[]")
}

func TestRelatedInformation(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", "{\"mcpServers\": {\n\"twin\": {\"command\": \"one\"},\n\"twin\": {\"command\": \"two\"}}}")
	problem := e.wantProblems(u, 1)[0]
	related := problem.Get("relatedInformation.0.location")
	equal(t, "file", related.Get("uri").Str, u)
	contains(t, "related text", e.textAt(u, related.Get("range")), "twin")
	equal(t, "the two lines", problem.Get("range.start.line").Int()+related.Get("range.start.line").Int(), 1+2)
}

func TestFixAll(t *testing.T) {
	const broken = `{"mcpServers": {"a": {"command": "one",}, "b": {"command": "two",}}}`
	const fixed = `{"mcpServers": {"a": {"command": "one"}, "b": {"command": "two"}}}`
	e := newEditor(t)

	u := e.open("menu/.mcp.json", broken)
	equal(t, "a safe fix is preferred", e.action(u, ",}", "").Get("isPreferred").Bool(), true)
	e.perform(e.action(u, "{", "Apply all safe fixes"))
	equal(t, "from the menu", e.buffers[u].text, fixed)

	u = e.open("save/.mcp.json", broken)
	params := e.at(u, "{")
	params["context"] = object{"only": []string{"source"}}
	actions := e.call("textDocument/codeAction", params)
	equal(t, "kinds", actions.Get("#.kind").Raw, `["source.fixAll"]`)
	e.apply(actions.Get("0.edit"))
	equal(t, "on save", e.buffers[u].text, fixed)
}

func TestIgnoreWritesTheSettings(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "one", "env": {"A": "{env:A}"}}, "b": {"command": "one", "env": {"B": "{env:B}"}}}}`)
	e.wantProblems(u, 2)
	e.perform(e.action(u, "{env:A}", "Ignore foreign-variable here"))
	contains(t, "what is left", e.textAt(u, e.wantProblems(u, 1)[0].Get("range")), "{env:B}")
	e.perform(e.action(u, "{env:B}", "Ignore foreign-variable here"))
	e.wantProblems(u, 0)

	must(t, os.Remove(e.path(".mcpconf.json")))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(".mcpconf.json"), "type": 3}}})
	e.wantProblems(u, 2)
}

func TestWatchersAreRegistered(t *testing.T) {
	p := startBinary(t)
	p.call("initialize", object{"capabilities": object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}}})
	p.notify("initialized", object{})
	watchers := p.untilMethod("client/registerCapability").Get("params.registrations.0.registerOptions.watchers.#.globPattern").Raw
	contains(t, "watchers", watchers, `"**/.mcpconf.json"`)
	contains(t, "watchers", watchers, `"**/opencode.json"`)
}

func TestMachineIsCheckedOnOpenAndSaveOnly(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "absent-one"}}}`)
	flagged := func() string {
		e.settle()
		var texts []string
		for _, diagnostic := range e.diagnostics[u].Array() {
			texts = append(texts, strings.Trim(e.textAt(u, diagnostic.Get("range")), `"`))
		}
		return strings.Join(texts, " ")
	}
	equal(t, "on open", flagged(), "absent-one")
	e.replace(u, `"a"`, "\n"+`"renamed"`)
	equal(t, "after an edit before it", flagged(), "absent-one")
	e.replace(u, "one", "two")
	equal(t, "after an edit in it", flagged(), "")
	e.notify("textDocument/didSave", whole(u))
	equal(t, "on save", flagged(), "absent-two")
}

func TestCompletion(t *testing.T) {
	const text = "{\n  \"mcpServers\": {\n    \"a\": {\n      \"command\": \"npx\"\n      \n    }\n  }\n}\n"
	e := connect(startBinary(t), nil)
	u := e.open(".mcp.json", text)
	items := e.call("textDocument/completion", e.at(u, "\n    }")).Get("items")
	equal(t, "a key that is present", items.Get(`#(label=="command")`).Exists(), false)
	item := items.Get(`#(label=="args")`)
	e.applyTextEdits(u, append(item.Get("additionalTextEdits").Array(), item.Get("textEdit")))
	if got := e.buffers[u].text; !gjson.Valid(got) || !gjson.Get(got, "mcpServers.a.args").IsArray() {
		t.Errorf("after completing args:\n%s", got)
	}

	params := e.at(u, "\n    \"a\"")
	params["context"] = object{"triggerKind": 2, "triggerCharacter": "{"}
	equal(t, "items after an object's brace", e.call("textDocument/completion", params).Get("items.#").Int(), 0)
}

func TestHover(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", sound)
	hover := e.call("textDocument/hover", e.at(u, "ommand"))
	equal(t, "format", hover.Get("contents.kind").Str, "markdown")
	contains(t, "text", hover.Get("contents.value").Str, "command")
	contains(t, "range", e.textAt(u, hover.Get("range")), "command")
}

const withInput = `{
  "inputs": [{"id": "key", "type": "promptString", "description": "API key", "password": true}],
  "servers": {"a": {"type": "stdio", "command": "one", "envFile": "${workspaceFolder}/.env", "env": {"A": "${input:key}", "B": "${input:key}"}}}
}`

func TestNavigation(t *testing.T) {
	e := newEditor(t)
	e.put(".env", "")
	u := e.open(".vscode/mcp.json", withInput)
	equal(t, "outline", e.call("textDocument/documentSymbol", whole(u)).Get("#").Int(), 2)
	equal(t, "link", e.call("textDocument/documentLink", whole(u)).Get("0.target").Str, e.uri(".env"))

	use := e.at(u, "key}")
	equal(t, "line of the definition", e.call("textDocument/definition", use).Get("#.range.start.line").Raw, "[1]")
	equal(t, "lines of the references", e.call("textDocument/references", use).Get("#.range.start.line").Raw, "[2,2]")
	equal(t, "text to rename", e.textAt(u, e.call("textDocument/prepareRename", use)), "key")
	use["newName"] = "token"
	e.apply(e.call("textDocument/rename", use))
	equal(t, "renamed", e.buffers[u].text, strings.NewReplacer(`"key"`, `"token"`, ":key}", ":token}").Replace(withInput))
}

func TestConfigTextStaysText(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", `{"mcpServers": {"[x](command:quit)\u001b[2J\n\u202e": {"command": "npx", "args": ["[y](command:quit)\nharmless"]}}}`)
	test := e.action(u, "npx", "Test server")
	equal(t, "title", test.Get("title").Str, `Test server [x] (command:quit)\x1b[2J\n\u202e`)
	e.perform(test)
	question := strings.Join(e.questions, "\n")
	if strings.Contains(question, "](") || strings.ContainsAny(question, "\x1b\u202e") || strings.Count(question, "\n") != 1 {
		t.Errorf("the question is not plain: %q", question)
	}
}

func TestNothingRunsUnasked(t *testing.T) {
	e := newEditor(t)
	self, err := os.Executable()
	must(t, err)
	mark := e.path("mark")
	text := `{"mcpServers": {"a": {"command": "` + filepath.ToSlash(self) + `", "args": ["leave-mark", "` + filepath.ToSlash(mark) + `"]}}}`
	e.put(".mcp.json", text)
	started := func() bool {
		_, err := os.Stat(mark)
		return err == nil
	}

	u := e.open(".mcp.json", text)
	e.replace(u, `"a"`, `"b"`)
	e.notify("textDocument/didSave", whole(u))
	for _, method := range []string{"hover", "completion", "codeLens", "documentLink", "documentSymbol"} {
		e.call("textDocument/"+method, e.at(u, `"b"`))
	}
	e.choose(u, "{", "Generate config", "All main")
	for _, e.answer = range []string{"", "Cancel"} {
		e.perform(e.action(u, "args", "Test server b"))
	}
	equal(t, "questions", len(e.questions), 2)
	equal(t, "started without a yes", started(), false)

	e.answer = "Test"
	e.perform(e.action(u, "args", "Test server b"))
	equal(t, "started after a yes", started(), true)
	contains(t, "result", e.allShown(), `Server "b" failed`)
}
