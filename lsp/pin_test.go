package lsp

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestPinAsksOnlyWhenPickedAndTrusted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for uv is a shell script")
	}
	e := newEditor(t)
	mark := filepath.Join(e.home, "asked")
	newest := func(version string) {
		must(t, os.MkdirAll(e.home, 0o755))
		must(t, os.WriteFile(filepath.Join(e.home, "uv"), []byte("#!/bin/sh\n: >'"+mark+"'\necho notes-mcp=="+version+"\n"), 0o755))
	}
	newest("1.1.0")
	const text = `{"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp"]}}}`
	e.put(".cursor/mcp.json", text)
	u := e.open(".mcp.json", text)
	pin := e.action(u, "uvx", "Pin to the newest version")
	e.run(commandPin, object{"uri": u, "server": "notes", "untrusted": true})
	contains(t, "message", e.allShown(), "trust this one first")
	_, err := os.Stat(mark)
	equal(t, "nobody was asked", os.IsNotExist(err), true)

	e.perform(pin)
	contains(t, "buffer", e.buffers[u].text, `"notes-mcp@1.1.0"`)
	contains(t, "other config", e.onDisk(".cursor/mcp.json"), `"notes-mcp@1.1.0"`)

	newest("1.2.0")
	e.perform(e.action(u, "uvx", "Update"))
	contains(t, "buffer", e.buffers[u].text, `"notes-mcp@1.2.0"`)
	contains(t, "message", e.allShown(), "notes-mcp 1.1.0 -> 1.2.0")
}
