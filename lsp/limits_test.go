package lsp

import (
	"fmt"
	"strings"
	"testing"

	"mcpconf/analysis/syntax"
)

func TestOneServerPastTheLimitIsOneError(t *testing.T) {
	var entries strings.Builder
	for i := range syntax.MaxServers - 1 {
		fmt.Fprintf(&entries, "\"s%d\": {\"command\": \"a\"},\n", i)
	}
	e := connect(startInProcess(t, Options{}), nil)
	u := e.open(".mcp.json", `{"mcpServers": {`+entries.String()+`"last": {"comand": "a"}}}`)
	contains(t, "at the limit", e.wantProblems(u, 1)[0].Get("message").Str, "comand")

	e.replace(u, `"last"`, `"more": {"command": "a"}, "last"`)
	contains(t, "past the limit", e.wantProblems(u, 1)[0].Get("message").Str, "limit of 10,000")
}
