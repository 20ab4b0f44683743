package lsp

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/lazy"
)

// plain keeps text from a config on one line, and stops it from acting as
// a terminal escape, a change of writing direction or a link in a notification.
func plain(text string) string {
	return strings.ReplaceAll(diag.Escape(text, diag.Invisible), "](", "] (")
}

func plainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = plain(line)
	}
	return strings.Join(lines, "\n")
}

func sentence(text string) string {
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return capital(text)
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// listed names at most four things.
func listed(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	return diag.List(names, "and")
}

// shorten cuts a text between two words.
func shorten(text string, width int) string {
	runes := []rune(text)
	if len(runes) <= width {
		return text
	}
	text = string(runes[:width-3])
	if space := strings.LastIndex(text, " "); space > 0 {
		text = text[:space]
	}
	return strings.TrimRight(text, ",;:") + "..."
}

var (
	punctuation = lazy.Regexp(`[[:punct:]]`)
	// markup matches a code block, a code span, an escape, or the marks of bold text.
	markup = lazy.Regexp("(?m)^```+\\w*\n((?s).*?)\n```+$|``+ (.*?) ``+|`([^`]*)`|\\\\([[:punct:]])|\\*\\*")
)

func escapeMarkdown(text string) string { return punctuation().ReplaceAllString(text, `\$0`) }

func withoutMarkdown(text string) string { return markup().ReplaceAllString(text, "$1$2$3$4") }
