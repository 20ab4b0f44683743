package lsp

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/project"

	"github.com/tidwall/gjson"
)

// counting counts how often files of one name are opened.
type counting struct {
	fs.FS
	name  string
	opens *atomic.Int64
}

func (c counting) Open(name string) (fs.File, error) {
	if path.Base(name) == c.name {
		c.opens.Add(1)
	}
	return c.FS.Open(name)
}

func TestUserFilesCountAndAreNotReadAtEachKeystroke(t *testing.T) {
	home, opens := t.TempDir(), &atomic.Int64{}
	folder := func(variable string) string { return map[string]string{"HOME": disk.Name(home)}[variable] }
	e := connect(startInProcess(t, Options{
		FS:      counting{disk.FS{}, ".claude.json", opens},
		Machine: project.Machine{OS: runtime.GOOS, Folder: folder},
	}), nil)
	switchOff := func(name string) {
		section := `{"hasTrustDialogAccepted": true, "enableAllProjectMcpServers": true, "disabledMcpServers": ["` + name + `"]}`
		text := `{"projects": {` + strconv.Quote(filepath.ToSlash(e.root)) + `: ` + section + `}}`
		must(t, os.WriteFile(filepath.Join(home, ".claude.json"), []byte(text), 0o600))
	}
	switchOff("db")
	inactive := func(u string) gjson.Result {
		e.settle()
		return e.diagnostics[u].Get(`#(code=="inactive-server")`)
	}
	u := e.open(".mcp.json", `{"mcpServers": {"notes": {"command": "notes-mcp"}}}`)
	equal(t, "finding", inactive(u).Raw, "")

	before := opens.Load()
	e.replace(u, `"notes"`, `"db"`)
	e.replace(u, "notes-mcp", "db-mcp")
	problem := inactive(u)
	contains(t, "message", problem.Get("message").Str, "disabledMcpServers")
	contains(t, "related file", problem.Get("relatedInformation.0.location.uri").Str, ".claude.json")
	equal(t, "reads of ~/.claude.json while typing", opens.Load()-before, 0)

	switchOff("other")
	e.notify("textDocument/didSave", whole(u))
	equal(t, "finding", inactive(u).Raw, "")
}
