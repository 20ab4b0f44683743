package project

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
}

func TestRealPath(t *testing.T) {
	p := &Project{FS: fstest.MapFS{
		"p/file": {}, "p/a/relative": link("../file"), "p/absolute": link("/p/file"), "p/chain": link("a/relative"),
		"p/folder": link("a/b"), "p/a/b/file": {}, "p/back": link("folder/../x"), "p/dangling": link("../../../gone"),
	}}
	for name, want := range map[string]string{
		"p/file": "p/file", "p/a/relative": "p/file", "p/absolute": "p/file", "p/chain": "p/file",
		"p/folder/new/file": "p/a/b/new/file", "p/back": "p/a/x", "p/dangling": "gone", ".": ".",
	} {
		if got := p.RealPath(name); got != want {
			t.Errorf("RealPath(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestLinked(t *testing.T) {
	p := &Project{FS: fstest.MapFS{
		"p/.mcp.json":        {Data: []byte(`{"mcpServers": {}}`)},
		"p/.cursor/mcp.json": link("../.mcp.json"),
		"p/.vscode/mcp.json": {Data: []byte(`{"servers": {}}`)},
	}}
	for name, want := range map[string]string{"p/.mcp.json": "cursor", "p/.cursor/mcp.json": "claude-code", "p/.vscode/mcp.json": ""} {
		d, err := p.Load(name, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, other := range p.Linked(d) {
			got += other.Host.ID
		}
		if got != want {
			t.Errorf("%s is linked to %q, want %q", name, got, want)
		}
	}
}
