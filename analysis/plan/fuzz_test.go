package plan_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"
)

// FuzzMerge merges any text into any other. Whatever is not refused parses, keeps the target's comments, and is done after one run.
func FuzzMerge(f *testing.F) {
	for i, h := range host.All {
		j := (i + 7) % len(host.All)
		source, sourcePath := newInventor(uint64(i)).config(h, "a", serverNames[:2])
		target, targetPath := newInventor(uint64(100+i)).config(host.All[j], "b", serverNames[:3])
		f.Add(uint8(i), uint8(j), i%2 == 0, source[sourcePath], target[targetPath])
	}
	const source = `{"mcpServers": {"a": {"command": "x", "args": ["${A}", "b"], "env": {"A": "${A}"}, "timeout": 5000}}}`
	for _, target := range []string{
		"", "// only this", `{"mcp": {"a": {"enabled": false}}}`, `{"mcp": {"a": 1 /* why */}}`, `{"mcp": {"a": {"type": "remote", /* x */ "url": "u",},},}`,
		"\ufeff{\r\n\t\"mcp\": {\"a\": {\"type\": \"local\", \"command\": [\"x\", // y\r\n \"y\"], \"environment\": []}}}",
	} {
		f.Add(uint8(0), uint8(3), true, source, target)
	}
	f.Add(uint8(0), uint8(9), true, source, "mcp_servers.a = { url = 'u' } # here\n")
	f.Add(uint8(0), uint8(9), true, source, "[mcp_servers.a]\ncommand = 'x' # here\n[mcp_servers.a.env]\nA = 'b'\nB = 'c' # there\n")

	f.Fuzz(func(t *testing.T, i, j uint8, prune bool, source, target string) {
		from, to := host.All[int(i)%len(host.All)], host.All[int(j)%len(host.All)]
		parse, out := syntax.ParseJSON, "b/config.json"
		if to.Syntax.TOML {
			parse = syntax.ParseTOML
		}
		files := disk{"a/config.json": source, out: target}
		options := plan.Options{To: []string{to.ID}, Out: out, Prune: prune}
		planned, err := files.planner(from.ID).Generate("a/config.json", options)
		if err != nil {
			t.Fatal(err)
		}
		after := files.with(planned)
		if maps.Equal(after, files) {
			return
		}
		before := parse(target)
		if len(before.Problems) > 0 || len(parse(after[out]).Problems) > 0 {
			t.Fatalf("a file that does not parse is changed, or made:\n%s", after[out])
		}
		for _, comment := range before.Comments {
			if text := strings.TrimSpace(target[comment.Start:comment.End]); !strings.Contains(after[out], text) {
				t.Errorf("the comment %q is lost:\n%s", text, after[out])
			}
		}
		if again, err := after.planner(from.ID).Generate("a/config.json", options); err != nil || !maps.Equal(after.with(again), after) {
			t.Errorf("a second run changes\n%s\ninto\n%s\n%v", after[out], after.with(again)[out], err)
		}
	})
}

func BenchmarkGenerate(b *testing.B) {
	for _, count := range []int{100, 1000, 10000} {
		names := make([]string, count)
		for i := range names {
			names[i] = fmt.Sprint("server", i)
		}
		files, source := newInventor(1).config(host.All[0], "a", names)
		stale, out := newInventor(2).config(host.All[3], "b", names[:count/2])
		maps.Copy(files, stale)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				planned, err := files.planner(host.All[0].ID).Generate(source, plan.Options{To: []string{host.All[3].ID}, Out: out})
				if err != nil || planned.Targets[0].Action() != plan.ActionUpdate {
					b.Fatal(err, planned.Refusal, planned.Targets[0].Refusal)
				}
			}
		})
	}
}

func BenchmarkCheckPastedEntries(b *testing.B) {
	entries := make([]string, 1000)
	for i := range entries {
		entries[i] = fmt.Sprintf(`"server%d": {"type": "local", "command": ["npx", "server%d"], "environment": {"A": "{env:A}"}}`, i, i)
	}
	files := disk{"a/.mcp.json": `{"mcpServers": {` + strings.Join(entries, ",\n") + "}}"}
	for b.Loop() {
		if diagnostics, err := files.checker("").Check("a/.mcp.json"); err != nil || len(diagnostics) < len(entries) {
			b.Fatal(err, len(diagnostics))
		}
	}
}
