package lsp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpconf/analysis"
)

func editorWithProbe(t *testing.T, experimental object, probe func(context.Context, analysis.Launch) ProbeResult) *editor {
	e := connect(startInProcess(t, Options{
		Environment: func(root string) analysis.Environment {
			return analysis.Environment{Root: root, ReadFile: func(string) ([]byte, error) { return nil, nil }}
		},
		Probe: probe,
	}), experimental)
	e.answer = "Test"
	return e
}

func (e *editor) testResult(u string) gjson.Result {
	e.settle()
	return e.diagnostics[u].Get(`#(code=="probe")`)
}

func TestResultStaysUntilItsEntryIsEdited(t *testing.T) {
	e := editorWithProbe(t, nil, func(context.Context, analysis.Launch) ProbeResult {
		tokens := map[string]int{"find_note": 40, "add_note": 60}
		return ProbeResult{Status: "ok", Tools: []string{"find_note", "add_note"}, ContextTokens: tokens}
	})
	u := e.open(".gemini/settings.json", `{"mcpServers": {"a": {"command": "uvx"}, "notes": {"command": "npx", "args": ["notes-mcp"]}}}`)
	e.perform(e.action(u, "npx", "Test server notes"))
	contains(t, "question", e.questions[0], "npx notes-mcp")
	equal(t, "message", e.allShown(), `Server "notes" works: 2 tools, about 100 tokens.`)
	equal(t, "a squiggle", e.testResult(u).Exists(), false)

	e.replace(u, `"a"`, "\n"+`"another"`)
	contains(t, "after an edit elsewhere", e.lenses(u), "Test again (2 tools, about 100 tokens)")
	contains(t, "hover", e.call("textDocument/hover", e.at(u, `notes"`)).Get("contents.value").Str, "Last test: 2 tools")
	e.replace(u, `"args"`, `"includeTools": [""], "args"`)
	equal(t, "result after an edit to the entry", strings.Contains(e.lenses(u), "again"), false)
	contains(t, "completions", e.call("textDocument/completion", e.at(u, `"], "args"`)).Get("items.#.label").Raw, "find_note")
}

func TestTransportMismatchHasAFix(t *testing.T) {
	e := editorWithProbe(t, nil, func(context.Context, analysis.Launch) ProbeResult {
		return ProbeResult{Status: "failed", Message: "it speaks streamable HTTP", WorkingTransport: "http"}
	})
	u := e.open(".mcp.json", `{"mcpServers": {"api": {"type": "sse", "url": "http://127.0.0.1:8000/events"}}}`)
	e.perform(e.action(u, "url", "Test server api"))
	equal(t, "severity", e.testResult(u).Get("severity").Int(), 2)
	e.perform(e.call("textDocument/codeAction", e.at(u, "api")).Get(`#(diagnostics.0.code=="probe")`))
	equal(t, "type", gjson.Get(e.buffers[u].text, "mcpServers.api.type").Str, "http")
}

func TestWhatRunsIsWhatWasAskedAbout(t *testing.T) {
	launched := make(chan analysis.Launch, 1)
	e := editorWithProbe(t, plugIn, func(_ context.Context, launch analysis.Launch) ProbeResult {
		launched <- launch
		return ProbeResult{Status: "ok"}
	})
	u := e.open(".vscode/mcp.json", withInput)
	e.whileAsking = func() { e.replace(u, "npx", "something-else") }
	e.perform(e.action(u, "npx", "Test server a"))
	if len(launched) == 0 {
		t.Fatalf("nothing was launched: %q", e.shown)
	}
	launch := <-launched
	equal(t, "command", launch.Command, "npx")
	equal(t, "input passed on", slices.Contains(launch.Env, "A=typed-by-the-user"), true)
	equal(t, "result on the changed entry", e.testResult(u).Exists(), false)
}

func TestSlowProbeLeavesTypingAloneAndCanBeStopped(t *testing.T) {
	for name, stop := range map[string]func(e *editor, id int, token any){
		"progress": func(e *editor, id int, token any) {
			e.notify("window/workDoneProgress/cancel", object{"token": token})
			equal(e.t, "progress", e.untilMethod("$/progress").Get("params.value.kind").Str, "end")
			e.response(id)
		},
		"request": func(e *editor, id int, _ any) {
			e.notify("$/cancelRequest", object{"id": id})
			equal(e.t, "answer", e.response(id).Get("error.code").Int(), -32800)
		},
		"exit": func(e *editor, _ int, _ any) {
			e.notify("exit", nil)
			e.wait()
		},
	} {
		t.Run(name, func(t *testing.T) {
			started, stopped := make(chan struct{}), make(chan struct{}, 1)
			e := editorWithProbe(t, nil, func(ctx context.Context, _ analysis.Launch) ProbeResult {
				close(started)
				<-ctx.Done()
				stopped <- struct{}{}
				return ProbeResult{Status: "failed"}
			})
			u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "npx"}}}`)
			id := e.begin("workspace/executeCommand", json.RawMessage(e.action(u, "npx", "Test server").Get("command").Raw))
			token := e.untilMethod("$/progress").Get("params.token").Value()
			<-started
			e.replace(u, "command", "comand")
			e.wantProblems(u, 1)

			stop(e, id, token)
			equal(t, "probes stopped", len(stopped), 1)
			equal(t, "messages", e.allShown(), "")
		})
	}
}

func TestAllOfAClosedFileWithOneQuestion(t *testing.T) {
	e := editorWithProbe(t, nil, func(_ context.Context, launch analysis.Launch) ProbeResult {
		if launch.Name == "b" {
			return ProbeResult{Status: "failed", Message: "it exited\n  at main.js:1"}
		}
		return ProbeResult{Status: "ok", Tools: []string{"find"}, ContextTokens: map[string]int{"find": 4200}}
	})
	e.put(".mcp.json", `{"mcpServers": {"a": {"command": "npx"}, "b": {"command": "uvx"}}}`)
	folder := object{"uri": e.uri("")}
	e.run(commandTest, folder)
	equal(t, "questions", strings.Join(e.questions, "|"), "Test these servers as Claude Code would?\n\"a\" will run: npx\n\"b\" will run: uvx")
	equal(t, "message", e.allShown(), "1 of 2 servers work.")
	equal(t, "list", titles(e.call(methodList, folder).Get("hosts.0.servers.#.test")), "1 tool, about 4k tokens | test failed")
	u := e.open(".mcp.json", e.onDisk(".mcp.json"))
	equal(t, "on the entry", e.testResult(u).Get("message").Str, `Server "b" failed: it exited.`)
}
