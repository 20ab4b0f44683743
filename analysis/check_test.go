package analysis_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/fixture"
)

func TestFixtures(t *testing.T) {
	for _, pattern := range []string{"*/examples/*.txtar", "../testdata/check/*.txtar"} {
		for _, fx := range fixture.All(t, pattern) {
			t.Run(fx.Name, func(t *testing.T) {
				t.Parallel()
				fx.Verify(t, checkResults(t, fx.Project))
			})
		}
	}
}

// checkResults returns the sections "@check" and "@fixed/…" of a project.
func checkResults(t *testing.T, project fixture.Project) []txtar.File {
	p := project.Checker()
	paths, err := p.Files.Files(".", p.Files.Host)
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	var fixed []txtar.File
	for _, path := range paths {
		text := project.Text(path)
		for _, d := range checkInvariants(t, project, path) {
			before := text[:d.Span.Start]
			column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
			fmt.Fprintf(&report, "%s:%d:%d: %s: %s [%s]\n", fixture.Label(path), strings.Count(before, "\n")+1, column, d.Severity, d.Message, d.Rule)
		}
		if change, _ := p.Fix(path, true); len(change.Edits) > 0 {
			fixed = append(fixed, txtar.File{Name: "@fixed/" + fixture.Label(path), Data: []byte(change.After)})
		}
	}
	return append([]txtar.File{{Name: "@check", Data: []byte(report.String())}}, fixed...)
}

func TestEveryRuleFiresInItsExample(t *testing.T) {
	for _, rule := range check.Rules() {
		if !strings.Contains(rule.Page(), "["+rule.ID+"]\n") {
			t.Errorf("examples/%s.txtar does not show the rule", rule.ID)
		}
	}
}

type verdict struct {
	ID, Host, Path, Text, Expect, At string
	Fixable                          bool
}

func readVerdicts(t testing.TB) []verdict {
	files, _ := filepath.Glob("../testdata/cases/*.jsonl")
	var verdicts []verdict
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var v verdict
			if err := json.Unmarshal([]byte(line), &v); err != nil {
				t.Fatal(file, err)
			}
			verdicts = append(verdicts, v)
		}
	}
	if len(verdicts) == 0 {
		t.Fatal("no cases")
	}
	return verdicts
}

// scored returns a t.Run that counts, for the figure that "go test -v" prints.
func scored(t *testing.T, what string) func(name string, test func(*testing.T)) {
	right, all := 0, 0
	t.Cleanup(func() { t.Logf("%d of %d %s", right, all, what) })
	return func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			all++
			if test(t); !t.Failed() {
				right++
			}
		})
	}
}

func TestCases(t *testing.T) {
	run := scored(t, "cases right")
	for _, v := range readVerdicts(t) {
		run(v.ID, func(t *testing.T) {
			project := fixture.Project{Files: map[string]string{v.Path: v.Text}, Host: v.Host}
			found := slices.DeleteFunc(checkInvariants(t, project, fixture.Path(v.Path)), isAdvice)
			right := slices.ContainsFunc(found, func(d diag.Finding) bool {
				near := strings.HasPrefix(d.Pointer+"/", v.At+"/") || d.Pointer == v.At[:strings.LastIndex(v.At, "/")]
				return string(d.Severity) == v.Expect && near && (!v.Fixable || len(d.Fixes) > 0)
			})
			if v.Expect == "clean" && len(found) > 0 || v.Expect != "clean" && !right || v.Expect == "warning" && countErrors(found) > 0 {
				t.Errorf("want %s at %q, got %+v", v.Expect, v.At, found)
			}
		})
	}
}
