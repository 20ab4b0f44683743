package launch

import (
	"maps"
	"testing"
)

func TestParseShellEnvFile(t *testing.T) {
	text := "\ufeff# notes\r\nA=a#b\r\nexport B = \"${A} \\\"q\\\" \\\\\" # notes\nC='${A} #'\nD=$SHELLS/x # notes\nE=two words\nF=\"one\ntwo\"\nG=\n"
	want := map[string]string{"A": "a#b", "B": `a#b "q" \`, "C": "${A} #", "D": "inherited/x", "F": "one\ntwo", "G": ""}
	if got := ParseShellEnvFile(text, func(string) string { return "inherited" }); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
