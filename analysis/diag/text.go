package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Invisible reports whether a character is a control, a line separator, or has no shape of its own.
func Invisible(r rune) bool {
	const joiner = '\u200d' // part of many emoji
	return !unicode.IsGraphic(r) && r != joiner
}

// Escape spells out invalid bytes and the chosen characters, so that text from a config or a server cannot act on what shows it.
func Escape(text string, chosen func(rune) bool) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, chosen) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isInvalid := r == utf8.RuneError && size == 1
		if isInvalid || chosen(r) {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "s"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
