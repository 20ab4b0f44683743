package secret

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	for _, text := range []string{
		`{"env": {"API_KEY": "«abc123»", "MODE": "fast", "TOKEN": "${TOKEN}"}}`,
		`"args": ["--token", "«abc123»", "--name", "abc123", "--api-key=«abc123»"]`,
		"\"args\": [\n  \"--password\",\n  \"«abc123»\"\n]",
		`"Authorization": "Bearer «abc123»"`,
		`"args": ["--header", "Authorization: Bearer «abc123»"]`,
		`"url": "postgres://app:«abc123»@db/shop?sslpassword=«abc123»"`,
		`"A_TOKEN": "${A_TOKEN:-«abc123»}"`,
		`"X": "a ${TOKEN:-«abc123»} ${MODE:-abc123}"`,
		`"--config", "{\"apiKey\":\"«abc123»\"}"`,
		`env = { API_KEY = '«abc123»' }`,
		`// was «ghp_EXAMPLE0a1B2c3D4e5F6g7H8i9J0k1L2m3N4»`,
		`// don't use "API_KEY": "«abc123»"`,
		`"API_KEY": "«abc123»`,
		`"API_KEY": “«abc123»”, "A": "b"`,
		`"API_KEY": «abc123», "A": "b"`,
	} {
		var plain, want strings.Builder
		for i, part := range strings.FieldsFunc(text, func(r rune) bool { return r == '«' || r == '»' }) {
			plain.WriteString(part)
			if i%2 == 1 {
				part = strings.Repeat("*", len(part))
			}
			want.WriteString(part)
		}
		if got := Mask(plain.String()); got != want.String() {
			t.Errorf("got  %s\nwant %s", got, want.String())
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`{"API_KEY": "Bearer a://b:c@d?token=${A:-b}\`)
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text); len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("Mask(%q) = %q", text, masked)
		}
		end := 0
		for _, match := range Find("token", text) {
			if match.Start < end || match.End <= match.Start || match.End > len(text) {
				t.Fatalf("Find(%q) gives %+v", text, match)
			}
			end = match.End
		}
	})
}
