package analysis_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis/doctor"
	"mcpconf/analysis/fixture"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
)

// Each fixture is a set-up in which a server does not work, with its causes under "@doctor".
func TestDoctorFixtures(t *testing.T) {
	for _, fx := range fixture.All(t, "../testdata/doctor/*.txtar") {
		t.Run(fx.Name, func(t *testing.T) {
			files := withLaunchers(fx.Open())
			var text strings.Builder
			for _, cause := range doctor.Examine(layer.Loader{Files: files, User: files}, "project", doctor.Options{}).Causes {
				fmt.Fprintf(&text, "%s: %s\n", cause.Level, cause.Message)
				for _, hit := range slices.Compact(cause.Hits) {
					fmt.Fprintln(&text, strings.TrimRight("  "+strings.TrimSpace(hit.Host+" "+hit.Name), " "))
				}
			}
			fx.Verify(t, []txtar.File{{Name: "@doctor", Data: []byte(text.String())}})
		})
	}
}

// withLaunchers gives the machine the usual launchers in /usr/bin, and the programs of the fixture's ~/.nvm/bin before them.
func withLaunchers(files *project.Project) *project.Project {
	files.WorkingFolder = "project"
	files.Machine.Variable = func(name string) string { return map[string]string{"PATH": "/home/.nvm/bin:/usr/bin"}[name] }
	files.Machine.HasFile = func(name string) bool { return files.Exists(strings.TrimPrefix(name, "/")) }
	files.Machine.HasProgram = func(name string) bool {
		isUsual := slices.Contains(strings.Fields("env node npm npx uv uvx docker python3"), strings.TrimPrefix(name, "/usr/bin/"))
		return isUsual || files.Exists(path.Join("home/.nvm/bin", strings.TrimPrefix(name, "/home/.nvm/bin/")))
	}
	return files
}
