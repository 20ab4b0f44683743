package secret

import (
	"regexp"
	"strings"
	"sync"
)

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(` +
		`your[-_ ][a-z][a-z0-9_ -]*[a-z0-9]|your(?:user)?name|your(?:api)?(?:key|token|password)` +
		`|[a-z_-]+[-_]here|(?:replace|change)[-_]?(?:me|this|with[a-z_-]*)|path[/\\_-]to[/\\_-]|x{6,}|placeholder` +
		`)`)
})

var angledPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[A-Za-z][A-Za-z0-9 _./-]{1,60}>`) })

// Placeholder returns the part of text that stands in for a value still to be filled in, or "".
func Placeholder(text string) string {
	if strings.Contains(text, "<") && !strings.Contains(text, "</") && !strings.Contains(text, "?<") && !strings.Contains(text, "?P<") {
		if angled := angledPattern().FindString(text); angled != "" {
			return angled
		}
	}
	if !mayHoldPlaceholder(text) {
		return ""
	}
	at := placeholderPattern().FindStringSubmatchIndex(text)
	if at == nil {
		return ""
	}
	found := text[at[2]:at[3]]
	if last := found[len(found)-1]; at[3] < len(text) && isLetter(last) && isLetter(text[at[3]]) {
		return "" // the start of a longer word
	}
	return found
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// mayHoldPlaceholder is a quick test that spares most text the regular expression.
func mayHoldPlaceholder(text string) bool {
	for i := 0; i+4 <= len(text); i++ {
		switch string([]byte{text[i] | 0x20, text[i+1] | 0x20, text[i+2] | 0x20, text[i+3] | 0x20}) {
		case "your", "here", "repl", "chan", "path", "xxxx", "plac":
			return true
		}
	}
	return false
}
