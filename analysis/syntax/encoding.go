package syntax

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// utf16Problem recognises UTF-16 by its byte order mark, or by the zero bytes of its first two characters.
func utf16Problem(text string) (Problem, bool) {
	var order binary.ByteOrder
	zero := func(i int) bool { return len(text) >= 4 && text[i] == 0 && text[i+2] == 0 && text[1-i] != 0 }
	switch {
	case strings.HasPrefix(text, "\xff\xfe") || zero(1):
		order = binary.LittleEndian
	case strings.HasPrefix(text, "\xfe\xff") || zero(0):
		order = binary.BigEndian
	default:
		return Problem{}, false
	}
	data := []byte(text)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	decoded := strings.TrimPrefix(string(utf16.Decode(units)), bom)
	problem := Problem{Kind: Encoding, Message: "the file is saved as UTF-16, not UTF-8"}
	if strings.Contains(decoded, "\x00") {
		problem.Message = "the file is not saved as UTF-8"
		return problem, true
	}
	lossless := len(data)%2 == 0 && !strings.ContainsRune(decoded, utf8.RuneError)
	return problem.repaired("Convert the file to UTF-8", lossless, Edit{Span{0, len(text)}, decoded}), true
}

// windows1252 holds the characters from 0x80 on that differ from Latin-1.
var windows1252 = []rune("€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ")

func isInvalidAt(text string, i int) bool {
	r, size := utf8.DecodeRuneInString(text[i:])
	return r == utf8.RuneError && size == 1
}

// checkUTF8 reports all the bytes that are not UTF-8 as one problem.
func (d *Document) checkUTF8() {
	refused := d.Root == nil && len(d.Problems) > 0
	if refused || utf8.ValidString(d.Text) {
		return
	}
	first := -1
	var converted strings.Builder
	for i, r := range d.Text {
		if r == utf8.RuneError && isInvalidAt(d.Text, i) {
			if first < 0 {
				first = i
			}
			r = rune(d.Text[i])
			if r < 0xa0 {
				r = windows1252[r-0x80]
			}
		}
		if first >= 0 {
			converted.WriteRune(r)
		}
	}
	// Where such bytes are the quotes or the indentation, they caused the other problems.
	if slices.ContainsFunc(d.Problems, func(p Problem) bool { return !utf8.ValidString(d.slice(p.Span)) && !p.Node.Is(String) }) {
		d.Problems = nil
	}
	problem := Problem{
		Kind: Encoding, Span: Span{first, first + 1}, Node: d.At(first),
		Message: "the file is not valid UTF-8 (it may be saved as Windows-1252)",
	}
	// Not safe: the bytes may be of another code page.
	edit := Edit{Span{first, len(d.Text)}, converted.String()}
	d.Problems = append(d.Problems, problem.repaired("Convert the file from Windows-1252 to UTF-8", false, edit))
}
