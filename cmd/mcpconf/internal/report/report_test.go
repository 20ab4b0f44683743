package report

import (
	"io"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpconf/analysis/check"
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/live/probe"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"
)

func fileWith(path, text string, found ...diag.Finding) []File {
	return []File{NewFile(path, "acme", found, func(path string) Source { return Source{path, path, text} })}
}

func spanOf(text, part string) syntax.Span {
	start := strings.Index(text, part)
	return syntax.Span{Start: start, End: start + len(part)}
}

func TestPositionAndExcerpt(t *testing.T) {
	long := strings.Repeat("é", 500)
	for name, test := range map[string]struct {
		text         string
		at           position
		line, carets string
	}{
		"crlf":    {"a\r\nb BAD c\r\nd", position{2, 3}, "b BAD c", "  ^^^"},
		"lone cr": {"a\rBAD", position{2, 1}, "BAD", "^^^"},
		"bom":     {"\ufeffBAD", position{1, 1}, "BAD", "^^^"},
		"tab":     {"\tBAD", position{1, 2}, "    BAD", "    ^^^"},
		"wide":    {"日😀e\u0301BAD", position{1, 5}, "日😀e\u0301BAD", "     ^^^"},
		"control": {"\x1b\xff\u202eBAD", position{1, 4}, `\x1b\xff\u202eBAD`, "              ^^^"},
		"long": {long + "BAD" + long, position{1, 501},
			"..." + strings.Repeat("é", 40) + "BAD" + strings.Repeat("é", 77) + "...", strings.Repeat(" ", 43) + "^^^"},
	} {
		span := spanOf(test.text, "BAD")
		line, carets := excerpt(test.text, span)
		if at := locate(test.text, []syntax.Span{span})(span).Start; at != test.at || line != test.line || carets != test.carets {
			t.Errorf("%s: got %v\n%s\n%s\nwant %v\n%s\n%s", name, at, line, carets, test.at, test.line, test.carets)
		}
	}
}

func TestEverySpanHasACaret(t *testing.T) {
	text := "\ufeff{\"日\":\r\n\t1}\n"
	for start := range len(text) + 2 {
		for end := start; end < len(text)+2; end++ {
			if line, carets := excerpt(text, syntax.Span{Start: start, End: end}); !strings.HasSuffix(carets, "^") || strings.ContainsAny(line, "\r\n") {
				t.Fatalf("%d-%d gives %q over %q", start, end, line, carets)
			}
		}
	}
}

func TestText(t *testing.T) {
	text := "{\n  \"a\": 1,\n  \"a\": 2\n}"
	files := fileWith("x.json", text, diag.Finding{
		Rule: "twice", Severity: "warning", Message: "again", Span: spanOf(text, `"a": 2`),
		Related: []diag.Related{{Path: "x.json", Span: spanOf(text, `"a"`), Message: "first here"}},
		Fixes:   []diag.Fix{{Title: "Remove", Safe: true}},
	})
	var out strings.Builder
	Style{}.CheckText(&out, files, true)
	want := `x.json:3:3: warning: again [twice]
  3 |   "a": 2
    |   ^^^^^^
  see x.json:2:3: first here

Checked 1 file: 1 warning.
1 can be fixed with --fix.
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestForeignTextStaysText(t *testing.T) {
	const nasty = "::stop-commands::x\n::error::y\r\x1b[2J\u009b\u202e ##[group]z"
	files := fileWith(nasty, nasty, diag.Finding{Rule: "r", Severity: "hint", Message: nasty, Pointer: nasty})
	generation := Generation{Diffs: true, Plan: plan.Plan{Source: nasty, Servers: []string{nasty}, Targets: []plan.Target{
		{
			Destination: plan.Destination{Path: nasty}, IsNew: true, Changes: []plan.Change{{Path: nasty, Create: true}},
			Variables: []string{nasty}, Losses: []plan.Loss{{Server: nasty, Loss: codec.Loss{Message: nasty}}},
		},
		{Destination: plan.Destination{Path: nasty}, Refusal: nasty},
	}}}
	generation.Name, generation.Mentions = path.Clean, []plan.Mention{{Path: nasty}}
	generation.Conflicts = []plan.Conflict{{Server: nasty, Message: nasty, Excepted: []string{"cursor"}}}
	probed := []probe.Trial{{
		Launch:   launch.Launch{Name: nasty},
		Result:   probe.Result{Lines: []string{nasty}, Prompts: []string{nasty}, Resources: []probe.Resource{{Name: nasty, URI: nasty}}},
		Exposure: launch.Exposure{Tools: []launch.Tool{{Name: nasty, ExposedAs: nasty + "2", Allowed: true}}, Notes: []string{nasty}},
	}}
	for name, write := range map[string]func(io.Writer){
		"text":   func(w io.Writer) { Style{}.CheckText(w, files, true) },
		"json":   func(w io.Writer) { CheckJSON(w, files, nil) },
		"sarif":  func(w io.Writer) { SARIF(w, files, nil, nil, "1") },
		"github": func(w io.Writer) { GitHub(w, files) },
		"diff": func(w io.Writer) {
			Style{}.Diff(w, Unified(nasty, plan.Change{Before: nasty + "\na", After: nasty + "\nb"}))
		},
		"generate":      func(w io.Writer) { Style{}.GenerateText(w, generation) },
		"generate json": func(w io.Writer) { GenerateJSON(w, generation) },
		"probe":         func(w io.Writer) { Style{}.ProbeText(w, probed) },
		"probe json":    func(w io.Writer) { ProbeJSON(w, probed) },
	} {
		var out strings.Builder
		write(&out)
		if !strings.Contains(out.String(), "stop-commands") {
			t.Errorf("%s drops the text:\n%s", name, &out)
		}
		for line := range strings.Lines(strings.TrimPrefix(out.String(), "::notice ")) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.ContainsAny(line, "\r\x1b\u009b\u202e") {
				t.Errorf("%s lets through %q", name, line)
			}
		}
	}
}

func TestMachineFormats(t *testing.T) {
	files := fileWith("a b,c:d%.json", "😀 BAD", diag.Finding{
		Rule: "r", Severity: "error", Message: "100% ${X} [see](1)", Pointer: "/a", Span: spanOf("😀 BAD", "BAD"),
	})
	var github, sarif, json strings.Builder
	GitHub(&github, files)
	SARIF(&sarif, files, nil, []check.Rule{{ID: "r"}}, "1")
	CheckJSON(&json, files, nil)
	annotation, _, _ := strings.Cut(github.String(), "\n")
	result := gjson.Get(sarif.String(), "runs.0.results.0")
	for _, pair := range [][2]string{
		{annotation, "::error file=a b%2Cc%3Ad%25.json,line=1,endLine=1,col=3,endColumn=6,title=mcpconf (r)::a b,c:d%25.json:1:3: 100%25 ${X} [see](1)"},
		{result.Get("message.text").Str, `100% ${{X}} \[see\](1)`},
		{result.Get("locations.0.physicalLocation|@ugly").Raw,
			`{"artifactLocation":{"uri":"./a%20b,c:d%25.json"},"region":{"endColumn":6,"endLine":1,"startColumn":3,"startLine":1}}`},
		{gjson.Get(json.String(), "files.0.diagnostics.0.[range.start.column,fixes,related]|@ugly").Raw, "[3,[],[]]"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got  %s\nwant %s", pair[0], pair[1])
		}
	}
}

func BenchmarkThousandFindingsOnOneLine(b *testing.B) {
	text := strings.Repeat(`"é": 12345678, `, 64_000)
	found := make([]diag.Finding, 1000)
	for i := range found {
		found[i].Span = syntax.Span{Start: i * 1024, End: len(text)}
	}
	for b.Loop() {
		Style{}.CheckText(io.Discard, fileWith("x.json", text, found...), true)
	}
}

func TestSARIFURIsResolve(t *testing.T) {
	for path, want := range map[string]string{
		"a b/.mcp.json": "a%20b/.mcp.json", "C:/x/.mcp.json": "file:///C:/x/.mcp.json", "/x": "file:///x", "a:b/c": "./a:b/c",
	} {
		if got := sarifURI(path); got != want {
			t.Errorf("%s gives %s", path, got)
		}
	}
}
