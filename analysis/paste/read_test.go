package paste

import (
	"strings"
	"testing"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// samples holds texts with their servers as Claude Code spells them, or with the error.
var samples = [][2]string{
	{`notes-mcp`, `notes {"command":"notes-mcp"}`},
	{"`uvx --from git+https://github.com/oraios/serena serena`", `serena {"command":"uvx","args":["--from","git+https://github.com/oraios/serena","serena"]}`},
	{"env A=1 deno run -A tools/tides/main.ts", `tides {"command":"deno","args":["run","-A","tools/tides/main.ts"],"env":{"A":"1"}}`},
	{"$ export A=1\r\n$ export B='x y'\n\n$ npx a-mcp", `a {"command":"npx","args":["a-mcp"],"env":{"A":"1","B":"x y"}}`},
	{"uv --directory /srv/weather run server.py", `weather {"command":"uv","args":["--directory","/srv/weather","run","server.py"]}`},
	{"docker run -i mcp/fetch:1.2", `fetch {"command":"docker","args":["run","-i","mcp/fetch:1.2"]}`},
	{"> npx a-mcp ^\r\n  --key <your key> “two words” My\\ Files ''", `a {"command":"npx","args":["a-mcp","--key","${A_KEY}","two words","My Files",""]}`},
	{`npx a-mcp '#1\d' "$env:A_B" pa$word`, `a {"command":"npx","args":["a-mcp","#1\\d","${A_B}","pa$word"]}`},
	{`npx a-mcp '$HOME' \$HOME $HOME "$DB__URL" '${KEY}'`, `a {"command":"npx","args":["a-mcp","$HOME","$HOME","${HOME}","${DB__URL}","${KEY}"]}`},
	{`npx a-mcp \~/a '~/b' "~/c" ~/d ~/"e f"`, `a {"command":"npx","args":["a-mcp","~/a","~/b","~/c","${HOME}/d","${HOME}/e f"]}`},
	{`A=~/a B='~/b' C='$HOME/c' a-mcp`, `a {"command":"a-mcp","env":{"A":"${HOME}/a","B":"~/b","C":"$HOME/c"}}`},
	{`claude mcp add a -e 'DIR=$HOME' -- a-mcp \~`, `a {"command":"a-mcp","args":["~"],"env":{"DIR":"$HOME"}}`},
	{`gemini mcp add -e 'DIR=$HOME' a a-mcp`, `a {"command":"a-mcp","env":{"DIR":"${HOME}"}}`},
	{"http://localhost:3000/sse", `local {"type":"sse","url":"http://localhost:3000/sse"}`},
	{"https://tides.workers.dev/mcp", `tides {"type":"http","url":"https://tides.workers.dev/mcp"}`},
	{"claude mcp add -e A=1 a npx -y pkg -s user", `a {"command":"npx","args":["-y","pkg"],"env":{"A":"1"}}`},
	{"claude mcp add a -- npx pkg -e A=1 -- x", `a {"command":"npx","args":["pkg","-e","A=1","--","x"]}`},
	{`claude mcp add a "npx -y pkg"`, `a {"command":"npx","args":["-y","pkg"]}`},
	{
		`claude mcp add --transport=http a https://a.example -H "A: b" "C: d" --client-id id --client-secret --callback-port 80`,
		`a {"type":"http","url":"https://a.example","headers":{"A":"b","C":"d"},"oauth":{"clientId":"id","callbackPort":80}}`,
	},
	{"gemini mcp add a docker run -i -e TOKEN img", `a {"command":"docker","args":["run","-i","-e","TOKEN","img"]}`},
	{"codex mcp add a --env A=1 -c x=1 -- a-mcp --url u", `a {"command":"a-mcp","args":["--url","u"],"env":{"A":"1"}}`},
	{`code-insiders --add-mcp '{\"name\":\"a\",\"command\":\"b\"}'`, `a {"command":"b"}`},
	{"Install it:\n```sh\nnpm install -g a-mcp\n```\nThen:\n```json\n\"a\": {\"command\": \"a-mcp\"},\n```\nDone.", `a {"command":"a-mcp"}`},
	{`"command": "uvx", "args": ["mcp-server-git"]`, `git {"command":"uvx","args":["mcp-server-git"]}`},
	{"# Codex\ncommand = \"a-mcp\"\ntool_timeout_sec = 5", `a {"command":"a-mcp","timeout":5000}`},
	{`{"context_servers": {"a": {"command": "a"}, "b": {"command": "b"}}}`, `a {"command":"a"} b {"command":"b"}`},
	{`{"servers": [{"name": "a", "transport": {"type": "stdio", "command": "b"}}]}`, `a {"command":"b"}`},
	{`{"mcp": {"servers": {"a": {"url": "https://a.example/${env:P}"}}}}`, `a {"type":"http","url":"https://a.example/${P}"}`},

	{"", "there is no server in the text"},
	{"# only this", "there is no server in the text"},
	{"cd a && npx b", "the line needs a shell, for a pipe, a redirection or a second command"},
	{`npx "a`, "a quote is not closed"},
	{"Run this:\nnpx a", "the text has several lines, and not each is evidently a server"},
	{"export A=1\n", "there is no command or URL"},
	{"claude mcp add a", "there is no command or URL"},
	{"claude mcp add --colour a b", `"claude mcp add" has an option that is not known; leave it out, or give the server's own command`},
	{"claude mcp add a b -t", "-t has no value"},
	{"claude mcp add a b -t pigeon", "the transport must be stdio, http or sse"},
	{"claude mcp add a https://a.example -H token", `a header must be written "Name: value"`},
	{"claude mcp add-json a {}", "the JSON in the line is not a server's entry"},
	{`{"name": "a"}`, "there is no server in the JSON"},
	{`{"mcpServers": {"a": {"command": "a"}, "b": {}}}`, "an entry has no command or URL"},
}

func TestRead(t *testing.T) {
	for _, sample := range samples {
		snippet, err := Read(sample[0])
		var words []string
		if err != nil {
			words = append(words, err.Error())
		}
		for _, spec := range snippet.Specs {
			words = append(words, spelt(spec))
		}
		if got := strings.Join(words, " "); got != sample[1] {
			t.Errorf("%s\n got %s\nwant %s", sample[0], got, sample[1])
		}
	}
}

func spelt(spec codec.Spec) string {
	entry := codec.Encode(spec, host.All[0], codec.EncodeOptions{})
	return entry.Name + " " + syntax.ParseJSON(`{"a":1,"b":2}`).Print(entry.Members, "")
}

func TestServerSpecMakesASecretAVariable(t *testing.T) {
	server := Server{Name: "docs", Words: []string{"https://a.example"}, Headers: []string{"Authorization: Bearer EXAMPLEq8Zr4Tn2Wv6Yb1Xc5Kd9"}}
	spec, err := server.Spec()
	if got := spelt(spec); err != nil || !strings.Contains(got, `"Bearer ${DOCS_TOKEN}"`) {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		snippet, err := Read(text)
		if (err == nil) != (len(snippet.Specs) > 0) {
			t.Fatalf("%d servers, and error %v", len(snippet.Specs), err)
		}
		for _, spec := range snippet.Specs {
			if spelt(spec); spec.Name == "" {
				t.Error("a server has no name")
			}
		}
	})
}
