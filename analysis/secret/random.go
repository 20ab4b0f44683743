package secret

import (
	"slices"
	"strings"

	"mcpconf/analysis/lazy"
)

// followers holds, for each letter, those that often follow it in English and in identifiers.
var followers = [26]string{
	"bcdgiklmnprstuvwy", "aeilorsuy", "aehikloprtu", "abeiorsu", "abcdfglmnpqrstvwxy", "aeilortuy", "aehilnorsu", "aeiortu",
	"abcdefglmnoprstvxz", "aeosu", "aeis", "adeiostuy", "abceiopsu", "acdefgikostuvy", "abcdfgjklmnprstuvwx", "aehilorstuy", "lu",
	"acdegikmnostuvy", "acehiklopqtuwy", "acehiloprsuy", "abcdegilmnprst", "aeio", "aehinos", "aept", "nops", "aeo",
}

// surprises counts the neighbours in a run of letters and digits that words seldom have, and all pairs that are not two digits.
// About two pairs in three are surprising in random text, and fewer than one in five in names.
func surprises(run string) (count, pairs int) {
	for i := 1; i < len(run); i++ {
		a, b := run[i-1], run[i]
		if isDigit(a) && isDigit(b) {
			continue
		}
		pairs++
		startsWord := i+2 < len(run) && isLower(run[i+1]) && isLower(run[i+2])
		switch {
		case a == b:
		case isDigit(a) || isDigit(b):
			count++
		case isLower(a) && isUpper(b):
			if !startsWord {
				count++
			}
		case strings.IndexByte(followers[a|0x20-'a'], b|0x20) < 0:
			count++
		}
	}
	return count, pairs
}

// advisoryID matches the id of a published advisory, which is random and no secret.
var advisoryID = lazy.Regexp(`\bGHSA(-[2-9cfghjmpqrvwx]{4}){3}\b`)

// isRandom reports whether a text, or a good part of it, was made by chance and not of words.
func isRandom(text string) bool {
	if strings.Contains(text, "GHSA-") {
		text = advisoryID().ReplaceAllString(text, "")
	}
	allCount, allPairs := 0, 0
	for start := 0; start < len(text); start++ {
		end := skip(text, start, isAlphanumeric)
		count, pairs := surprises(text[start:end])
		isJumble := end-start >= 8 && count >= 4 && count*3 >= pairs
		if isJumble || isHexNumber(text[start:end]) || isUUID(text[start:min(len(text), start+uuidLength)]) {
			return true
		}
		allCount += count
		allPairs += pairs
		start = end
	}
	return strings.ContainsAny(text, "0123456789") && allCount >= 6 && allCount*5 >= allPairs*2
}

// isCounting reports whether a text mostly runs through the digits and the alphabet, as examples do: abc123def456, a1b2c3d4e5f6.
func isCounting(text string) bool {
	var digit, letter byte
	steps, length := 0, 0
	for i := range len(text) {
		if !isAlphanumeric(text[i]) {
			continue
		}
		c := text[i] | 0x20 // in lower case
		last := &letter
		if isDigit(c) {
			last = &digit
		}
		wraps := c == '0' && *last == '9'
		if wraps || c == *last+1 {
			steps++
		}
		*last = c
		length++
	}
	return length >= shortestToken && steps*4 >= length*3
}

// isSlug reports whether a text is short words in lower case, whose abbreviations may look random: k8s-gpt4o-mcp-srv2.
func isSlug(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == '_' })
	isLong := func(word string) bool { return len(word) >= 8 }
	return len(words) > 2 && text == strings.ToLower(text) && !slices.ContainsFunc(words, isLong) && !all(strings.Join(words, ""), isHex)
}

func isHexNumber(run string) bool {
	run = strings.TrimPrefix(run, "0x")
	return len(run) >= 16 && all(run, isHex) && !all(run, isDigit) && !all(run, isLetter)
}

const uuidLength = 36

func isUUID(text string) bool {
	if len(text) != uuidLength || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return false
	}
	digits := strings.ReplaceAll(text, "-", "")
	return all(digits, isHex) && strings.Trim(digits, "0") != ""
}

// isOpaque reports whether a text is one random word, with more kinds of character than the ids that are hex or all in one case.
func isOpaque(text string) bool {
	isOneWord := all(text, isBase64) && !strings.Contains(strings.TrimRight(text, "="), "=")
	return isOneWord && text != strings.ToLower(text) && text != strings.ToUpper(text) && isRandom(text)
}
