package secret

import (
	"regexp"
	"strings"
	"sync"
)

const asked = `(?:key|token|secret|password|id|url|path|value|name|string)`

// Each pattern has the placeholder in its one group. They are compiled on first use, which most files never come to.
var placeholders = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?:^|[^A-Za-z?])(<[A-Za-z][A-Za-z0-9 _./-]{1,60}>)`),
		regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(your[-_ ][a-z][a-z0-9_ -]*[a-z0-9]|your(?:user|api)?` + asked +
			`|[a-z_-]*` + asked + `[-_](?:goes[-_])?here|(?:replace|change)[-_]?(?:me|this|with[a-z_-]*)` +
			`|(?:insert|enter|paste)[-_][a-z_-]*` + asked + `|path[/\\_-]to|users[/\\]username)(?:$|[^a-z])`),
		regexp.MustCompile(`(?i)(?:^|[-_ =:])(x{3,}|placeholder)$`),
		regexp.MustCompile(`^(?:Bearer )?(TODO|\[[A-Z][A-Z_ -]{3,}\]|[a-z_-]{2,8}[-_]\.\.\.)$`),
	}
})

// Placeholder returns the part of text that stands in for a value still to be filled in, or "".
func Placeholder(text string) string {
	if !mayHoldPlaceholder(text) || strings.Contains(text, "</") {
		return ""
	}
	for _, pattern := range placeholders() {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	return ""
}

// mayHoldPlaceholder is a quick test that spares most text the regular expressions.
func mayHoldPlaceholder(text string) bool {
	for i := 0; i+4 <= len(text); i++ {
		switch string([]byte{text[i] | 0x20, text[i+1] | 0x20, text[i+2] | 0x20, text[i+3] | 0x20}) {
		case "your", "here", "repl", "chan", "path", "plac", "inse", "ente", "past", "user", "todo":
			return true
		}
	}
	return strings.ContainsAny(text, "<[") || strings.Contains(text, "xxx") || strings.Contains(text, "XXX") || strings.HasSuffix(text, "...")
}
