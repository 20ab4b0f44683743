package project

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

// The verdicts are those of git check-ignore.
func TestGitIgnored(t *testing.T) {
	for _, c := range []struct {
		lines, name string
		want        bool
	}{
		{"a[[:digit:]]", "a1", true},
		{"a[[:digit:]]", "ab", false},
		{"[![:upper:][:punct:]]z", "az", true},
		{"[![:upper:][:punct:]]z", "_z", false},
		{`foo\ `, "foo ", true},
		{`foo\  `, "foo ", true},
		{`foo\ `, "foo", false},
		{"foo  \r\n", "foo", true},
		{`\#a`, "#a", true},
		{"{a,b}", "a", false},
		{`\{a}`, "{a}", true},
		{"*", "a/b", true},
		{"*.json\n!a.json", "b/a.json", false},
		{"!a.json\n*.json", "b/a.json", true},
		{"out/\n!out/a", "out/a", true},
		{"out/", "out", false},
		{"/a", "b/a", false},
		{"a/**/généré[ab]*", "a/générébis", true},
		{"[ab]c[de]", "bce", true},
	} {
		p := Project{FS: fstest.MapFS{"p/.git/HEAD": {}, "p/.gitignore": {Data: []byte(c.lines)}}}
		if got := p.GitIgnored("p/" + c.name); got != c.want {
			t.Errorf("%q and %q: got %v", c.lines, c.name, got)
		}
	}
}

// manyRules has lines of every usual form, most of whose text they share.
func manyRules(n int) *ignoreFile {
	var text strings.Builder
	forms := []string{"build-#/", "*.cache#", "generated-#-*", "/packages/p#/dist", "**/tmp-#/**", "*-#-backup*", "log[0-9]-#"}
	for i := range n {
		text.WriteString(strings.ReplaceAll(forms[i%len(forms)], "#", fmt.Sprint(i)) + "\n")
	}
	p := Project{FS: fstest.MapFS{"p/.gitignore": {Data: []byte(text.String())}}}
	return p.ignoreRules("p")
}

func TestAPathMeetsFewOfManyRules(t *testing.T) {
	rules := manyRules(20_000)
	for fragment, sharers := range rules.byFragment {
		if len(sharers) > 3 {
			t.Errorf("%d rules are tried for a path with %q", len(sharers), fragment)
		}
	}
	for name, want := range map[string]bool{"build-7000": true, "build-7001": false, "a/x.cache7001": true, "packages/p7003/dist": true} {
		if got := rules.ignores("p/"+name, true); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func BenchmarkIgnoreRulesAndFolders(b *testing.B) {
	for _, n := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				rules := manyRules(n)
				for i := range n {
					rules.ignores(fmt.Sprint("p/packages/p", i), true)
				}
			}
		})
	}
}
