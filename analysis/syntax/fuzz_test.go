package syntax

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

const sampleJSON = `{
  "mcpServers": {
    "files": {
      "command": "npx",
      "args": ["-y", "server", "C:\\data"],
      "env": {
        "TOKEN": "${TOKEN}",
        "NAME": "\u00e9 \ud83d\ude00"
      }
    },
    "web": {
      "url": "https://example.com/mcp",
      "timeout": 1.5e3,
      "tools": [
        "read",
        "write"
      ],
      "headers": {},
      "enabled": true
    }
  },
  "other": null
}
`

const sampleTOML = `# Settings
model = "small" # cheap
limits.soft = 1_000
limits.hard = 0x10

[mcp_servers.files]
command = 'npx'
args = [
  "-y", # quiet
  "C:\\data",
]
env.A = "1"
env.B = """
two \
  lines\u00e9"""

# The web one
[mcp_servers."web.site"]
url = "https://example.com/mcp"
http_headers = { X = "1", Y = ["a", { z = 1.5 }] }

[[profiles]]
name = "a"
[profiles.options]
fast = true
[[profiles]]

[mcp_servers.files.tools.read]
enabled = false
`

func seed(f *testing.F, suffix string, add func(text string)) {
	for _, name := range []string{"json-problems.txtar", "toml-problems.txtar", "edits.txtar"} {
		for _, file := range archive(f, name).Files {
			text := input(file.Data)
			for strings.HasPrefix(text, "> ") {
				text = text[nextLine(text, 0):]
			}
			if strings.HasSuffix(file.Name, suffix) {
				add(text)
			}
		}
	}
}

func checkInvariants(t *testing.T, d *Document) {
	t.Helper()
	inBounds := func(what string, s Span) {
		if s.Start < 0 || s.End < s.Start || s.End > len(d.Text) {
			t.Fatalf("%s %v is out of bounds in %q", what, s, d.Text)
		}
	}
	for n := range d.Root.All() {
		inBounds("a value", n.Span)
		inBounds("an extent", d.Extent(n))
		inBounds("a key", d.InnerKey(n, 0, len(n.Key)))
		inBounds("a content", d.Inner(n, len(n.Text)/2, len(n.Text)))
		if n.Broken && (len(d.Problems) == 0 || n.Parent != nil && !n.Parent.Broken) {
			t.Fatalf("%s is broken on its own in %q", n.Pointer(), d.Text)
		}
		if len(d.Problems) == 0 && n.form == inline && d.At(n.Span.Start) != n && d.At(n.Span.Start).Span.End != n.Span.Start {
			t.Fatalf("At misses %s in %q", n.Pointer(), d.Text)
		}
	}
	for i, comment := range d.Comments {
		inBounds("a comment", d.RemoveComment(comment).Span)
		if i > 0 && comment.Start < d.Comments[i-1].End {
			t.Fatalf("comments out of order in %q", d.Text)
		}
	}
	for _, p := range d.Problems {
		inBounds(p.Message, p.Span)
		for _, edit := range p.Edits {
			inBounds(p.Repair, edit.Span)
		}
		if _, err := join(append([]Edit{}, p.Edits...)); err != nil {
			t.Fatalf("%s: %v in %q", p.Repair, err, d.Text)
		}
	}
	for offset := range min(len(d.Text)+1, 1000) {
		d.At(offset)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(sampleJSON)
	seed(f, ".json", func(text string) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text string) {
		d := ParseJSON(text)
		checkInvariants(t, d)
		if !utf8.ValidString(text) || d.Root == nil && len(d.Problems) > 0 && d.Problems[0].Kind == Limit {
			return
		}
		strict := d.Root != nil && !d.BOM && len(d.Problems)+len(d.Comments)+len(d.TrailingCommas)+len(d.Placeholders) == 0
		if strict != json.Valid([]byte(text)) {
			t.Fatalf("valid = %v, unlike encoding/json: %q %v", strict, text, d.Problems)
		}
		var want any
		if json.Unmarshal([]byte(text), &want) == nil && !reflect.DeepEqual(d.Root.Any(), want) {
			t.Fatalf("got %v, want %v", d.Root.Any(), want)
		}
		if len(d.Problems) == 0 && len(d.Comments) > 0 {
			var edits []Edit
			for _, comment := range d.Comments {
				edits = append(edits, d.RemoveComment(comment))
			}
			bare := ParseJSON(Apply(text, edits))
			if len(bare.Problems)+len(bare.Comments) > 0 || !reflect.DeepEqual(bare.Root.Any(), d.Root.Any()) {
				t.Fatalf("without comments, %q became %q", text, bare.Text)
			}
		}
	})
}

// decodeTOML gives go-toml's reading of text, and nil for values that JSON lacks.
func decodeTOML(text string) (any, error) {
	decoded := map[string]any{}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, bom)), &decoded); err != nil {
		return nil, err
	}
	var plain any
	data, _ := json.Marshal(decoded)
	_ = json.Unmarshal(data, &plain)
	return plain, nil
}

func hasDate(d *Document) bool {
	for n := range d.Root.All() {
		if n.Kind == Date {
			return true
		}
	}
	return false
}

func FuzzTOML(f *testing.F) {
	f.Add(sampleTOML)
	seed(f, ".toml", func(text string) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text string) {
		d := ParseTOML(text)
		if checkInvariants(t, d); d.Root == nil {
			return
		}
		want, err := decodeTOML(text)
		if (err == nil) != (len(d.Problems) == 0) {
			t.Fatalf("go-toml says %v of %q, and we %v", err, text, d.Problems)
		}
		if want != nil && !hasDate(d) && !reflect.DeepEqual(d.Root.Any(), want) {
			t.Fatalf("got %v, want %v", d.Root.Any(), want)
		}
	})
}

func TestTruncation(t *testing.T) {
	for _, sample := range []string{sampleJSON, sampleTOML} {
		for end := range len(sample) {
			d := parse(sample[:end], sample == sampleTOML)
			if checkInvariants(t, d); len(d.Problems) > 1 {
				t.Errorf("%q gives %d problems: %s; %s", sample[max(0, end-30):end], len(d.Problems), d.Problems[0].Message, d.Problems[1].Message)
			}
		}
	}
}

// One lost character is one problem, and leaves the other server whole.
func TestOneDeletion(t *testing.T) {
	for sample, servers := range map[string][2]string{
		sampleJSON: {"/mcpServers/files", "/mcpServers/web"},
		sampleTOML: {"/mcp_servers/files", "/mcp_servers/web.site"},
	} {
		isTOML := sample == sampleTOML
		whole := parse(sample, isTOML)
		for i := range len(sample) {
			if !strings.ContainsRune(`"',:=[]{}`, rune(sample[i])) {
				continue
			}
			d := parse(sample[:i]+sample[i+1:], isTOML)
			place := sample[strings.LastIndexAny(sample[:i], "\r\n")+1:i] + "‸" + sample[i+1:lineEnd(sample, i)]
			if checkInvariants(t, d); len(d.Problems) > 1 {
				t.Errorf("%s gives %d problems: %s; %s", place, len(d.Problems), d.Problems[0].Message, d.Problems[1].Message)
			}
			for j, pointer := range servers {
				if other := find(d, servers[1-j]); whole.At(i).Within(find(whole, pointer)) && (other == nil || other.Broken) {
					t.Errorf("%s breaks %s", place, servers[1-j])
				}
			}
		}
	}
}
