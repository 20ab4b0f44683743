package analysis_test

import (
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// environmentOf takes the host's variables from the fixture's ".environment", and mounts its files at /p.
func environmentOf(c question) launch.Environment {
	variables, _ := fs.ReadFile(c.files, ".environment")
	return launch.Environment{
		Variables: strings.Fields(string(variables)),
		Inputs:    map[string]string{"token": "typed-in"},
		Root:      "/p", Home: "/home/me",
		ReadFile: func(name string) ([]byte, error) { return fs.ReadFile(c.files, strings.TrimPrefix(name, "/p/")) },
	}
}

// launchLines shows a launch, and of its environment only what differs from the host's.
func launchLines(l launch.Launch, around launch.Environment) []string {
	lines := []string{l.Name + ": " + l.Summary}
	add := func(label string, value any) {
		if text := fmt.Sprintf("%q", value); text != `""` && text != "[]" && text != "map[]" {
			lines = append(lines, "  "+label+" "+text)
		}
	}
	without := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(v string) bool { return slices.Contains(others, v) })
	}
	if l.Skip != "" {
		return append(lines, "  skipped: "+l.Skip+l.Failure)
	}
	if l.Failure != "" {
		return append(lines, "  fails: "+l.Failure)
	}
	lines = append(lines, fmt.Sprintf("  %s, fallback %v, limit %v, in %s", l.Transport, l.Fallback, l.Timeout, l.Dir))
	add("command", l.Command)
	add("args", l.Args)
	add("url", l.URL)
	add("headers", l.Headers)
	add("helper", l.HeadersHelper)
	if l.Command != "" || l.HeadersHelper != "" {
		add("gains", without(l.Env, around.Variables))
		add("lacks", without(around.Variables, l.Env))
	}
	add("unset", l.Unset)
	add("secrets", slices.Sorted(slices.Values(l.Secrets)))
	return lines
}

func TestLaunchFixtures(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fixtures spell paths as Unix does")
	}
	load := func(c question) *project.Document {
		d, err := c.view.Open(c.path)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	answerFixtures(t, "launch/*.txtar", map[string]func(question) []string{
		"resolve": func(c question) (lines []string) {
			for _, l := range (layer.Loader{Files: c.view, User: c.view}).Launches(load(c), environmentOf(c)) {
				lines = append(lines, launchLines(l, environmentOf(c))...)
				for _, secret := range l.Secrets {
					if strings.Contains(l.Summary+l.Skip+l.Failure, secret) {
						t.Errorf("what is said of %s repeats %q", l.Name, secret)
					}
				}
			}
			return lines
		},
		"inputs": func(c question) (lines []string) {
			for _, input := range launch.Inputs(load(c)) {
				lines = append(lines, fmt.Sprintf("%+v", input))
			}
			return lines
		},
		"expose": func(c question) (lines []string) {
			exposures := launch.Expose(load(c), c.tools())
			for _, server := range slices.Sorted(maps.Keys(exposures)) {
				line := server + ":"
				for _, tool := range exposures[server].Tools {
					sign := " -"
					if tool.Allowed {
						sign = " +"
					}
					line += sign + tool.ExposedAs
				}
				lines = append(append(lines, line), exposures[server].Notes...)
			}
			return lines
		},
		"switch": func(c question) []string {
			if edits, title := launch.Switch(load(c), "api", model.Transport(c.argument)); len(edits) > 0 {
				return []string{title, syntax.Apply(c.text, edits)}
			}
			return []string{"no fix"}
		},
	})
}
