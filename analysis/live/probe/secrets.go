package probe

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A shorter value, such as "1" or "dev", is masked only where it stands as a word.
	shortSecret = 8
	lineLength  = 400
)

// secrets holds every spelling of the values that no output may repeat.
type secrets []string

func (s *secrets) add(value string) {
	inJSON, _ := json.Marshal(value)
	inGo := strconv.Quote(value)
	spellings := []string{value, string(inJSON[1 : len(inJSON)-1]), inGo[1 : len(inGo)-1], url.QueryEscape(value), url.PathEscape(value)}
	for line := range strings.Lines(value) { // a key of several lines can be printed one line at a time
		spellings = append(spellings, strings.TrimSpace(line))
	}
	if scheme, token, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic") {
		spellings = append(spellings, token)
	}
	slices.Sort(spellings)
	for _, spelling := range slices.Compact(spellings) {
		if strings.TrimSpace(spelling) != "" {
			*s = append(*s, spelling)
		}
	}
}

// mask returns text[from:to] with "***" for each secret, also for one that the cut runs through.
func (s secrets) mask(text string, from, to int) string {
	hidden := make([]bool, to-from)
	for _, secret := range s {
		window := text[:min(len(text), to+len(secret))]
		for at := max(0, from-len(secret)); ; at++ {
			found := strings.Index(window[at:], secret)
			if found < 0 {
				break
			}
			at += found
			end := at + len(secret)
			isPartOfWord := inWord(text, at-1) || inWord(text, end)
			if len(secret) < shortSecret && isPartOfWord {
				continue
			}
			for i := max(at, from); i < min(end, to); i++ {
				hidden[i-from] = true
			}
		}
	}
	var out strings.Builder
	for i := range hidden {
		if !hidden[i] {
			out.WriteByte(text[from+i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString("***")
		}
	}
	return strings.ToValidUTF8(out.String(), "\ufffd")
}

func inWord(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	r := rune(text[i])
	isWordCharacter := r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	return r < utf8.RuneSelf && isWordCharacter
}

// line makes one short line of a server's text.
func (s secrets) line(text string) string {
	out := strings.ReplaceAll(s.mask(text, 0, min(len(text), lineLength)), "\n", " ")
	if len(text) > lineLength {
		out += "..."
	}
	return out
}
