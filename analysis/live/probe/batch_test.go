package probe

import "testing"

func TestBatchLine(t *testing.T) {
	for arg, want := range map[string]string{
		"@scope/pkg": `@scope/pkg`,
		"":           `""`,
		"?a=1&b=2":   `"?a=1&b=2"`,
		"x>made.txt": `"x>made.txt"`,
		`a"&b`:       `"a""&b"`,
		`C:\a b\`:    `"C:\a b\\"`,
		`a\"b`:       `"a\\""b"`,
		"%PATH%":     `"%%cd:~,%PATH%%cd:~,%"`,
	} {
		if got, err := batchLine(`C:\my tools\npx.cmd`, []string{arg}); err != nil || got != `"C:\my tools\npx.cmd" `+want {
			t.Errorf("%q gives %s, %v; want %s", arg, got, err, want)
		}
	}
	if _, err := batchLine("npx.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line break was accepted")
	}
}
