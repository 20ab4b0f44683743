package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"
)

func tenServers() string {
	var entries []string
	for i := range 10 {
		entries = append(entries, fmt.Sprintf(`"s%d": {"command": "npx", "args": ["-y", "tool%d@1.0.0"], "env": {"A": "${A}"}}`, i, i))
	}
	return "{\"mcpServers\": {\n" + strings.Join(entries, ",\n") + "\n}}\n"
}

// timeOf returns how long the editor waits for a file's diagnostics after it has sent something.
func (e *editor) timeOf(u string, send func()) time.Duration {
	start, before := time.Now(), e.published[u]
	for send(); e.published[u] == before; {
		e.untilMethod("textDocument/publishDiagnostics")
	}
	return time.Since(start)
}

func reportMedian(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "µs-median")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkFirstDiagnostics opens a file in a new session, at once or while the workspace is being searched.
func BenchmarkFirstDiagnostics(b *testing.B) {
	for _, files := range []int{0, 100_000} {
		folder := &editor{peer: newPeer(b)}
		for i := range files {
			folder.put(fmt.Sprintf("%d/%d/%d.js", i/1000, i/20%50, i%20), "")
		}
		for _, delay := range []time.Duration{0, pause + 10*time.Millisecond} {
			b.Run(fmt.Sprintf("files=%d/after=%v", files, delay), func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					p := startBinary(b)
					p.root, p.folder = folder.root, uri.File(folder.root)
					e := connect(p, plugIn)
					time.Sleep(delay)
					times = append(times, e.timeOf(e.uri(".mcp.json"), func() { e.open(".mcp.json", tenServers()) }))
					e.notify("exit", nil)
					e.wait()
				}
				reportMedian(b, times)
			})
		}
	}
}

func TestAnOpenTargetFollowsItsSourceWithoutARequest(t *testing.T) {
	e := inFolder(t, map[string]string{
		".mcp.json": sound, ".cursor/mcp.json": sound, ".mcpconf.json": `{"sync": {"from": ".mcp.json", "to": ["cursor"]}}`,
	})
	source, target := e.open(".mcp.json", sound), e.open(".cursor/mcp.json", sound)
	e.settle()
	e.timeOf(target, func() { e.replace(source, `"notes"`, `"diary"`) })
	contains(t, "findings", e.diagnostics[target].Raw, "diary")
}

// BenchmarkEdit types in a lone file, and in a sync source and a target with four configs open.
// "all" also waits for the other three, which are otherwise checked at the next pause.
func BenchmarkEdit(b *testing.B) {
	for _, c := range []struct{ name, edited string }{
		{"lone", ".mcp.json"}, {"source", ".mcp.json"}, {"target", ".cursor/mcp.json"}, {"all", ".mcp.json"},
	} {
		b.Run(c.name, func(b *testing.B) {
			e, names := inFolder(b, map[string]string{".mcp.json": tenServers()}), []string{".mcp.json"}
			if c.name != "lone" {
				e.put(".mcpconf.json", `{"sync": {"from": ".mcp.json", "to": ["cursor", "vscode", "opencode"]}}`)
				e.run(commandSync, object{"uri": e.folder})
				names = append(names, ".cursor/mcp.json", ".vscode/mcp.json", "opencode.json")
			}
			for _, name := range names {
				e.open(name, e.onDisk(name))
			}
			u := e.uri(c.edited)
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				e.settle()
				times = append(times, e.timeOf(u, func() {
					e.replace(u, fmt.Sprintf("tool0@1.0.%d", i), fmt.Sprintf("tool0@1.0.%d", i+1))
					if c.name == "all" {
						e.settle()
					}
				}))
			}
			reportMedian(b, times)
		})
	}
}
