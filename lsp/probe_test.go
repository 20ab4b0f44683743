package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// standIns are what the test binary does as a configured server, by its first argument.
var standIns = map[string]func(args []string){
	"leave-mark": func(args []string) { _ = os.WriteFile(args[0], nil, 0o600) },
	// It writes the value of a variable to the file "seen" and to its log, and answers nothing.
	"show-variable": func(args []string) {
		_ = os.WriteFile("seen", []byte(os.Getenv(args[0])), 0o600)
		fmt.Fprintln(os.Stderr, "the value is", os.Getenv(args[0]))
		os.Exit(1)
	},
	"crash": func([]string) {
		fmt.Fprint(os.Stderr, "first words\n", strings.Repeat("loading\n", 40))
		fmt.Fprintf(os.Stderr, "Error: the database is locked for %s\n    at open (db.js:1)\n\nNode.js v22.1.0\n", os.Getenv("DB_TOKEN"))
		os.Exit(1)
	},
	// It offers a tool for each NAME=TOKENS, with a description that makes it cost that much.
	"offer": func(args []string) {
		server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
		for _, arg := range args {
			name, cost, _ := strings.Cut(arg, "=")
			tokens, _ := strconv.Atoi(cost)
			rest := len(`{"name":"` + name + `","description":"","inputSchema":{"type":"object"}}`)
			server.AddTool(&mcp.Tool{Name: name, Description: strings.Repeat("x", tokens*9/2-rest), InputSchema: object{"type": "object"}}, nil)
		}
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
	},
}

// standIn returns the keys of an entry that runs one of the standIns.
func standIn(t *testing.T, args ...string) string {
	self, err := os.Executable()
	must(t, err)
	return fmt.Sprintf(`"command": %q, "args": ["%s"]`, filepath.ToSlash(self), strings.Join(args, `", "`))
}

func editorThatAgrees(t *testing.T, experimental object) *editor {
	e := connect(startBinary(t), experimental)
	e.answer = "Test"
	return e
}

func (e *editor) testResult(u string) gjson.Result {
	e.settle()
	return e.diagnostics[u].Get(`#(code=="probe")`)
}

func TestResultStaysUntilItsEntryIsEdited(t *testing.T) {
	e := editorThatAgrees(t, nil)
	notes := standIn(t, "offer", "find_note=40", "add_note=60")
	u := e.open(".gemini/settings.json", `{"mcpServers": {"a": {"command": "two"}, "notes": {`+notes+`}}}`)
	e.perform(e.action(u, "offer", "Test server notes"))
	contains(t, "question", e.questions[0], " offer find_note=40")
	contains(t, "message", e.allShown(), `Server "notes" works: 2 tools, about 100 tokens.`)
	equal(t, "a squiggle", e.testResult(u).Exists(), false)

	e.replace(u, `"a"`, "\n"+`"another"`)
	contains(t, "after an edit elsewhere", e.lenses(u), "Test again (2 tools, about 100 tokens)")
	contains(t, "hover", e.call("textDocument/hover", e.at(u, `notes"`)).Get("contents.value").Str, "Last test: 2 tools")
	e.replace(u, `"args"`, `"includeTools": [""], "args"`)
	equal(t, "result after an edit to the entry", strings.Contains(e.lenses(u), "again"), false)
	contains(t, "completions", e.call("textDocument/completion", e.at(u, `"], "args"`)).Get("items.#.label").Raw, "find_note")
}

func TestTransportMismatchHasAFix(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer remote.Close()
	e := editorThatAgrees(t, nil)
	u := e.open(".mcp.json", `{"mcpServers": {"api": {"type": "sse", "url": "`+remote.URL+`/events"}}}`)
	e.perform(e.action(u, "url", "Test server api"))
	equal(t, "severity", e.testResult(u).Get("severity").Int(), 2)
	e.perform(e.call("textDocument/codeAction", e.at(u, "api")).Get(`#(diagnostics.0.code=="probe")`))
	equal(t, "type", gjson.Get(e.buffers[u].text, "mcpServers.api.type").Str, "http")
}

func TestWhatRunsIsWhatWasAskedAbout(t *testing.T) {
	e := editorThatAgrees(t, plugIn)
	e.put(".env", "")
	u := e.open(".vscode/mcp.json", strings.Replace(withInput, `"command": "one"`, standIn(t, "show-variable", "A"), 1))
	e.whileAsking = func() { e.replace(u, "show-variable", "leave-mark") }
	e.perform(e.action(u, "show-variable", "Test server a"))
	equal(t, "input passed on", e.onDisk("seen"), "typed-by-the-user")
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
			started, stopped := make(chan struct{}), make(chan struct{})
			remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
				_, _ = io.ReadAll(request.Body) // only then is a closed connection noticed
				close(started)
				<-request.Context().Done()
				close(stopped)
			}))
			t.Cleanup(remote.Close)
			e := editorThatAgrees(t, nil)
			// Gemini CLI waits for ten minutes, which is longer than the test does.
			u := e.open(".gemini/settings.json", `{"mcpServers": {"a": {"httpUrl": "`+remote.URL+`"}}}`)
			id := e.begin("workspace/executeCommand", json.RawMessage(e.action(u, "httpUrl", "Test server").Get("command").Raw))
			token := e.untilMethod("$/progress").Get("params.token").Value()
			<-started
			e.replace(u, "httpUrl", "htpUrl")
			e.wantProblems(u, 1)

			stop(e, id, token)
			select {
			case <-stopped:
			case <-time.After(patience):
				t.Error("the probe goes on")
			}
			equal(t, "messages", e.allShown(), "")
		})
	}
}

func TestAllOfAClosedFileWithOneQuestion(t *testing.T) {
	e := editorThatAgrees(t, nil)
	e.put(".mcp.json", `{"mcpServers": {"a": {`+standIn(t, "offer", "find=4200")+`}, "b": {"command": "two"}}}`)
	folder := object{"uri": e.uri("")}
	e.run(commandTest, folder)
	equal(t, "questions", len(e.questions), 1)
	contains(t, "question", e.questions[0], "Test these servers as Claude Code would?\n\"a\" will run: ")
	contains(t, "question", e.questions[0], " offer find=4200\n\"b\" will run: two")
	contains(t, "message", e.allShown(), "1 of 2 servers work.")
	equal(t, "list", titles(e.call(methodList, folder).Get("hosts.0.servers.#.test")), "1 tool, about 4k tokens | test failed")
	u := e.open(".mcp.json", e.onDisk(".mcp.json"))
	equal(t, "on the entry", e.testResult(u).Get("message").Str, `Server "b" failed: program "two" was not found on PATH.`)
}
