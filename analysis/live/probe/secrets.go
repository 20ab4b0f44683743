package probe

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	credentials "mcpconf/analysis/secret"
)

const (
	// A shorter value, such as "1" or "dev", is masked only where it stands as a word.
	shortSecret = 8
	lineLength  = 400
	pieceLength = 8
	// A server that shows a token as "abcd...wxyz" keeps at least this much of an end.
	shortestEnd = 4
	// longestInPieces bounds the memory for a value that is a whole file.
	longestInPieces = 8 << 10
)

// secrets holds every spelling of the values that no output may repeat.
type secrets struct {
	whole []string
	// pieces are all the runs of pieceLength bytes in a credential and in any value's Base64 or hex.
	// They find one that is cut short, wrapped, or encoded along with other text.
	pieces map[string]bool
}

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
			s.whole = append(s.whole, spelling)
		}
	}

	value = value[:min(len(value), longestInPieces)]
	for _, credential := range credentials.Suspects("token", value) { // not a path or a URL, whose parts a message needs
		s.addPieces(credential)
		s.addEnds(credential)
	}
	for shift := range min(3, len(value)) { // Base64 differs with where in a group of three bytes the value starts
		s.addPieces(base64.RawStdEncoding.EncodeToString([]byte(value[shift:])))
		s.addPieces(base64.RawURLEncoding.EncodeToString([]byte(value[shift:])))
	}
	s.addPieces(hex.EncodeToString([]byte(value)))
}

func (s *secrets) addPieces(text string) {
	if s.pieces == nil {
		s.pieces = map[string]bool{}
	}
	for at := 0; at+pieceLength <= len(text); at++ {
		s.pieces[text[at:at+pieceLength]] = true
	}
}

// addEnds adds the ends that are too short for a piece, with the signs that a server puts for the rest.
func (s *secrets) addEnds(credential string) {
	for length := shortestEnd; length < min(pieceLength, len(credential)); length++ {
		for _, gap := range []string{"...", "…", "*"} {
			s.whole = append(s.whole, credential[:length]+gap, gap+credential[len(credential)-length:])
		}
	}
}

// mask returns text[from:to] with "***" for each secret, also for one that the cut runs through.
func (s secrets) mask(text string, from, to int) string {
	hidden := make([]bool, to-from)
	hide := func(start, end int) {
		for i := max(start, from); i < min(end, to); i++ {
			hidden[i-from] = true
		}
	}
	for _, spelling := range s.whole {
		window := text[:min(len(text), to+len(spelling))]
		for at := max(0, from-len(spelling)); ; at++ {
			found := strings.Index(window[at:], spelling)
			if found < 0 {
				break
			}
			at += found
			end := at + len(spelling)
			startsInWord := inWord(text, at-1) && inWord(text, at)
			endsInWord := inWord(text, end) && inWord(text, end-1)
			if isPartOfWord := startsInWord || endsInWord; len(spelling) >= shortSecret || !isPartOfWord {
				hide(at, end)
			}
		}
	}
	for at := max(0, from-pieceLength); at < to && at+pieceLength <= len(text); at++ {
		if s.pieces[text[at:at+pieceLength]] {
			hide(at, at+pieceLength)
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
