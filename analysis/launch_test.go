package analysis_test

import (
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis"
)

// environmentOf takes the host's variables from the fixture's ".environment", and mounts its files at /p.
func environmentOf(c question) analysis.Environment {
	variables, _ := fs.ReadFile(c.files, ".environment")
	return analysis.Environment{
		Variables: strings.Fields(string(variables)),
		Inputs:    map[string]string{"token": "typed-in"},
		Root:      "/p", Home: "/home/me",
		ReadFile: func(name string) ([]byte, error) { return fs.ReadFile(c.files, strings.TrimPrefix(name, "/p/")) },
	}
}

// launchLines shows a launch, and of its environment only what differs from the host's.
func launchLines(l analysis.Launch, around analysis.Environment) []string {
	lines := []string{l.Name + ": " + l.Summary}
	add := func(label string, value any) {
		if text := fmt.Sprintf("%q", value); text != `""` && text != "[]" && text != "map[]" {
			lines = append(lines, "  "+label+" "+text)
		}
	}
	without := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(v string) bool { return slices.Contains(others, v) })
	}
	if l.Skip != "" || l.Failure != "" {
		return append(lines, fmt.Sprintf("  %s: %s", map[bool]string{true: "skipped", false: "fails"}[l.Skip != ""], l.Skip+l.Failure))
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
	answerFixtures(t, "launch/*.txtar", map[string]func(question) []string{
		"resolve": func(c question) (lines []string) {
			launches, err := c.Resolve(c.path, environmentOf(c))
			if err != nil {
				t.Fatal(err)
			}
			for _, l := range launches {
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
			for _, input := range c.Inputs(c.path) {
				lines = append(lines, fmt.Sprintf("%+v", input))
			}
			return lines
		},
		"expose": func(c question) (lines []string) {
			exposures := c.Expose(c.path, c.tools())
			for _, server := range slices.Sorted(maps.Keys(exposures)) {
				line := server + ":"
				for _, tool := range exposures[server].Tools {
					line += map[bool]string{true: " +", false: " -"}[tool.Allowed] + tool.ExposedAs
				}
				lines = append(append(lines, line), exposures[server].Notes...)
			}
			return lines
		},
		"switch": func(c question) []string {
			if fix, ok := c.SwitchTransport(c.path, "api", c.argument); ok {
				return []string{fix.Title, applyFix(c.text, fix)}
			}
			return []string{"no fix"}
		},
	})
}
