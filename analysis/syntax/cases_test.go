package syntax

import (
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

var hexBytes = regexp.MustCompile(`«[0-9a-f]*»`)

// input reads a case's text, where «c2a0» stands for those bytes and a last «» for no final line end.
func input(data []byte) string {
	return hexBytes.ReplaceAllStringFunc(strings.TrimSuffix(string(data), "«»\n"), func(s string) string {
		decoded, _ := hex.DecodeString(strings.Trim(s, "«»"))
		return string(decoded)
	})
}

func archive(t testing.TB, name string) *txtar.Archive {
	a, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// golden runs the cases of an archive: each is a file, followed by one named "want".
func golden(t *testing.T, name string, run func(t *testing.T, text string, toml bool) string) {
	a := archive(t, name)
	for i := 0; i < len(a.Files); i += 2 {
		t.Run(a.Files[i].Name, func(t *testing.T) {
			got := run(t, input(a.Files[i].Data), strings.HasSuffix(a.Files[i].Name, ".toml"))
			if !strings.HasSuffix(got, "\n") {
				got += "«»\n"
			}
			if want := &a.Files[i+1].Data; *update {
				*want = []byte(got)
			} else if got != string(*want) {
				t.Errorf("got:\n%s\nwant:\n%s", got, *want)
			}
		})
	}
	if *update {
		if err := os.WriteFile(filepath.Join("testdata", name), txtar.Format(a), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func describe(t *testing.T, text string, toml bool) string {
	d := parse(text, toml)
	checkInvariants(t, d)
	var b strings.Builder
	var edits []Edit
	for _, p := range d.Problems {
		fmt.Fprintf(&b, "%d: %s", strings.Count(text[:p.Span.Start], "\n")+1, p.Message)
		if p.Repair != "" {
			fmt.Fprintf(&b, " [%s, safe=%v]", p.Repair, p.Safe)
		}
		b.WriteString("\n")
		edits = append(edits, p.Edits...)
	}
	var whole []string
	for n := range d.Root.All() {
		if n.Parent != nil && n.Parent.Broken && !n.Broken {
			whole = append(whole, n.Pointer())
		}
	}
	if len(whole) > 0 {
		fmt.Fprintln(&b, "whole:", strings.Join(whole, " "))
	}
	if len(edits) > 0 {
		repaired := Apply(text, edits)
		if left := parse(repaired, toml).Problems; len(left) > 0 {
			t.Errorf("after the repair: %s", left[0].Message)
		}
		b.WriteString(repaired)
	}
	return b.String()
}

// alsoCRLF checks that a case gives the same result with Windows line ends.
func alsoCRLF(run func(*testing.T, string, bool) string) func(*testing.T, string, bool) string {
	return func(t *testing.T, text string, toml bool) string {
		got := run(t, text, toml)
		if !strings.Contains(text, "\x00") && !strings.Contains(got, `\n`) {
			if crlf := run(t, strings.ReplaceAll(text, "\n", "\r\n"), toml); strings.ReplaceAll(crlf, "\r\n", "\n") != got {
				t.Errorf("with CRLF:\n%q", crlf)
			}
		}
		return got
	}
}

func TestProblems(t *testing.T) {
	golden(t, "json-problems.txtar", alsoCRLF(describe))
	golden(t, "toml-problems.txtar", alsoCRLF(describe))
}

func find(d *Document, pointer string) *Node {
	for n := range d.Root.All() {
		if n.Pointer() == pointer {
			return n
		}
	}
	return nil
}

// perform runs the operations at the top of a case on the text below them.
func perform(t *testing.T, text string, toml bool) string {
	var operations []string
	for strings.HasPrefix(text, "> ") {
		operations, text = append(operations, text[2:lineEnd(text, 0)]), text[nextLine(text, 0):]
	}
	d := parse(text, toml)
	e := d.Edit()
	for _, operation := range operations {
		operation, literal, _ := strings.Cut(operation, " = ")
		words := strings.Fields(operation)
		n, value := find(d, strings.TrimSuffix(words[1], "/")), ParseJSON(literal).Root
		if strings.HasPrefix(literal, "/") {
			value = find(d, literal)
		}
		switch words[0] {
		case "set":
			e.Set(n, value)
		case "rename":
			e.Rename(n, words[2])
		case "remove":
			e.Remove(n)
		case "add":
			e.Add(n, words[2], value)
		default:
			index, err := strconv.Atoi(strings.TrimPrefix(words[0], "insert@"))
			if err != nil {
				t.Fatal(err)
			}
			e.Insert(n, index, words[2], value)
		}
	}
	edits, err := e.Edits()
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	result := Apply(text, edits)
	if strings.Contains(text, "\r\n") && strings.Count(result, "\n") != strings.Count(result, "\r\n") {
		t.Errorf("mixed line ends: %q", result)
	}
	if left := parse(result, toml).Problems; len(left) > len(d.Problems) {
		t.Errorf("after the edit: %s", left[0].Message)
	}
	return result
}

func TestEdits(t *testing.T) { golden(t, "edits.txtar", alsoCRLF(perform)) }
