package lsp

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var update = flag.Bool("update", false, "rewrite the editors' files.json")

// The plug-ins must decide which files to attach to before any server runs, so each has a copy of the patterns.
// The rest of the file is written by hand, in Neovim's copy.
func TestEditorsKnowEveryHostsFiles(t *testing.T) {
	copies := []string{"../editors/nvim/lua/mcpconf/files.json", "../editors/vscode/src/files.json"}
	original, err := os.ReadFile(copies[0])
	must(t, err)
	patterns := "[\n    \"" + strings.Join(configPatterns(), "\",\n    \"") + "\"\n  ]"
	want := strings.Replace(string(original), gjson.GetBytes(original, "patterns").Raw, patterns, 1)
	for _, name := range copies {
		if *update {
			must(t, os.WriteFile(name, []byte(want), 0o644))
		}
		got, err := os.ReadFile(name)
		must(t, err)
		equal(t, name+", which go generate ./analysis writes", string(got), want)
	}
}
