package secret

import (
	"strings"

	"mcpconf/analysis/internal/model"
)

// Mask overwrites each secret in the text of a config, byte for byte, with asterisks.
// It goes by quotes and not by a parser, so that it works on a broken file, and it
// hides any literal under a secret's name, however weak.
func Mask(text string) string {
	masked := []byte(text)
	hide := func(offset int, matches []Match) {
		for _, match := range matches {
			for i := offset + match.Start; i < offset+match.End; i++ {
				if masked[i] != '\n' && masked[i] != '\r' {
					masked[i] = '*'
				}
			}
		}
	}
	name := "" // the word or string before the one in hand
	for at := 0; at < len(text); {
		start, end, next := token(text, at)
		at = next
		if start == end {
			continue
		}
		word := text[start:end]
		rest := strings.TrimLeft(text[next:min(len(text), next+40)], " \t")
		if strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=") {
			hide(start, find("", word, mayBeSecret))
			name = word
			continue
		}
		hide(start, find(name, word, mayBeSecret))
		switch {
		case model.IsBareOption(word):
			name = word
		case schemeLength(word+" ") != len(word)+1:
			name = ""
		}
	}
	return string(masked)
}

// Redact replaces each secret that shows by itself in a line of prose.
func Redact(text string) string { return replace(text, Find("", text)) }

// Hide replaces each possible secret in a value that is to be shown. Name is its key or option.
func Hide(name, text string) string { return replace(text, find(name, text, mayBeSecret)) }

func replace(text string, matches []Match) string {
	var out strings.Builder
	at := 0
	for _, match := range matches {
		out.WriteString(text[at:match.Start] + "***")
		at = match.End
	}
	return out.String() + text[at:]
}

func mayBeSecret(_, value string) bool {
	return isLiteral(value) && Placeholder(value) == "" && value != "true" && value != "false" && value != "null"
}

// token returns the content of the string or the bare word at an offset, and where to go on.
func token(text string, at int) (start, end, next int) {
	if quote := text[at]; quote == '"' || quote == '\'' {
		for end = at + 1; end < len(text) && text[end] != quote && text[end] != '\n'; end++ {
			if text[end] == '\\' && quote == '"' && end+1 < len(text) {
				end++
			}
		}
		return at + 1, end, min(end+1, len(text))
	}
	end = at
	for end < len(text) && isWord(rune(text[end])) {
		end++
	}
	return at, end, max(end, at+1)
}
