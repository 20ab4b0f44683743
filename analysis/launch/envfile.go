package launch

import "strings"

var envEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r")

// ParseEnvFile reads NAME=value lines as the hosts do, which the Go libraries do not: "$" is plain text,
// a backslash escapes only "n" and "r" in double quotes, and a line that makes no sense is skipped.
// With multiline, a quoted value can go on in the following lines.
func ParseEnvFile(text string, multiline bool) map[string]string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	values := map[string]string{}
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		name, value := cutOutsideQuotes(line, "=:")
		if isAssignment := name != line && !strings.HasPrefix(strings.TrimSpace(name), "#"); !isAssignment {
			text = rest
			continue
		}
		if start := strings.TrimLeft(text[len(name)+1:], " \t"); multiline && start != "" && isQuote(start[0]) {
			if end := closingQuote(start); end > 0 {
				after, next, _ := strings.Cut(start[end:], "\n")
				value, rest = start[:end]+after, next
			}
		}
		value, _ = cutOutsideQuotes(value, "#")
		name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))
		values[name] = unquote(strings.TrimSpace(value))
		text = rest
	}
	return values
}

func isQuote(b byte) bool { return strings.IndexByte("\"'`", b) >= 0 }

// closingQuote returns the index of the quote that ends the one which text starts with, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] && text[i-1] != '\\' {
			return i
		}
	}
	return -1
}

// cutOutsideQuotes splits text at the first of the separators that is not quoted.
func cutOutsideQuotes(text, separators string) (before, after string) {
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(separators, text[i]) >= 0 {
			return text[:i], text[i+1:]
		}
		if isQuote(text[i]) {
			length := closingQuote(text[i:])
			if length < 0 {
				break
			}
			i += length
		}
	}
	return text, ""
}

func unquote(value string) string {
	if len(value) < 2 || !isQuote(value[0]) || value[len(value)-1] != value[0] {
		return value
	}
	if value[0] == '"' {
		value = envEscapes.Replace(value)
	}
	return value[1 : len(value)-1]
}
