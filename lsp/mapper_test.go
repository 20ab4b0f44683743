package lsp

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

func TestMapperAgreesWithCounting(t *testing.T) {
	pieces := []string{"a", "é", "€", "😀", "\xff", "\n", "\r\n", "\r "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var text string
		var at protocol.Position
		positions := map[int]protocol.Position{0: at}
		for range 30 {
			piece := pieces[random.IntN(len(pieces))]
			text += piece
			if rest := strings.TrimLeft(piece, "\r\n"); rest != piece {
				at, piece = protocol.Position{Line: at.Line + 1}, rest
			}
			at.Character += uint32(len(utf16.Encode([]rune(piece))))
			positions[len(text)] = at
		}
		m := newMapper(text)
		for offset, want := range positions { // in no order, since the mapper counts on from its last answer
			equal(t, "position", m.position(offset), want)
			equal(t, "offset", m.offset(want), offset)
		}
	}
}

func TestMapperClamps(t *testing.T) {
	m := newMapper("😀\r\nb")
	equal(t, "inside a surrogate pair", m.offset(protocol.Position{Character: 1}), 0)
	equal(t, "past the line", m.offset(protocol.Position{Character: 9}), 4)
	equal(t, "past the text", m.offset(protocol.Position{Line: 9}), 7)
	equal(t, "inside a character", m.position(2), protocol.Position{})
	equal(t, "inside a line end", m.position(5), protocol.Position{Character: 2})
	equal(t, "past the end", m.position(99), protocol.Position{Line: 1, Character: 1})
}

func TestDifference(t *testing.T) {
	for _, c := range [][3]string{{"abc", "abc", ""}, {"aa", "aaa", "a"}, {"a-b", "a++b", "++"}, {"abc", "", ""}} {
		span, text := difference(c[0], c[1])
		equal(t, "replacement", text, c[2])
		equal(t, "result", c[0][:span.Start]+text+c[0][span.End:], c[1])
	}
}

// BenchmarkKeystroke is the server's own share of an edit to a file of 1,000 servers.
func BenchmarkKeystroke(b *testing.B) {
	d := &document{mapper: newMapper(strings.Repeat(sound, 1000))}
	at := protocol.Range{Start: protocol.Position{Line: 5000}, End: protocol.Position{Line: 5000, Character: 1}}
	b.ReportAllocs()
	for b.Loop() {
		d.replace(d.span(at), " ")
	}
}
