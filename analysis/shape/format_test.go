package shape

import (
	"testing"

	"mcpconf/analysis/syntax"
)

func TestFormats(t *testing.T) {
	server := Load("objectstack").Def("server")
	cases := []struct {
		schema    *Schema
		good, bad []string
	}{
		{
			server.Property("transport").Property("url"),
			[]string{
				"grpc://h:1", "localhost:50051", "https://${HOST}/mcp", " HTTP://u:p@a.example:/%zz ", "http:a", `ws:\\a\b`,
				"http://[::1]:80", "http://127.1", "http://0x7f.0.0.1", "file:///srv", "x://", "mailto:a b", "http://é.example",
			},
			[]string{
				"", "127.0.0.1:50051", "example.com/mcp", "/mcp", "http://", "${URL}", "http://h:${PORT}/", "http://h:65536",
				"http://a b", "http://[::g]", "http://u@", "https://<host>/mcp",
			},
		},
		{
			server.Property("createdAt"),
			[]string{"2026-01-31T09:30:00Z", "2024-02-29T23:59:59.1234567890123Z"},
			[]string{
				"2026-01-31", "2026-01-31T09:30Z", "2026-01-31T09:30:00", "2026-01-31T09:30:00+01:00", "2026-01-31t09:30:00z",
				"2026-02-29T09:30:00Z", "2026-01-31T9:30:00Z", "2026-01-31T09:30:00,1Z", "2026-01-31T09:30:00.Z", "2026-01-31T24:00:00Z",
			},
		},
	}
	for _, c := range cases {
		faults := func(text string) int { return len(c.schema.Check(&syntax.Node{Kind: syntax.String, Text: text}, nil)) }
		for _, text := range c.good {
			if faults(text) != 0 {
				t.Errorf("%q is refused", text)
			}
		}
		for _, text := range c.bad {
			if faults(text) != 1 {
				t.Errorf("%q is accepted", text)
			}
		}
	}
}
