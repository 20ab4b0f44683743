package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/secret"
)

// Unified returns the diff of a change to the file shown as name, with its secrets masked.
func Unified(name string, change plan.Change) string {
	name = Plain(name)
	from, to := "a/"+name, "b/"+name
	if change.Create {
		from = "/dev/null"
	}
	if change.Delete {
		to = "/dev/null"
	}
	if strings.Contains(change.Before, "\x00") && change.Before != change.After {
		return fmt.Sprintf("Binary files %s and %s differ\n", from, to)
	}

	// Compare the real texts and show the masked ones, or a secret that changes would not show at all.
	edits := udiff.Lines(change.Before, change.After)
	before, after := secret.MaskBoth(change.Before, change.After)
	shift := 0
	for i, edit := range edits {
		edits[i].New = after[edit.Start+shift:][:len(edit.New)]
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	diff, err := udiff.ToUnified(from, to, before, edits, udiff.DefaultContextLines)
	if err != nil {
		panic(err) // the edits come from the same library, and masking keeps every offset
	}
	return diff
}

// Diff writes a unified diff. Tabs and line ends stay, so that one without secrets can be applied as a patch.
func (s Style) Diff(w io.Writer, diff string) {
	terminalActsOn := func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	colors := map[byte]string{'+': green, '-': red, '@': cyan}
	number := 0
	for line := range strings.Lines(diff) {
		color := colors[line[0]]
		number++
		if number <= 2 { // the names of the two files
			color = bold
		}
		text := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		fmt.Fprint(w, s.paint(color, defuse(diag.Escape(text, terminalActsOn))), line[len(text):])
	}
}
