package analysis_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/fixture"
	"mcpconf/analysis/syntax"
)

// checkInvariants returns a file's diagnostics, having tested what must hold for those of any file.
func checkInvariants(t *testing.T, project fixture.Project, path string) []diag.Finding {
	t.Helper()
	text := project.Text(path)
	check := func(text string) []diag.Finding {
		found, err := project.With(path, text).Checker().Check(path)
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	found := check(text)
	for i, d := range found {
		if d.Span.Start < 0 || d.Span.Start > d.Span.End || d.Span.End > len(text) {
			t.Fatalf("span out of bounds: %+v", d)
		}
		if i > 0 && d.Span == found[i-1].Span && !isAdvice(d) && !isAdvice(found[i-1]) && d.Rule != "out-of-sync" {
			t.Errorf("two findings for one mistake: %q and %q", found[i-1].Message, d.Message)
		}
		said := d.Message
		for _, fix := range d.Fixes {
			said += fix.Title
			after := applyFix(text, fix)
			again := check(after)
			if countLike(again, d) >= countLike(found, d) {
				t.Errorf("%q leaves %q:\n%s", fix.Title, d.Message, after)
			}
			if countRule(again, "syntax-error") > countRule(found, "syntax-error") {
				t.Errorf("%q breaks the file:\n%s", fix.Title, after)
			}
		}
		if madeUpSecret.MatchString(said) {
			t.Errorf("a secret is repeated: %s", said)
		}
	}
	if utf8.ValidString(text) {
		crlf := check(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n"))
		if !slices.EqualFunc(found, crlf, func(a, b diag.Finding) bool { return a.Message == b.Message && a.Pointer == b.Pointer }) {
			t.Errorf("CRLF changes the findings to %+v", crlf)
		}
	}
	for _, unsafe := range []bool{false, true} {
		checkFixing(t, project, path, found, unsafe)
	}
	return found
}

func checkFixing(t *testing.T, project fixture.Project, path string, found []diag.Finding, unsafe bool) {
	t.Helper()
	change, err := project.Checker().Fix(path, unsafe)
	if err != nil {
		t.Fatal(err)
	}
	if applyFix(change.Before, diag.Fix{Edits: change.Edits}) != change.After {
		t.Errorf("the edits do not give the result")
	}
	fixed := project.With(path, change.After).Checker()
	if again, _ := fixed.Fix(path, unsafe); len(again.Edits) > 0 {
		t.Errorf("fixes do not settle:\n%s", again.After)
	}
	// A safe fix may uncover a mistake that only an unsafe one repairs.
	if left, _ := fixed.Check(path); countErrors(left) > countErrors(found) && unsafe {
		t.Errorf("fixes add an error: %+v", left)
	}
	if countRule(found, "unsupported-comment") > 0 && unsafe || countRule(found, "syntax-error") > 0 {
		return
	}
	parse := syntax.ParseJSON
	if strings.HasSuffix(path, ".toml") {
		parse = syntax.ParseTOML
	}
	for _, comment := range parse(change.Before).Comments {
		inURL := strings.HasSuffix(change.Before[:comment.Start], ":") // one that was pasted without quotes
		if words := change.Before[comment.Start:comment.End]; !inURL && !strings.Contains(change.After, words) {
			t.Errorf("fixes lose the comment %q", words)
		}
	}
}

// Every credential in the test data has this in it.
var madeUpSecret = regexp.MustCompile(`EXAMPLE[-0-9a-z]`)

func applyFix(text string, fix diag.Fix) string {
	for _, edit := range slices.Backward(fix.Edits) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return text
}

func isAdvice(d diag.Finding) bool { return d.Severity == "info" || d.Severity == "hint" }

func countWhere(found []diag.Finding, test func(diag.Finding) bool) int {
	return len(found) - len(slices.DeleteFunc(slices.Clone(found), test))
}

func countErrors(found []diag.Finding) int {
	return countWhere(found, func(d diag.Finding) bool { return d.Severity == "error" })
}

func countRule(found []diag.Finding, rule string) int {
	return countWhere(found, func(d diag.Finding) bool { return d.Rule == rule })
}

func countLike(found []diag.Finding, like diag.Finding) int {
	return countWhere(found, func(d diag.Finding) bool { return d.Message == like.Message })
}
