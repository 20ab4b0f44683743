package lsp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.lsp.dev/uri"
)

// reviewer is a plug-in that has ticks and previews, in a workspace with these files. It agrees to every preview, and keeps them.
func reviewer(t *testing.T, files map[string]string) (*editor, *[]gjson.Result) {
	p := startBinary(t)
	p.folder = string(uri.File(p.root))
	for name, text := range files {
		(&editor{peer: p}).put(name, text)
	}
	e := connect(p, object{
		"mcpconfSave": true, "mcpconfInput": true, "mcpconfChoose": true, "mcpconfList": true, "mcpconfChooseMany": true, "mcpconfReview": true,
	})
	e.untilMethod(methodChanged)
	previews := new([]gjson.Result)
	e.answers = map[string]func(gjson.Result) any{
		methodChooseMany: func(list gjson.Result) any {
			e.choices = list
			return list.Get("picked").Value()
		},
		methodReview: func(shown gjson.Result) any {
			*previews = append(*previews, shown)
			return true
		},
	}
	return e, previews
}

const (
	twoServers   = `{"mcpServers": {"a": {"command": "one", "env": {"MODE": "x", "REGION": "eu"}}, "b": {"command": "two"}}}`
	syncToCursor = `{"sync": {"from": ".mcp.json", "to": ["cursor"]}}`
)

func TestProjectsHostsComeFirstAndAreTicked(t *testing.T) {
	e, _ := reviewer(t, map[string]string{".mcp.json": sound, ".codex/config.toml": "", "other/.mcp.json": sound})
	e.run(commandGenerate, object{"uri": e.uri(".mcp.json")})
	equal(t, "first", e.choices.Get("choices.0").Str, "Codex (.codex/config.toml)")
	equal(t, "ticked", e.choices.Get("picked").Raw, "[0]")
	contains(t, "written", e.onDisk(".codex/config.toml"), "notes-mcp")

	e.run(commandGenerate, object{"uri": e.uri("other/.mcp.json")})
	contains(t, "with no other config", e.allShown(), "Created .cursor/mcp.json, .vscode/mcp.json and opencode.json.")
}

func TestWhatIsWrittenIsWhatWasShown(t *testing.T) {
	e, _ := reviewer(t, map[string]string{".mcp.json": sound})
	u := e.open(".mcp.json", sound)
	var last gjson.Result
	for _, agreesAgain := range []bool{false, true} {
		asked := 0
		e.answers[methodReview] = func(shown gjson.Result) any {
			last = shown
			if asked++; asked == 1 {
				e.replace(u, "notes-mcp", "x-notes-mcp")
			}
			return asked == 1 || agreesAgain
		}
		e.run(commandGenerate, object{"uri": u, "hosts": []string{"cursor"}})
		equal(t, "previews", asked, 2)
		equal(t, "written", e.onDisk(".cursor/mcp.json") != "", agreesAgain)
	}
	equal(t, "text", e.onDisk(".cursor/mcp.json"), last.Get("files.0.after").Str)
	contains(t, "prompt", last.Get("prompt").Str, "A file has changed")
	contains(t, "notes", last.Get("notes.0").Str, ".mcp.json is not saved")
	contains(t, "message", e.allShown(), "Save .mcp.json to finish.")
}

func TestGenerateSaysWhyItCannotRun(t *testing.T) {
	e, _ := reviewer(t, nil)
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"comand": "one"}, "b": {"command": "two"}}}`)
	e.perform(e.action(u, "two", "Generate config"))
	contains(t, "reason", e.allShown(), "comand")
	equal(t, "asked for hosts", e.choices.Exists(), false)

	e = connectWith(startBinary(t), object{"window": object{
		"showDocument": object{"support": true}, "showMessage": object{"messageActionItem": object{}},
	}})
	e.put(".cursor/mcp.json", "{")
	e.begin("workspace/executeCommand", object{
		"command": commandGenerate, "arguments": []object{{"uri": e.open(".mcp.json", sound), "hosts": []string{"cursor"}}},
	})
	equal(t, "button", e.untilMethod("window/showMessageRequest").Get("params.actions.0.uri").Str, e.uri(".cursor/mcp.json"))
}

func TestStaleTargetHasOneFindingAndSoHasItsSource(t *testing.T) {
	e, previews := reviewer(t, map[string]string{".mcp.json": twoServers, ".mcpconf.json": syncToCursor})
	u := e.open(".mcp.json", twoServers)
	e.run(commandSync, object{"uri": u})
	e.replace(u, `, "REGION": "eu"`, "")
	e.replace(u, `"b"`, `"c"`)
	onSource := func() gjson.Result { return e.diagnostics[u].Get(`#(code=="out-of-sync")`) }
	e.until("the source's finding", func(gjson.Result) bool {
		return strings.Contains(onSource().Raw, "not yet in step with this file: .cursor/mcp.json")
	})
	target := e.open(".cursor/mcp.json", e.onDisk(".cursor/mcp.json"))
	drift := e.call("textDocument/codeAction", e.at(target, "mcpServers")).Get("0")
	equal(t, "findings", e.diagnostics[target].Get(`#(code=="out-of-sync")#|#`).Int(), 1)
	equal(t, "fix", drift.Get("title").Str, "Update from .mcp.json")
	equal(t, "message", drift.Get("diagnostics.0.message").Str,
		`out of step with its source: lacks c; differs in a; also has b; choose "Update from .mcp.json"`)

	e.perform(e.action(u, "mcpServers", ""))
	contains(t, "removals", (*previews)[1].Get("notes").Raw, ".cursor/mcp.json loses b and variable REGION of a.")
	e.until("the finding's end", func(gjson.Result) bool { return !onSource().Exists() })
}

func TestOverviewHasEachProjectAndEachServersWorstState(t *testing.T) {
	const token = "s3cr3t-Zk9qLm2x"
	crash := `{"mcpServers": {"db": {` + standIn(t, "crash", "now") + `, "env": {"DB_TOKEN": "` + token + `"}}}}`
	e, previews := reviewer(t, map[string]string{
		"packages/a/.roo/mcp.json":    crash,
		"packages/b/.cursor/mcp.json": `{"mcpServers": {"gone": {"command": "/no/such/program"}}}`,
		"packages/c/.cursor/mcp.json": `{"mcpServers": }`,
	})
	db := func() gjson.Result {
		return e.call(methodOverview, object{"uri": e.uri("packages/a")}).Get("0.children.0")
	}
	act := func(title string) {
		e.call("workspace/executeCommand", json.RawMessage(db().Get(`actions.#(title%"`+title+`*")`).Raw))
	}
	projects := e.call(methodOverview, object{}).Get("#(children.#>0)#")
	equal(t, "projects", titles(projects.Get("#.name")), "packages/a | packages/b | packages/c")
	equal(t, "levels", titles(projects.Get("#.level")), "ok | fails | fails")
	equal(t, "actions", titles(db().Get("actions.#.title")), "Test server db | Disable server db | Remove server db")

	e.answer = "Test"
	act("Test")
	equal(t, "level", db().Get("level").Str, "fails")
	equal(t, "summary", db().Get("summary").Str, "test failed: Error: the database is locked for ***")
	u := e.open("packages/a/.roo/mcp.json", crash)
	contains(t, "finding", e.testResult(u).Get("message").Str, "It said: Error: the database is locked for ***")
	contains(t, "hover", e.call("textDocument/hover", e.at(u, "db")).Get("contents.value").Str, "\n    Error: the database is locked for ***")
	contains(t, "whole output", e.report(), "first words")
	equal(t, "secret shown", strings.Contains(e.report()+db().Raw, token), false)
	act("Show output")
	equal(t, "the finding's link", e.shown[len(e.shown)-1], "See "+uri.URI(e.testResult(u).Get("codeDescription.href").Str).FsPath())

	act("Disable")
	equal(t, "level", db().Get("level").Str, "off")
	act("Enable")
	equal(t, "file", e.onDisk("packages/a/.roo/mcp.json"), crash)
	act("Remove")
	contains(t, "preview", (*previews)[0].Get("notes").Raw, ".roo/mcp.json loses db.")
	equal(t, "lists shown", e.choices.Exists(), false)
}

func TestAddTakesTypedTextAndAsksForTheFirstHost(t *testing.T) {
	e, _ := reviewer(t, nil)
	e.answers[methodChoose] = func(list gjson.Result) any {
		if list.Get("takesText").Bool() {
			return "npx -y maps-mcp"
		}
		for i, choice := range list.Get("choices").Array() {
			if strings.HasPrefix(choice.Str, "Cursor") {
				return i
			}
		}
		return nil
	}
	e.run(commandAdd, object{"uri": e.folder})
	contains(t, "the chosen host", e.onDisk(".cursor/mcp.json"), "maps-mcp")
	equal(t, "another host", e.onDisk(".mcp.json"), "")
}

func TestLastWords(t *testing.T) {
	for output, want := range map[string]string{
		"Starting\nbye": "bye",
		"  indented":    "indented",
		"Traceback (most recent call last):\n  File \"a.py\"\nKeyError: 'KEY'":             "KeyError: 'KEY'",
		"Error: no database\n    at a.js:1 {\n  code: 1\n}\nNode.js v22.1.0":               "Error: no database",
		"npm error 404 Not Found\nnpm error A complete log of this run can be found in: x": "npm error 404 Not Found",
		"error: retrying\n1\n2\n3\n4\nout of luck":                                         "out of luck",
	} {
		equal(t, output, lastWords(strings.Split(output, "\n")), want)
	}
}

func TestAdviceNamesNoFlag(t *testing.T) {
	e, _ := reviewer(t, map[string]string{".mcp.json": twoServers})
	e.run(commandAdd, object{"uri": e.folder, "server": "a", "text": "npx -y maps-mcp"})
	contains(t, "refusal", e.allShown(), "choose another name, or remove that one first.")
	u := e.open(".gemini/settings.json", `{"mcpServers": {"a": {"command": "one", "includeTools": ["read"]}}}`)
	notes := e.call(methodPreview, object{"uri": u, "hosts": []string{"cursor"}}).Get("notes").Raw
	contains(t, "notes", notes, "add the server by hand")
}

func TestFirstRemovalAfterSettingUpSyncIsFollowed(t *testing.T) {
	e, _ := reviewer(t, map[string]string{".mcp.json": twoServers, ".cursor/mcp.json": twoServers})
	u := e.open(".mcp.json", twoServers)
	e.run(commandSetUpSync, object{"uri": u})
	e.replace(u, `, "REGION": "eu"`, "")
	e.run(commandSync, object{"uri": u})
	equal(t, "target", e.onDisk(".cursor/mcp.json"), e.buffers[u].text)
}

func TestDisableWithNoSwitchSaysSoAndAsksNothing(t *testing.T) {
	e, _ := reviewer(t, map[string]string{".cursor/mcp.json": twoServers})
	e.perform(e.action(e.open(".cursor/mcp.json", twoServers), "two", "Disable server b"))
	contains(t, "message", e.allShown(), "that file has no switch, so switch it off in Cursor itself")
	equal(t, "lists shown", e.choices.Exists(), false)
	equal(t, "file", e.onDisk(".cursor/mcp.json"), twoServers)
}
