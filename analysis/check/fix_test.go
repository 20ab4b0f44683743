package check_test

import (
	"fmt"
	"strings"
	"testing"

	"mcpconf/analysis/fixture"
)

func TestNoFixTakesAFilePastALimit(t *testing.T) {
	// One fix moves the servers out of the entry in which they were pasted, and the file already has a problem: a missing comma.
	for count, isFixed := range map[int]bool{2: true, 10_001: false} {
		var entries []string
		for i := range count {
			entries = append(entries, fmt.Sprintf(`"s%d": {"command": "a"}`, i))
		}
		text := `{"a": 1 "mcpServers": {"pasted": {"mcpServers": {` + strings.Join(entries, ",") + `}}}}`
		project := fixture.Project{Files: map[string]string{".mcp.json": text}}
		fixed, err := project.Checker().Fix(fixture.Path(".mcp.json"), true)
		if err != nil || (fixed.After != text) != isFixed {
			t.Errorf("with %d servers there are %d edits, and the error %v", count, len(fixed.Edits), err)
		}
	}
}
