package analysis_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/fixture"
	"mcpconf/analysis/plan"
)

// A load is a file that grows by repeating a piece, in which "#" is a counter.
type load struct{ label, before, piece, after string }

const (
	inServers = `{"mcpServers": {`
	inServer  = inServers + `"a": {"command": "a", `
)

var loads = map[string]load{
	"clean servers": {".mcp.json", inServers, `
    "server-#": {
      "type": "stdio",
      "command": "npx",
      "args": ["-y", "@example/server-#@1.0.0"],
      "env": {"LOG_LEVEL": "${LOG_LEVEL:-info}"}
    },`, `"z": {"command": "z"}}}`},
	"faulty servers":  {".mcp.json", inServers, `"s#": {"comand": "a", "args": 1, "env": {"A_TOKEN": "EXAMPLE#f8e7d6c5b4a3928"}},` + "\n", `"z": {}}}`},
	"broken servers":  {".mcp.json", inServers, `"s#": {"command" "a"}` + "\n", `}}`},
	"toml servers":    {".codex/config.toml", "", "[mcp_servers.s#]\ncommand = \"a\"\nenv = { A = \"${A}\" }\n", ""},
	"flat servers":    {".cursor/mcp.json", "{", `"s#": {"command": "a"},`, `"z": {"command": "z"}}`},
	"listed servers":  {"a.mcp.json", `{"servers": [`, `{"name": "s#", "serverInfo": {}},`, `{}]}`},
	"wrong items":     {".mcp.json", inServer + `"args": [`, `#,`, `"z"]}}}`},
	"unknown keys":    {".mcp.json", inServer, `"key#": 1,`, `"z": 1}}}`},
	"duplicate keys":  {".mcp.json", inServer + `"env": {`, `"A#": "a", "A#": "b",`, `"Z": "z"}}}}`},
	"variables":       {".mcp.json", inServer + `"args": ["`, `${env:A#} `, `z"]}}}`},
	"secrets":         {".mcp.json", inServer + `"args": [`, `"--token=EXAMPLE#f8e7d6c5b4a3928",`, `"z"]}}}`},
	"own variables":   {".mcp.json", inServer + `"env": {"A": "a"}, "args": [`, `"${A}", "${B#}",`, `"z"]}}}`},
	"comments":        {".mcp.json", inServers, "// #\n" + `"s#": {"command": "a",},`, `}}`},
	"inputs":          {".vscode/mcp.json", `{"servers": {"a": {"command": "${input:z}"}}, "inputs": [`, `{"id": "i#"},`, `{}]}`},
	"assignments":     {".mcp.json", inServers + `"a": {"command": "env", "args": [`, `"A#=1",`, `"z"]}}}`},
	"localhosts":      {".mcp.json", inServers + `"a": {"command": "docker", "args": ["run", "-i", `, `"-e", "A#=http://localhost",`, `"z"]}}}`},
	"docker switches": {".mcp.json", inServers + `"a": {"command": "docker", "args": ["run", "-i", "a", `, `"--rm",`, `"z"]}}}`},
}

func (l load) project(n int) fixture.Project {
	var text strings.Builder
	for i := range n {
		// Two sizes share no entry, so that neither finds the other's in a cache.
		text.WriteString(strings.ReplaceAll(l.piece, "#", fmt.Sprint(n+i)))
	}
	return fixture.Project{Files: map[string]string{l.label: l.before + text.String() + l.after}}
}

func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestMemoryGrowsLinearly(t *testing.T) {
	for name, l := range loads {
		cost := func(n int) float64 {
			p := l.project(n).Checker()
			return allocated(func() {
				if found, err := p.Check(fixture.Path(l.label)); err != nil || len(found) > 1001 {
					t.Errorf("%s: %d findings, %v", name, len(found), err)
				}
			})
		}
		if ratio := cost(4000) / cost(400); ratio > 15 {
			t.Errorf("%s: ten times the input takes %.0f times the memory", name, ratio)
		}
	}
}

func TestFindingsPastTheLimitAreAnnouncedAndFixed(t *testing.T) {
	project := loads["wrong items"].project(2500)
	found, _ := project.Checker().Check(fixture.Path(".mcp.json"))
	if last := found[len(found)-1]; len(found) != 1001 || last.Severity != "error" || !strings.HasPrefix(last.Message, "only the first 1000") {
		t.Errorf("got %d findings, the last %+v", len(found), last)
	}
	change, _ := project.Checker().Fix(fixture.Path(".mcp.json"), false)
	if left, _ := project.With(change.Path, change.After).Checker().Check(change.Path); len(left) > 0 {
		t.Errorf("fixing leaves %d findings", len(left))
	}
}

// pastTheValueLimit holds files that are within the limit on size.
func pastTheValueLimit() map[string]fixture.Project {
	file := func(label, text string) fixture.Project {
		return fixture.Project{Files: map[string]string{label: text}}
	}
	return map[string]fixture.Project{
		"numbers":      file(".mcp.json", inServer+`"args": [`+strings.Repeat("1,", 8<<20-100)+`1]}}}`),
		"variables":    file(".mcp.json", inServer+`"args": ["`+strings.Repeat("${env:A}", 2_000_000)+`"]}}}`),
		"both":         file(".mcp.json", inServer+`"args": [`+strings.Repeat(`"${A}",`, 500_000)+`"z"]}}}`),
		"toml strings": file(".codex/config.toml", "[mcp_servers.a]\ncommand = 'a'\nargs = ['"+strings.Repeat("${A}", 1_000_000)+"']\n"),
	}
}

func TestTooManyValuesAreOneError(t *testing.T) {
	for name, project := range pastTheValueLimit() {
		for label := range project.Files {
			p := project.Checker()
			found, err := p.Check(fixture.Path(label))
			if err != nil || len(found) != 1 || found[0].Severity != "error" || !strings.Contains(found[0].Message, "1,000,000") {
				t.Errorf("%s: %d findings, %v", name, len(found), err)
			}
			if change, err := p.Fix(fixture.Path(label), true); err != nil || len(change.Edits) > 0 {
				t.Errorf("%s: fixing gives %d edits, %v", name, len(change.Edits), err)
			}
			if planned, err := project.Planner().Generate(fixture.Path(label), plan.Options{}); err != nil || !strings.Contains(planned.Refusal, "1,000,000") {
				t.Errorf("%s: the refusal to generate is %q, %v", name, planned.Refusal, err)
			}
		}
	}
}

func TestSignsThatAreNoVariablesDoNotCount(t *testing.T) {
	text := inServer + `"args": ["` + strings.Repeat("$ { % ", 400_000) + `z"]}}}`
	found, err := fixture.Project{Files: map[string]string{".mcp.json": text}}.Checker().Check(fixture.Path(".mcp.json"))
	if err != nil || slices.ContainsFunc(found, func(d diag.Finding) bool { return d.Rule == "limit-exceeded" }) {
		t.Errorf("got %d findings, %v", len(found), err)
	}
}

func BenchmarkTooManyValues(b *testing.B) {
	for name, project := range pastTheValueLimit() {
		for label := range project.Files {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					if _, err := project.Checker().Check(fixture.Path(label)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(loads)) {
		for _, n := range []int{10, 900, 9000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				l := loads[name]
				project := l.project(n)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := project.Checker().Check(fixture.Path(l.label)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// The largest size of each load is about the most whose results stay within the limits of a file.
func BenchmarkGenerate(b *testing.B) {
	for _, test := range []struct {
		name  string
		load  load
		sizes []int
	}{
		{"clean servers", loads["clean servers"], []int{10, 900, 9000}},
		{"short servers", load{".mcp.json", inServers, `"s#": {"command": "a"},`, `"z": {"command": "z"}}}`}, []int{900, 9000}},
		{"arguments", load{".mcp.json", inServer + `"args": [`, `"#",`, `"z"]}}}`}, []int{80_000, 800_000}},
		{"environment", load{".mcp.json", inServer + `"env": {`, `"A#": "a",`, `"Z": "z"}}}}`}, []int{60_000, 600_000}},
		{"variables", load{".mcp.json", inServer + `"args": ["`, `${A}`, `"]}}}`}, []int{99_000, 990_000}},
	} {
		for _, n := range test.sizes {
			b.Run(fmt.Sprint(test.name, "/", n), func(b *testing.B) {
				project := test.load.project(n)
				b.ReportAllocs()
				for b.Loop() {
					planned, err := project.Planner().Generate(fixture.Path(".mcp.json"), plan.Options{})
					if err != nil || len(planned.Targets) != 3 || planned.Targets[2].Action() != plan.ActionCreate {
						b.Fatal(planned.Refusal, err)
					}
				}
			})
		}
	}
}
