package syntax

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestAt(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": {"b‸": 1}}`:                        "/a/b",
		`{"a": [1, "x‸"]}`:                        "/a/1",
		`{"a": { ‸ }}`:                            "/a",
		`{"a": {"b": ‸}}`:                         "/a/b",
		`{"a": {"com‸`:                            "/a/com",
		"{\n \"a\": {\n  ‸":                       "/a",
		"{\"a\": {\n\"‸\"\n\"b\": 1}}":            "/a/",
		"[a.b]\nc = 1\n\n‸\n[d]":                  "/a/b",
		"[a‸.b]\n":                                "/a",
		"[a.b]\ncom‸\n[d]":                        "/a/b/com",
		"[a]\nb = ‸\n":                            "/a/b",
		"[a]\nb = \"x‸\n":                         "/a/b",
		"[a]\nb = { c.d = 1, e = 2, c.f = [3‸] }": "/a/b/c/f/0",
	} {
		before, after, _ := strings.Cut(text, "‸")
		if got := parse(before+after, text[0] == '[').At(len(before)).Pointer(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestInner(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": "x ${B} y"}`:                             "${B}",
		`{"a": "\n\ud83d\ude00\u00e9\u0024{\u0042}\t"}`: `\u0024{\u0042}`,
		`a = 'C:\${B}'`:                                 "${B}",
		`a = "\U0001F600\x41${B}"`:                      "${B}",
		"a = \"\"\"\r\nx\\\n   ${B}\\\n y\"\"\"":        "${B}",
	} {
		d := parse(text, text[0] == 'a')
		n := d.Root.Get("a")
		start := strings.Index(n.Text, "${B}")
		if got := d.slice(d.Inner(n, start, start+4)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestEscape(t *testing.T) {
	d := ParseTOML("basic = \"\"\nliteral = ''\n")
	for _, c := range []struct{ key, text, want string }{
		{"basic", "<\\\"\x7f", `<\\\"\u007f true`},
		{"literal", `C:\x`, `C:\x true`},
		{"literal", "it's", " false"},
	} {
		if got, ok := d.Escape(d.Root.Get(c.key), c.text); fmt.Sprint(got, " ", ok) != c.want {
			t.Errorf("%q in %s: got %q, %v", c.text, c.key, got, ok)
		}
	}
}

func TestWhatTheHostJudges(t *testing.T) {
	d := ParseJSON(bom + `{"a": 1, /* c */ "a": -1e9999999, "b": [{env:X}, {file:./p},],}`)
	got := fmt.Sprint(d.BOM, len(d.Problems), len(d.Comments), len(d.TrailingCommas), len(d.Placeholders), len(d.Duplicates))
	if got != "true 0 1 2 2 1" || d.Root.Get("a").Float() != -math.MaxFloat64 {
		t.Errorf("got %s and %v", got, d.Root.Any())
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if d := ParseJSON(nested(MaxDepth)); len(d.Problems) > 0 {
		t.Errorf("at the limit: %s", d.Problems[0].Message)
	}
	for _, d := range []*Document{
		ParseJSON("[" + strings.Repeat("1,", MaxValues-1) + "]"),
		ParseTOML("a = [" + strings.Repeat("1,", MaxValues-2) + "]"),
		ParseTOML("a = '" + strings.Repeat(",.", 3*MaxValues) + "' # " + strings.Repeat(",", 3*MaxValues)),
	} {
		if len(d.Problems) > 0 {
			t.Errorf("at the limit: %s", d.Problems[0].Message)
		}
	}
	for i, d := range []*Document{
		ParseJSON(nested(MaxDepth + 1)),
		ParseJSON(strings.Repeat(`{"a":`, 1e6)),
		ParseJSON(strings.Repeat(" ", MaxSize+1)),
		ParseJSON("[" + strings.Repeat("1,", MaxValues) + "]"),
		ParseTOML("a = [" + strings.Repeat("1,", MaxValues-1) + "]"),
		ParseTOML("a = [" + strings.Repeat("1,", 8*MaxValues) + "]"),
		ParseTOML(strings.Repeat("a.", 8*MaxValues) + "a = 1"),
		ParseTOML("a = " + nested(MaxDepth)),
		ParseTOML("a = " + nested(1e6)),
		ParseTOML("[" + strings.Repeat("a.", 1e3) + "a]"),
		ParseTOML(strings.Repeat("a.", 1e3) + "a = 1"),
	} {
		if d.Root != nil || len(d.Problems) != 1 || d.Problems[0].Kind != Limit {
			t.Errorf("case %d: got %d problems", i, len(d.Problems))
		}
	}
	if got := len(ParseJSON("[" + strings.Repeat("1\n", 5000) + "]").Problems); got != maxProblems {
		t.Errorf("got %d problems", got)
	}
}

func TestLines(t *testing.T) {
	d := ParseJSON("[1,\n2,\r\n3,\r4]\r")
	for offset, want := range map[int]int{0: 1, 3: 1, 4: 2, 7: 2, 8: 3, 10: 3, 11: 4, 14: 5} {
		if got := d.Line(offset); got != want {
			t.Errorf("offset %d is on line %d, want %d", offset, got, want)
		}
	}
}

func TestEditsUseTheFilesLineEnd(t *testing.T) {
	edited := func(text string) string {
		d := ParseJSON(text)
		e := d.Edit()
		e.Add(d.Root, "moved", Members{{"a", d.Root.Get("a")}})
		e.Remove(d.Root.Get("a"))
		e.Set(d.Root.Get("c"), Members{{"d", 1}, {"e", 2}})
		edits, err := e.Edits()
		if err != nil {
			t.Fatal(err)
		}
		return Apply(text, edits)
	}
	const text = "{\n\t\"a\": {\n\t\t// note\n\t\t\"b\": 1\n\t},\n\t\"c\": {\n\t\t\"d\": 0\n\t}\n}\n"
	for _, newline := range []string{"\r\n", "\r"} {
		if got, want := edited(strings.ReplaceAll(text, "\n", newline)), strings.ReplaceAll(edited(text), "\n", newline); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNewFiles(t *testing.T) {
	members := Members{{"servers", Members{{"a.b", Members{{"args", []string{"-y", "<x>"}}, {"env", Members{{"N", 1}}}}}}}, {"v", 1.5}}
	wantJSON := `{
  "servers": {
    "a.b": {
      "args": ["-y", "<x>"],
      "env": {
        "N": 1
      }
    }
  },
  "v": 1.5
}
`
	wantTOML := `v = 1.5

[servers."a.b"]
args = ["-y", "<x>"]
env = { N = 1 }
`
	if got := NewJSON(members) + NewTOML(members); got != wantJSON+wantTOML {
		t.Errorf("got:\n%s", got)
	}
}

func manyServers() Members {
	var servers Members
	for i := range 1000 {
		servers = append(servers, Member{fmt.Sprint("server", i), Members{
			{"command", "npx"}, {"args", []string{"-y", "@scope/server"}}, {"env", Members{{"TOKEN", "${TOKEN}"}}},
		}})
	}
	return Members{{"servers", servers}}
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{"json": NewJSON(manyServers()), "toml": NewTOML(manyServers())} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				parse(text, name == "toml")
			}
		})
	}
}

// Each edit must cost the same, however large the object, the line or the string around it.
func BenchmarkManyEdits(b *testing.B) {
	for _, size := range []int{2000, 20000} {
		var members strings.Builder
		for i := range size {
			fmt.Fprintf(&members, `"k%d": {}, `, i)
		}
		d := ParseJSON("{\n" + members.String() + `"text": "` + strings.Repeat(`\t$A`, size) + `"}`)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				for i, member := range d.Root.Children[:size] {
					e := d.Edit()
					e.Rename(member, "new")
					e.Add(member, "a", 1)
					e.Splice(d.Inner(d.Root.Get("text"), 3*i+1, 3*i+3), "${A}")
					if _, err := e.Edits(); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func BenchmarkOneEdit(b *testing.B) {
	d := ParseJSON(NewJSON(manyServers()))
	server := d.Root.Get("servers", "server500")
	b.ReportAllocs()
	for b.Loop() {
		e := d.Edit()
		e.Add(server, "type", "stdio")
		if _, err := e.Edits(); err != nil {
			b.Fatal(err)
		}
	}
}
