package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.lsp.dev/uri"
)

const existingVSCode = "{\r\n\t// mine 😀\r\n\t\"servers\": {\r\n\t\t\"own\": {\"type\": \"stdio\", \"command\": \"two\"}\r\n\t}\r\n}\r\n"

func TestMenuStaysShort(t *testing.T) {
	e := newEditor(t)
	e.put(".gemini/settings.json", `{"mcpServers": {}}`)
	u := e.open(".mcp.json", sound)
	equal(t, "in an entry", e.menu(e.at(u, "args")),
		"Generate config for... | Test server notes | Copy server notes to... | "+
			"Disable server notes | Pin to the newest version | Remove server notes | Add server...")
	equal(t, "outside", e.menu(e.at(u, "{")), "Generate config for... | Add server... | Set up sync from this file")
	equal(t, "lenses", e.lenses(u), "Generate... | Add server... | Test")
	e.choose(u, "{", "Generate config", "none of them")
	contains(t, "hosts", titles(e.choices), "Gemini CLI (.gemini/settings.json) | Cursor (.cursor/mcp.json) | VS Code (")

	unasked := e.at(u, "args")
	unasked["context"] = object{"triggerKind": 2}
	equal(t, "when the cursor only moves", e.menu(unasked), "")
	other := connect(startBinary(t), nil)
	unasked["textDocument"] = object{"uri": other.open(".mcp.json", sound)}
	contains(t, "in a client that may call every request automatic", other.menu(unasked), "Test server notes")
}

func TestMenuOffersEachChangeOnce(t *testing.T) {
	e := newEditor(t)
	for args, first := range map[string]string{
		`"--a=${env:A}"`:             `Change to "${A}" | Apply all`,
		`"--a=${env:A}", "${env:B}"`: `Convert from Cursor syntax | Change to "${A}" | Apply all`,
	} {
		u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "a-mcp", "args": [`+args+`]}}}`)
		menu, _, _ := strings.Cut(e.menu(e.at(u, "env:A")), " safe fixes")
		equal(t, args, menu, first)
	}
}

func TestNothingIsOfferedThatWouldBeRefused(t *testing.T) {
	e := newEditor(t)
	for part, text := range map[string]string{
		"npx": "{\"mcpServers\": {\nnpx -y foo\n}}",
		"@":   `{"mcpServers": {"a": {"command": "npx" @}}}`,
	} {
		u := e.open(".mcp.json", text)
		offered := e.menu(e.at(u, part)) + e.lenses(u)
		for _, word := range []string{"Ignore", "Generate", "Copy", "Test", "Add server"} {
			equal(t, word+" among "+offered, strings.Contains(offered, word), false)
		}
	}
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"comand": "one"}, "b": {"command": "two"}}}`)
	contains(t, "beside a broken entry", e.lenses(u), "Generate... | Add server... | Cannot test | Test")
	e.perform(e.call("textDocument/codeLens", whole(u)).Get("2"))
	contains(t, "why not", e.allShown(), "comand")
	contains(t, "beside a broken entry", e.menu(e.at(u, "two")), "Copy server b to...")
}

func TestGenerateFromAnUnsavedBuffer(t *testing.T) {
	e := newEditor(t)
	e.put(".mcp.json", `{"mcpServers": {}}`)
	e.put(".vscode/mcp.json", existingVSCode)
	u := e.open(".mcp.json", strings.Replace(sound, `"${NOTES_DIR}"`, `"${NOTES_DIR}", "MODE": "${MODE:-safe}"`, 1))
	e.choose(u, "{", "Generate config", "All main")

	equal(t, "new target", gjson.Get(e.onDisk(".cursor/mcp.json"), "mcpServers.notes.env.NOTES_DIR").Str, "${env:NOTES_DIR}")
	equal(t, "new target", gjson.Get(e.onDisk("opencode.json"), "mcp.notes.environment.NOTES_DIR").Str, "{env:NOTES_DIR}")
	contains(t, "existing target", e.onDisk(".vscode/mcp.json"), strings.TrimSuffix(existingVSCode, "\r\n\t}\r\n}\r\n")+",\r\n\t\t\"notes\"")
	contains(t, "report", e.allShown(), "Created .cursor/mcp.json and opencode.json; updated .vscode/mcp.json. Set NOTES_DIR in")
	contains(t, "report", e.report(), `Server "notes" in VS Code, Cursor, OpenCode (approximated): `)
	contains(t, "report", e.report(), "+++ opencode.json\n")

	e.choose(u, "{", "Generate config", "Cursor")
	contains(t, "second report", e.allShown(), ".cursor/mcp.json is up to date.")
}

func TestOpenTargetIsEditedInItsBuffer(t *testing.T) {
	e := connect(startBinary(t), nil)
	e.put(".vscode/mcp.json", existingVSCode)
	target := e.open(".vscode/mcp.json", existingVSCode)
	e.replace(target, "mine", "mine, unsaved")
	e.choose(e.open(".mcp.json", sound), "{", "Generate config", "VS Code")

	contains(t, "buffer", e.buffers[target].text, "mine, unsaved")
	contains(t, "buffer", e.buffers[target].text, `"notes"`)
	e.wantProblems(target, 0)
	equal(t, "disk", e.onDisk(".vscode/mcp.json"), existingVSCode)
	contains(t, "report", e.allShown(), "Save "+filepath.Join(".vscode", "mcp.json")+" and .mcp.json to finish.")
}

func TestByteOrderMarkIsNoColumn(t *testing.T) {
	e := newEditor(t)
	e.put(".vscode/mcp.json", "\uFEFF"+`{"servers": {"own": {"command": "two"}}}`)
	e.choose(e.open(".mcp.json", sound), "{", "Generate config", "VS Code")
	got := e.onDisk(".vscode/mcp.json")
	equal(t, "servers of "+got, gjson.Get(got, "servers.@keys").Raw, `["own","notes"]`)
	equal(t, "valid", gjson.Valid(got), true)
}

func TestCopyOneServer(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "one"}, "b": {"command": "two"}}}`)
	e.choose(u, "two", "Copy server b", "Cursor")
	equal(t, "servers", gjson.Get(e.onDisk(".cursor/mcp.json"), "mcpServers.@keys").Raw, `["b"]`)
}

func TestOneObstacleStopsEveryTarget(t *testing.T) {
	for name, prepare := range map[string]func(*editor){
		"broken":    func(e *editor) { e.put(".vscode/mcp.json", `{"servers": {`) },
		"refused":   func(e *editor) { e.refuseEdits = true },
		"read-only": func(e *editor) { must(e.t, os.Chmod(e.path(".vscode/mcp.json"), 0o400)) },
		"linked out": func(e *editor) {
			outside := filepath.Join(e.home, "outside.json")
			must(e.t, os.Rename(e.path(".vscode/mcp.json"), outside))
			if err := symlink(outside, e.path(".vscode/mcp.json")); err != nil {
				e.t.Skip(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t)
			e.put(".vscode/mcp.json", existingVSCode)
			prepare(e)
			before := e.onDisk(".vscode/mcp.json")
			e.choose(e.open(".mcp.json", sound), "{", "Generate config", "All main")
			equal(t, "existing target", e.onDisk(".vscode/mcp.json"), before)
			equal(t, "new targets", e.onDisk(".cursor/mcp.json")+e.onDisk("opencode.json"), "")
			if len(e.shown) != 1 || strings.Contains(e.shown[0], "Created") {
				t.Errorf("want one refusal, got %q", e.shown)
			}
		})
	}
}

func TestUserLevelFileNeedsAYes(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", sound)
	written := func() string {
		text, _ := os.ReadFile(filepath.Join(e.home, ".codeium", "windsurf", "mcp_config.json"))
		return string(text)
	}
	choose := func(host, answer string) {
		e.whileAsking = func() { e.answer = answer }
		e.choose(u, "{", "Generate config", host)
	}
	choose("Windsurf", "Cancel")
	contains(t, "question", e.questions[0], "~/.codeium/windsurf/mcp_config.json")
	equal(t, "after a no", written(), "")
	choose("Windsurf", "Change")
	contains(t, "after a yes", written(), "notes-mcp")
}

func TestUserLevelSourceIsOfferedNothingOfAProject(t *testing.T) {
	e := newEditor(t)
	u := e.openURI(string(uri.File(filepath.Join(e.home, ".cursor", "mcp.json"))), sound)
	e.choose(u, "{", "Generate config", "none of them")
	contains(t, "menu", e.choices.Raw, "(~/.claude.json)")
	equal(t, "sync on offer", strings.Contains(e.menu(e.at(u, "{")), "sync"), false)
	equal(t, "project files", e.call(methodDestinations, object{"uri": u}).Get("#(user==false)#").Raw, "[]")
}

func TestHostsWithNoFixedFile(t *testing.T) {
	const agent = `{"mcp_servers": {"own": {"command": "two"}}}`
	e := newEditor(t)
	u := e.open(".mcp.json", sound)
	choose := func(answer string) { e.choose(u, "{", "Generate config", answer) }
	label := func() string {
		return e.call(methodDestinations, object{"uri": u}).Get(`#(host=="strands").label`).Str
	}
	choose("ObjectStack (objectstack.mcp.json)")
	equal(t, "new file", gjson.Get(e.onDisk("objectstack.mcp.json"), "servers.0.name").Str, "notes")

	e.put("bot/agent.json", agent)
	choose("Strands (bot/agent.json)")
	equal(t, "the project's only file", gjson.Get(e.onDisk("bot/agent.json"), "mcp_servers.@keys").Raw, `["own","notes"]`)

	e.put("other/agent.json", agent)
	equal(t, "with two to choose from", label(), "strands.mcp.json")
	choose("Strands")
	must(t, os.Remove(e.path("other/agent.json")))
	equal(t, "once it has been generated", label(), "strands.mcp.json")
	choose("Strands")
	contains(t, "report", e.allShown(), "Created strands.mcp.json.")
	contains(t, "report", e.allShown(), "strands.mcp.json is up to date.")
}

func TestReportSpeaksToAnEditorsUser(t *testing.T) {
	e := connect(startBinary(t), nil)
	e.put("opencode.json", "{}")
	u := e.open(".mcp.json", strings.Replace(sound, "${NOTES_DIR}", "ghp_"+strings.Repeat("a1B2c3", 6), 1))
	e.choose(u, "{", "Generate config", "OpenCode")
	contains(t, "report", e.allShown(), "Save opencode.json and .mcp.json to finish.")
	contains(t, "report", e.allShown(), "Set NOTES_DIR in your environment.")
	contains(t, "report", e.report(), "is not copied; set NOTES_DIR to it.")
	equal(t, "secret shown", strings.Contains(e.report(), "a1B2c3"), false)

	e.replace(u, "command", "comand")
	e.run(commandGenerate, object{"uri": u, "hosts": []string{"opencode"}})
	contains(t, "refusal", e.allShown(), "Nothing was generated from .mcp.json: ")
	equal(t, "two stops", strings.Contains(e.allShown(), "?."), false)
}

func TestClientThatTakesNoEdits(t *testing.T) {
	e := connectWith(startBinary(t), object{"window": object{"showMessage": object{}}})
	e.put(".vscode/mcp.json", existingVSCode)
	target := e.open(".vscode/mcp.json", existingVSCode)
	u := e.open(".mcp.json", sound)
	e.choose(u, "{", "Generate config", "All main")
	contains(t, "refusal", e.allShown(), "close the file")
	equal(t, "targets", e.onDisk(".cursor/mcp.json")+e.onDisk(".vscode/mcp.json"), existingVSCode)

	e.notify("textDocument/didClose", whole(target))
	e.choose(u, "{", "Generate config", "All main")
	contains(t, "closed target", e.onDisk(".vscode/mcp.json"), "notes-mcp")

	e.replace(u, `"npx",`, `"npx",,`)
	equal(t, "fixing all is an edit", e.action(u, "{", "Apply all safe fixes").Get("edit.changes").Exists(), true)
}

func TestPreviewWritesNothingAndMasksSecrets(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	existing := `{"mcpServers": {"own": {"command": "one", "env": {"GITHUB_TOKEN": "` + secret + `"}}}}`
	e := newEditor(t)
	e.put(".cursor/mcp.json", existing)
	u := e.open(".mcp.json", sound)
	equal(t, "exists", e.call(methodDestinations, object{"uri": u}).Get(`#(host=="cursor").exists`).Bool(), true)
	preview := e.call(methodPreview, object{"uri": u, "hosts": []string{"cursor"}})
	contains(t, "after", preview.Get("files.0.after").Str, "notes-mcp")
	equal(t, "secret shown", strings.Contains(preview.Raw, secret), false)
	equal(t, "disk", e.onDisk(".cursor/mcp.json"), existing)
}

func TestDriftFollowsTheSourceAsItIsEdited(t *testing.T) {
	e := newEditor(t)
	e.put(".mcp.json", sound)
	source := e.open(".mcp.json", sound)
	e.choose(source, "{", "Generate config", "All main")
	e.perform(e.action(source, "{", "Set up sync"))
	titles := e.call("textDocument/codeAction", e.at(source, "{")).Get("#.title").Array()
	equal(t, "sync still on offer", slices.ContainsFunc(titles, func(title gjson.Result) bool { return strings.Contains(title.Str, "sync") }), false)

	target := e.open(".cursor/mcp.json", e.onDisk(".cursor/mcp.json"))
	e.wantProblems(target, 0)
	published := e.published[target]
	e.replace(source, "{", "{ ")
	e.settle()
	equal(t, "publications after an edit that changes nothing", e.published[target], published)

	e.replace(source, "notes-mcp", "other-mcp")
	drift := e.wantProblems(target, 1)[0]
	e.perform(e.action(target, e.textAt(target, drift.Get("range")), ""))
	contains(t, "updated target", e.buffers[target].text, "other-mcp")
	e.wantProblems(target, 0)
}

func TestSourceIsNeverWrittenThroughALink(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"symbolic": symlink, "hard": os.Link} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t)
			e.put(".mcp.json", sound)
			must(t, os.Mkdir(e.path(".cursor"), 0o700))
			if err := link(e.path(".mcp.json"), e.path(".cursor/mcp.json")); err != nil {
				t.Skip(err)
			}
			u := e.open(".mcp.json", sound)
			equal(t, "on offer", strings.Contains(e.call(methodDestinations, object{"uri": u}).Raw, ".cursor"), false)
			args := object{"uri": u, "hosts": []string{"cursor", "vscode"}}
			e.call("workspace/executeCommand", object{"command": commandGenerate, "arguments": []object{args}})
			equal(t, "source", e.onDisk(".mcp.json"), sound)
			contains(t, "report", e.allShown(), "Created .vscode/mcp.json. ")
		})
	}
}

func TestTargetsThatAreOneFileAreRefused(t *testing.T) {
	e := newEditor(t)
	e.put("opencode.json", "{}")
	must(t, os.Mkdir(e.path(".cursor"), 0o700))
	if err := symlink("../opencode.json", e.path(".cursor/mcp.json")); err != nil {
		t.Skip(err)
	}
	e.choose(e.open(".mcp.json", sound), "{", "Generate config", "All main")
	contains(t, "refusal", e.allShown(), ".cursor/mcp.json: it is the same file as opencode.json")
	equal(t, "targets", e.onDisk("opencode.json")+e.onDisk(".vscode/mcp.json"), "{}")
}

func TestReadOnlySettingsAreLeftAlone(t *testing.T) {
	e := newEditor(t)
	e.put(".mcpconf.json", "{}")
	must(t, os.Chmod(e.path(".mcpconf.json"), 0o400))
	e.perform(e.action(e.open(".mcp.json", sound), "{", "Set up sync"))
	contains(t, "refusal", e.allShown(), ".mcpconf.json: it is read-only")
	equal(t, "settings", e.onDisk(".mcpconf.json"), "{}")
}
