package model

import (
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]Var{
		"a ${A} b":                 {Form: Braced, Source: FromEnv, Name: "A", Start: 2, End: 6},
		"${A:-http://b}":           {Form: BracedDefault, Source: FromEnv, Name: "A", Default: "http://b", HasDefault: true, End: 14},
		"${A:-${B}/c}":             {Form: Nested, Source: FromEnv, Name: "A", Default: "${B}/c", HasDefault: true, End: 12},
		"${A-b}":                   {Form: Shell, Source: FromEnv, Name: "A", Default: "b", HasDefault: true, End: 6},
		"$${env:A}":                {Form: EnvColon, Source: FromEnv, Name: "A", Start: 1, End: 9},
		"{env:A:-b}":               {Form: CurlyDefault, Source: FromEnv, Name: "A", Default: "b", HasDefault: true, End: 10},
		"{file:{env:A}}":           {Form: CurlyFile, Source: FromFile, Name: "{env:A}", End: 14},
		"${{ secrets.A }}":         {Form: Garbled, Source: FromEnv, Name: "A", End: 16},
		"$input:a-b/c":             {Form: Garbled, Source: FromInput, Name: "a-b", End: 10},
		"$HOME/a":                  {Form: Bare, Source: FromEnv, Name: "HOME", End: 5},
		"pa$word":                  {Form: Bare, Source: FromEnv, Name: "word", Start: 2, End: 7, Doubtful: true},
		`%APPDATA%\a`:              {Form: Percent, Source: FromEnv, Name: "APPDATA", End: 9},
		"~/a":                      {Form: Tilde, Source: HomeFolder, End: 1},
		"${CLAUDE_PROJECT_DIR:-.}": {Form: BracedDefault, Source: ProjectFolder, Name: "CLAUDE_PROJECT_DIR", Default: ".", HasDefault: true, End: 24},
	} {
		if got := Scan(text); len(got) != 1 || got[0] != want {
			t.Errorf("Scan(%q) = %+v, want %+v", text, got, want)
		}
	}
	for _, text := range []string{"a~/b", "^a$", "$1", "%C3%A9%20", `{"env":"a"}`, "{env:}", "${}", strings.Repeat("${", 1<<19)} {
		if got := Scan(text); len(got) > 0 {
			t.Errorf("Scan(%.20q) = %+v, want nothing", text, got[0])
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"${A:-${B}/c}", "{file:{env:A}}", "$(a b) %A_B% $env:A", "${{ secrets.A }}", "~/${", "${A:-${"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, v := range Scan(text) {
			if v.Form == 0 || v.Start < end || v.End <= v.Start || v.End > len(text) || !strings.Contains(text[v.Start:v.End], v.Default) {
				t.Fatalf("Scan(%q) gives %+v", text, v)
			}
			end = v.End
		}
		if name := NameFor(text); !IsName(name) {
			t.Fatalf("NameFor(%q) = %q", text, name)
		}
	})
}
