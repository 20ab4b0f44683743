package lsp

import (
	"flag"
	"fmt"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpconf/analysis/check"
	"mcpconf/analysis/live/disk"
)

const (
	sound = `{
  "mcpServers": {
    "notes": {
      "command": "npx",
      "args": ["-y", "notes-mcp"],
      "env": {"NOTES_DIR": "${NOTES_DIR}"}
    }
  }
}
`
	misspelt = `{"mcpServers": {"notes": {"comand": "one"}}}`
)

func TestLifecycle(t *testing.T) {
	p := startBinary(t)
	equal(t, "before initialize", p.errorCode("textDocument/hover", object{}), -32002)
	p.notify("textDocument/didSave", object{})
	equal(t, "name", p.call("initialize", object{"capabilities": object{}}).Get("serverInfo.name").Str, "mcpconf")
	equal(t, "second initialize", p.errorCode("initialize", object{}), -32600)
	equal(t, "unknown method", p.errorCode("textDocument/unheardOf", object{}), -32601)
	equal(t, "bad parameters", p.errorCode("textDocument/hover", object{"position": "here"}), -32602)
	equal(t, "unknown command", p.errorCode("workspace/executeCommand", object{"command": "other"}), -32602)
	equal(t, "shutdown", p.call("shutdown", nil).Raw, "null")
	equal(t, "after shutdown", p.errorCode("textDocument/hover", object{}), -32600)
	p.notify("exit", nil) // stdin stays open
	equal(t, "exit status", p.wait(), 0)
	equal(t, "log", strings.Contains(p.log.String(), "panic"), false)
}

func TestExitStatus(t *testing.T) {
	for name, c := range map[string]struct {
		leave func(*editor)
		want  int
	}{
		"exit without shutdown":       {func(e *editor) { e.notify("exit", nil) }, 1},
		"end of input":                {func(e *editor) { _ = e.in.Close() }, 1},
		"end of input after shutdown": {func(e *editor) { e.call("shutdown", nil); _ = e.in.Close() }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t)
			c.leave(e)
			equal(t, "exit status", e.wait(), c.want)
		})
	}
}

func TestBrokenFrameEndsTheSessionWithItsReason(t *testing.T) {
	for input, want := range map[string]string{
		"Content-Length: 99999999999999999999999\r\n\r\n": "64 MiB",
		"Content-Length: -1\r\n\r\n":                      "not a number",
		"Content-Type: text\r\n\r\n":                      "no Content-Length",
		"hello\r\n":                                       "Name: value",
		strings.Repeat("x", 5000):                         "does not end",
	} {
		p := startBinary(t)
		p.write(input)
		answer := p.until("an error", func(m gjson.Result) bool { return m.Get("error").Exists() })
		contains(t, "answer", answer.Get("error.message").Str, want)
		equal(t, "exit status", p.wait(), 1)
		contains(t, "log", p.log.String(), want)
	}
}

func TestOversizedMessageIsSkippedUnlessItIsAnEdit(t *testing.T) {
	e := newEditor(t)
	huge := `{\"contentChanges\": ` + strings.Repeat(" ", maxMessageSize)
	e.write(frame(`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {"text": "` + huge + `"}}}`))
	answer := e.until("an error", func(m gjson.Result) bool { return m.Get("error").Exists() })
	contains(t, "answer", answer.Get("error.message").Str, "64 MiB")
	e.wantProblems(e.open(".mcp.json", misspelt), 1)

	e.write(fmt.Sprintf("Content-Length: %d\r\n\r\n%-8192s", len(huge), strings.Repeat(" ", 4090)+`"contentChanges"`))
	equal(t, "exit status", e.wait(), 1)
	contains(t, "log", e.log.String(), "64 MiB")
}

func TestBadInputNeverEndsTheSession(t *testing.T) {
	e := newEditor(t)
	u := e.open(".mcp.json", misspelt)
	for body, code := range map[string]int64{`{"jsonrpc": "2.0", "method`: -32700, ``: -32700, `[]`: -32600, `{"method": "x"}`: -32600} {
		e.write(frame(body))
		answer := e.until("an error", func(m gjson.Result) bool { return m.Get("error").Exists() })
		equal(t, "answer to "+body, answer.Get("error.code").Int(), code)
	}
	e.notify("$/foo", object{})
	e.send(object{"id": 999, "result": nil})
	for method := range handlers {
		if method != "shutdown" {
			for _, params := range []any{nil, object{}, []int{1}, object{"textDocument": 7}, whole("::"), whole(e.uri("closed.json"))} {
				e.notify(method, params)
			}
		}
	}

	beyond := object{"line": 4_000_000_000, "character": 4_000_000_000}
	for _, target := range []string{u, e.openURI("untitled:Untitled-1", misspelt), e.openURI("git:/a/.mcp.json?ref=HEAD", misspelt)} {
		for _, method := range []string{"hover", "completion", "definition", "references", "prepareRename", "codeAction", "codeLens", "documentSymbol"} {
			e.call("textDocument/"+method, object{"textDocument": object{"uri": target}, "position": beyond, "range": object{"start": beyond, "end": beyond}})
		}
	}
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": u, "version": 2},
		"contentChanges": []object{{"range": object{"start": beyond, "end": beyond}, "text": "\n"}},
	})
	e.wantProblems(u, 1)
	equal(t, "publications for a document that is no file", e.published["untitled:Untitled-1"], 0)

	e.call("shutdown", nil)
	e.notify("exit", nil)
	equal(t, "exit status", e.wait(), 0)
	equal(t, "a panic in the log", strings.Contains(e.log.String(), "panic"), false)
}

// panickyFS fails in the middle of an analysis.
type panickyFS struct{}

func (panickyFS) Open(name string) (fs.File, error) {
	if strings.Contains(name, "cursed") {
		panic("planted")
	}
	return disk.FS{}.Open(name)
}

func TestPanicIsContained(t *testing.T) {
	e := connect(startInProcess(t, Options{FS: panickyFS{}}), nil)
	u := e.open("cursed/.mcp.json", sound)
	equal(t, "request", e.errorCode("textDocument/codeLens", whole(u)), -32603)
	equal(t, "command", e.errorCode("workspace/executeCommand", object{"command": commandFixAll, "arguments": []object{{"uri": u}}}), -32603)
	e.notify("textDocument/didClose", whole(u))
	e.wantProblems(e.open(".mcp.json", misspelt), 1)

	_ = e.in.Close()
	e.wait()
	contains(t, "log", e.log.String(), "textDocument/didOpen: panic: planted")
}

func TestBurstOfEditsIsAppliedInOrder(t *testing.T) {
	const edits = 2000
	e := newEditor(t)
	u := e.open(".mcp.json", `{"mcpServers": {"s0": {"command": "one"}}}`)
	e.settle()
	for i := range edits {
		e.replace(u, fmt.Sprintf(`"s%d"`, i), fmt.Sprintf(`"s%d"`, i+1))
		e.begin("textDocument/documentSymbol", whole(u))
	}
	for i := range edits {
		equal(t, "version", int(e.untilMethod("textDocument/publishDiagnostics").Get("params.version").Int()), i+2)
		equal(t, "name", e.response(e.lastID-edits+i+1).Get("result.0.name").Str, fmt.Sprintf("s%d", i+1))
	}
}

var editCount = flag.Int("edits", 2000, "how many edits TestMemoryStaysFlat makes")

func TestMemoryStaysFlat(t *testing.T) {
	e := connect(startInProcess(t, Options{}), nil)
	u := e.open(".mcp.json", misspelt+strings.Repeat(" ", 10_000))
	heapAfter := func(edits int) int64 {
		for i := range edits {
			e.splice(u, len(misspelt), len(misspelt), " ")
			e.replace(u, "}}} ", "}}}")
			if i%10 == 0 {
				e.call("textDocument/codeAction", e.at(u, "comand"))
			}
		}
		e.settle()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	warm := heapAfter(50)
	// Keeping each version's text alone would add 20 MB.
	if growth := heapAfter(*editCount/2) - warm; growth > 1<<20 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func TestColumnsAreUTF16(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		e := newEditor(t)
		u := e.open(".mcp.json", `{"mcpServers": {`+lineEnd+`"a": {"command": "one"},`+lineEnd+`"b": {"args": ["😀é€"], "command": "one"}}}`)
		e.replace(u, `€"], "command"`, `€𝒳"], "comand"`)
		contains(t, "flagged text", e.textAt(u, e.wantProblems(u, 1)[0].Get("range")), "comand")
		e.perform(e.action(u, "comand", ""))
		contains(t, "fixed text", e.buffers[u].text, lineEnd+`"b": {"args": ["😀é€𝒳"], "command": "one"}}}`)
		e.wantProblems(u, 0)
	}
}

func TestURIsComeBackAsTheClientSpelledThem(t *testing.T) {
	e := newEditor(t)
	for _, u := range []string{
		"file:///C:/Users/a%20b/.mcp.json",
		"file:///d%3A/work/@scope/c++/.cursor/mcp.json",
		"file://localhost/share/.mcp.json",
		"vscode-userdata:/c%3A/Users/a/.cursor/mcp.json",
	} {
		e.wantProblems(e.openURI(u, misspelt), 1)
		e.perform(e.action(u, "comand", ""))
		e.wantProblems(u, 0)
	}
}

func TestOddClients(t *testing.T) {
	p := startBinary(t)
	formats := []string{"plaintext"}
	e := connectWith(p, object{"experimental": true, "textDocument": object{
		"hover":              object{"contentFormat": formats},
		"completion":         object{"completionItem": object{"documentationFormat": formats}},
		"publishDiagnostics": object{"tagSupport": object{"valueSet": []int{1, 2}}},
	}})
	u := e.open(".vscode/mcp.json", `{"inputs": [{"id": "k", "type": "promptString", "description": "K"}], "servers": {"a_b": {"command": "one"}}}`)
	hover := e.call("textDocument/hover", e.at(u, "a_b")).Get("contents")
	equal(t, "format", hover.Get("kind").Str, "plaintext")
	contains(t, "hover", hover.Get("value").Str, "a_b")
	equal(t, "markup in "+hover.Raw, strings.ContainsAny(hover.Get("value").Str, "`*\\"), false)
	equal(t, "tags", e.diagnostics[u].Get(`#(code=="unused-input").tags`).Raw, "[1]")
	equal(t, "text", withoutMarkdown("**a** `b\\_` c\\_\n\n```json\n{\"`x`\"}\n```"), "a b\\_ c_\n\n{\"`x`\"}")

	for rule := range tags {
		equal(t, rule+" is a rule", slices.ContainsFunc(check.Rules(), func(r check.Rule) bool { return r.ID == rule }), true)
	}
}

func TestLensesCanBeTurnedOff(t *testing.T) {
	p := startBinary(t)
	p.call("initialize", object{"initializationOptions": object{"lenses": false}})
	e := &editor{peer: p, buffers: map[string]*buffer{}}
	u := e.open(".mcp.json", sound)
	equal(t, "off", e.lenses(u), "")
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"mcpconf": object{"lenses": true}}})
	contains(t, "on", e.lenses(u), "Generate")
}

func TestSessionEndsWithTheClientsProcess(t *testing.T) {
	must(t, buildBinary())
	for _, byFlag := range []bool{true, false} {
		client := exec.Command(binary, "lsp") // any program that waits
		in, err := client.StdinPipe()
		must(t, err)
		must(t, client.Start())
		flags, params := []string{fmt.Sprint("--clientProcessId=", client.Process.Pid)}, object{}
		if !byFlag {
			flags, params = nil, object{"processId": client.Process.Pid}
		}
		p := startBinary(t, flags...)
		p.call("initialize", params)
		must(t, in.Close())
		_ = client.Wait() // only its end matters
		equal(t, "exit status", p.wait(), 1)
	}
}

func TestAClientGetsOnlyWhatItNames(t *testing.T) {
	for prepares, want := range map[bool]string{false: "true", true: `{"prepareProvider":true}`} {
		rename := object{"textDocument": object{"rename": object{"prepareSupport": prepares}}}
		equal(t, "renameProvider", startBinary(t).call("initialize", object{"capabilities": rename}).Get("capabilities.renameProvider").Raw, want)
	}
	e := newBareEditor(t)
	u := e.open(".mcp.json", sound)
	equal(t, "hover", e.call("textDocument/hover", e.at(u, "ommand")).Get("contents.kind").Str, "plaintext")
	equal(t, "completion", e.call("textDocument/completion", e.at(u, "ommand")).Get("items.0.documentation.kind").Str, "plaintext")
}
