package lsp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

const notesRecord = `{"name": "com.example/notes", "version": "1.1.0", "packages": [{"registryType": "npm", "identifier": "notes-mcp", "version": "1.1.0",
  "environmentVariables": [{"name": "NOTES_TOKEN", "isRequired": true}, {"name": "NOTES_LOG"}]}]}`

// withRegistry returns an editor whose project names a registry on loopback, and the count of its requests.
func withRegistry(t *testing.T) (*editor, *atomic.Int32) {
	var asked atomic.Int32
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		fmt.Fprint(w, `{"server": `+notesRecord+`}`)
	}))
	t.Cleanup(registry.Close)
	return inFolder(t, map[string]string{".mcpconf.json": `{"registry": "` + registry.URL + `"}`, ".mcp.json": `{"mcpServers": {}}`}), &asked
}

func TestPastedNameIsLookedUpOnlyWhenPicked(t *testing.T) {
	e, asked := withRegistry(t)
	u := e.open(".mcp.json", "{\"mcpServers\": {\n  \"a\": {\"command\": \"a\"}\n  com.example/notes\n}}")
	contains(t, "finding", e.wantProblems(u, 1)[0].Get("message").Str, "a registry's name was pasted here")
	action := e.action(u, "com.example", "Look up com.example/notes")
	equal(t, "requests before", asked.Load(), 0)
	e.perform(action)
	e.wantProblems(u, 0)
	equal(t, "requests", asked.Load(), 1)
	equal(t, "package", gjson.Get(e.buffers[u].text, "mcpServers.notes.args.1").Str, "notes-mcp@1.1.0")
	contains(t, "notice", e.allShown(), "then set NOTES_TOKEN")
}

func TestAddServerAsksNoRegistryWithoutTrust(t *testing.T) {
	e, asked := withRegistry(t)
	e.run(commandAdd, object{"uri": e.folder, "text": "com.example/notes", "untrusted": true})
	equal(t, "requests", asked.Load(), 0)
	contains(t, "notice", e.allShown(), "trust this one first")
	e.run(commandAdd, object{"uri": e.folder, "text": "com.example/notes"})
	contains(t, "config", e.onDisk(".mcp.json"), "notes-mcp@1.1.0")

	e.put("server.json", notesRecord)
	e.run(commandAdd, object{"uri": e.folder, "text": "server.json", "server": "copy"})
	equal(t, "from a file", gjson.Get(e.onDisk(".mcp.json"), "mcpServers.copy.args.1").Str, "notes-mcp@1.1.0")
}

func TestPastedRecordsAndLinks(t *testing.T) {
	const link = "https://cursor.com/en/install-mcp?name=notes&config=eyJjb21tYW5kIjoibnB4IiwiYXJncyI6WyIteSIsIm5vdGVzLW1jcCJdfQ=="
	e, _ := withRegistry(t)
	for text, part := range map[string]string{
		notesRecord:                                                         `"name"`,
		`{"mcpServers": {` + notesRecord + `}}`:                             `"name"`,
		`{"mcpServers": {` + link + `}}`:                                    "https",
		"{\"mcpServers\": {\n[![Add](a.svg)](" + link + ")\n}}":             "Add",
		`{"mcpServers": {"notes": {"command": "` + link + `"}}}`:            "https",
		"{\"mcpServers\": {\ncopilot mcp add notes -- npx -y notes-mcp\n}}": "copilot",
	} {
		u := e.open(".mcp.json", text)
		e.perform(e.action(u, part, `Write it as server "notes"`))
		contains(t, text, gjson.Get(e.buffers[u].text, "mcpServers.notes.args.1").Str, "notes-mcp")
	}
	for text, reason := range map[string]string{
		`{"name": "a.b/c", "packages": [{"registryType": "mcpb"}]}`: "the package is a bundle",
		"{\"mcpServers\": {\nclaude mcp add -s user a -- a-mcp\n}}": "asks for the user's scope",
	} {
		contains(t, text, e.wantProblems(e.open(".mcp.json", text), 1)[0].Get("message").Str, reason)
	}
}
