package paste

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

// TestCases reads the texts in testdata. A case is a comment, a text, and after "=> " its servers as Claude Code spells them, or the error.
func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var results []string
		for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n\n") {
			input, want, _ := strings.Cut(block, "\n=> ")
			_, text, _ := strings.Cut(input, "\n")
			got := described(text)
			if saved := described("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"); saved != got {
				t.Errorf("%s\nwith a BOM and CRLF: %s", input, saved)
			}
			if got != want && !*update {
				t.Errorf("%s\n got %s\nwant %s", input, got, want)
			}
			results = append(results, input+"\n=> "+got)
		}
		if *update {
			if err := os.WriteFile(name, []byte(strings.Join(results, "\n\n")+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func described(text string) string {
	if name := RegistryName(text); name != "" {
		return "look up " + name
	}
	snippet, err := Read(text)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, spec := range snippet.Specs {
		lines = append(lines, spelt(spec))
	}
	return strings.Join(append(lines, snippet.Notes...), "\n")
}
