package lsp

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

func TestEverySpellingOfADrive(t *testing.T) {
	e := newEditor(t)
	rest := strings.TrimPrefix(e.uri(".mcp.json"), "file:///"+strings.ToLower(e.root[:1])+"%3A")
	for _, drive := range []string{strings.ToLower(e.root[:1]) + "%3A", strings.ToLower(e.root[:1]) + ":", strings.ToUpper(e.root[:1]) + ":"} {
		u := e.openURI("file:///"+drive+rest, `{"mcpServers": {"a": {"comand": "a-mcp"}}}`)
		e.settle()
		contains(t, u, e.diagnostics[u].Raw, "misspelled-key")
		e.replace(u, "comand", "command")
		e.settle()
		equal(t, u, e.diagnostics[u].Get(`#(code=="misspelled-key")`).Raw, "")
		e.notify("textDocument/didClose", whole(u))
	}
}

func TestTheProfileIsSeenFromAnyDrive(t *testing.T) {
	e := newEditor(t)
	state := filepath.Join(e.home, ".claude.json")
	section := `{"hasTrustDialogAccepted": true, "enableAllProjectMcpServers": true, "disabledMcpServers": ["notes"]}`
	must(t, os.WriteFile(state, []byte(`{"projects": {`+strconv.Quote(filepath.ToSlash(e.root))+`: `+section+`}}`), 0o600))
	u := e.open(".mcp.json", sound)
	e.settle()
	equal(t, "related file", e.diagnostics[u].Get(`#(code=="inactive-server").relatedInformation.0.location.uri`).Str, string(uri.File(state)))

	e.answer = "Change"
	e.call("workspace/executeCommand", object{"command": commandGenerate, "arguments": []object{{"uri": u, "hosts": []string{"claude-desktop"}}}})
	contains(t, "the user's file", e.files()["home/AppData/Roaming/Claude/claude_desktop_config.json"], "notes-mcp")
}

func TestLinkToAPathWithADrive(t *testing.T) {
	e := newEditor(t)
	script := filepath.Join(e.home, "server.js")
	must(t, os.WriteFile(script, nil, 0o600))
	u := e.open(".mcp.json", `{"mcpServers": {"a": {"command": "node", "args": [`+strconv.Quote(script)+`]}}}`)
	equal(t, "link", e.call("textDocument/documentLink", whole(u)).Get("0.target").Str, string(uri.File(script)))
}
