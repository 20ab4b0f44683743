package lsp

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// The plug-ins must decide which files to attach to before any server runs, so each has a copy of the patterns.
func TestEditorsKnowEveryHostsFiles(t *testing.T) {
	forNeovim, err := os.ReadFile("../editors/nvim/lua/mcpconf/files.json")
	must(t, err)
	forVSCode, err := os.ReadFile("../editors/vscode/src/files.json")
	must(t, err)
	equal(t, "the two editors' files.json", string(forVSCode), string(forNeovim))

	var files struct{ Patterns []string }
	must(t, json.Unmarshal(forNeovim, &files))
	asList := func(patterns []string) string { return "\n    \"" + strings.Join(patterns, "\",\n    \"") + `"` }
	equal(t, "patterns in files.json", asList(files.Patterns), asList(configPatterns()))
}
