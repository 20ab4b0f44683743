package record_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/record"
	"mcpconf/analysis/syntax"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r", "")
}

func specs(text string, h *host.Host) (all []codec.Spec) {
	for _, s := range codec.Decode(syntax.ParseJSON(text).Root, h, "").Servers {
		all = append(all, codec.IntendedMeaning(s, h))
	}
	return all
}

// version1.record is as people have it in their repositories. It is never regenerated.
func TestVersion1StaysAsItIs(t *testing.T) {
	r := record.Record{}
	for _, spec := range specs(readFile(t, "source.json"), host.ByID("gemini-cli")) {
		r.Note(spec)
	}
	r.Add("script", record.Part{Kind: record.OffIn, Name: "cursor"})
	if want := readFile(t, "version1.record"); r.String() != want {
		t.Errorf("got\n%s\nwant\n%s", r, want)
	}
}

func TestHowTheFileWasSavedDoesNotMatter(t *testing.T) {
	clean := readFile(t, "version1.record")
	backwards := strings.Split(clean, "\n")
	slices.Reverse(backwards)
	for name, text := range map[string]string{
		"clean":          clean,
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"union merge":    clean + "\ufeff" + clean,
		"any order":      strings.Join(backwards, "\n"),
		"spaces":         strings.ReplaceAll(clean, "\ndb ", " \n\n  db\t"),
	} {
		if r, err := record.Parse(text); err != nil || r.String() != clean {
			t.Errorf("%s: %v\n%s", name, err, r)
		}
	}
}

func TestAnyNameComesBack(t *testing.T) {
	for _, name := range []string{"", "mcpconf", "a b", `a"b\`, "a\nb", "<<<<<<<", "\ufeff", "a\u00a0", "#"} {
		part := record.Part{Kind: record.Variable, Name: name}
		r := record.Record{}
		r.Add(name, part)
		if back, err := record.Parse(r.String()); err != nil || !back[name].Has(part) {
			t.Errorf("%q: %v\n%s", name, err, r)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "does not start with",
		"db env A\n":                       "does not start with",
		"mcpconf record 2\nnew kind\n":     "newer",
		"new kind\nmcpconf record 2\n":     "newer",
		"mcpconf record 1\ndb env\n":       "mistake at line 2",
		"mcpconf record 1\ndb off now\n":   "mistake at line 2",
		"mcpconf record 1\nthis is junk\n": "mistake at line 2",
		"mcpconf record 1\n\"\\x\" off\n":  "mistake at line 2",
		"mcpconf record 1\n<<<<<<< HEAD\na off\n=======\nb off\n>>>>>>> other\n": "merge conflict at line 2",
	} {
		if r, err := record.Parse(text); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestIdentity(t *testing.T) {
	spec := func(entry string) codec.Spec {
		return specs(`{"mcpServers": {"a": `+entry+`}}`, host.ByID("gemini-cli"))[0]
	}
	for _, c := range []struct {
		source, target string
		same           bool
	}{
		{`{"command": "npx", "args": ["db@1"]}`, `{"command": "cmd", "args": ["/c", "npx", "-y", "db@2", "--x"]}`, true},
		{`{"command": "npx", "args": ["db"]}`, `{"command": "npx", "args": ["other"]}`, false},
		{`{"command": "node", "args": ["a.js"]}`, `{"command": "node", "args": ["/work/a.js"]}`, true},
		{`{"command": "node", "args": ["a.js"]}`, `{"command": "node", "args": ["b.js"]}`, false},
		{`{"url": "https://a.example/mcp"}`, `{"command": "npx", "args": ["-y", "mcp-remote", "https://A.example/v2"]}`, true},
		{`{"url": "https://a.example/mcp"}`, `{"url": "https://b.example/mcp"}`, false},
		{`{"url": "${U}/mcp"}`, `{"url": "<U>/mcp"}`, true},
		{`{"url": "${U:-https://a.example}/mcp"}`, `{"url": "https://a.example/mcp"}`, true},
		{`{"command": "java", "args": ["-jar", "db-1.2.jar"]}`, `{"command": "java", "args": ["-Xmx1g", "-jar", "lib/db-1.3.jar"]}`, true},
		{`{"command": "java", "args": ["-jar", "a.jar"]}`, `{"command": "java", "args": ["-jar", "b.jar"]}`, false},
		{`{"command": "go", "args": ["run", "a.example/db@v1"]}`, `{"command": "go", "args": ["run", "a.example/db@latest"]}`, true},
		{`{"command": "npm", "args": ["run", "a"]}`, `{"command": "npm", "args": ["run", "b"]}`, false},
		{`{"command": "npx", "args": ["tsx", "a.ts"]}`, `{"command": "npx", "args": ["tsx", "b.ts"]}`, false},
		{`{"command": "npx", "args": ["@smithery/cli", "run", "@a/x"]}`, `{"command": "npx", "args": ["@smithery/cli", "run", "@a/y"]}`, false},
		{`{"command": "db"}`, `{"timeout": 5000}`, false},
	} {
		r := record.Record{}
		r.Note(spec(c.source))
		if r["a"].Identifies(spec(c.target)) != c.same {
			t.Errorf("%s and %s: want same = %v", c.source, c.target, c.same)
		}
	}
}
