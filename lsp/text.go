package lsp

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plain keeps text from a config on one line, and stops it from acting as
// a terminal escape, a change of writing direction or a link in a notification.
func plain(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "](", "] (")
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isHidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isHidden(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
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

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// listed names at most four things.
func listed(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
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
	punctuation = regexp.MustCompile(`[[:punct:]]`)
	// markup matches a code block, a code span, an escape, or the marks of bold text.
	markup = regexp.MustCompile("(?m)^```+\\w*\n((?s).*?)\n```+$|``+ (.*?) ``+|`([^`]*)`|\\\\([[:punct:]])|\\*\\*")
)

func escapeMarkdown(text string) string { return punctuation.ReplaceAllString(text, `\$0`) }

func withoutMarkdown(text string) string { return markup.ReplaceAllString(text, "$1$2$3$4") }
