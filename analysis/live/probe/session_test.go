package probe

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"

	"github.com/tidwall/gjson"
)

// scripted answers each method, with " CURSOR" after it if there is one, with the given result, and refuses any other.
func scripted(results map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := gjson.ParseBytes(body)
		if !request.Get("id").Exists() {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		answer := `"error":{"code":-32601,"message":"Method not found"}`
		if result := results[strings.TrimSpace(request.Get("method").Str+" "+request.Get("params.cursor").Raw)]; result != "" {
			answer = `"result":` + result
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.Get("id").Raw, answer)
	}
}

// The real hosts are compared with probe in .ci/hosts/probe. This holds the messages, and a host of which nothing is known.
func TestJudgesAsTheHostDoes(t *testing.T) {
	const (
		offers = `"capabilities":{"tools":{}}`
		info   = `"serverInfo":{"name":"t","version":"1"},` + offers
		valid  = `{"name":"a","inputSchema":{"type":"object"}}`
		paged  = `{"tools":[` + valid + `],"nextCursor":""}`
	)
	var (
		unknown = host.Client{}
		strict  = host.Client{Protocol: "2025-11-25", ChecksHandshake: true, FailsOnInvalidTool: true, FollowsEmptyCursor: true}
		lenient = host.Client{Protocol: discoverVersion, DropsInvalidTools: true, RepairsTools: true}
	)
	for name, test := range map[string]struct {
		client                host.Client
		handshake, list       string
		discovers             bool
		status, phrase, tools string
	}{
		"oldest version":  {client: strict, handshake: `{"protocolVersion":"2024-10-07",` + info + `}`, status: OK, tools: "a"},
		"unknown version": {handshake: `{"protocolVersion":"1.0",` + info + `}`, status: Failed, phrase: `MCP version "1.0"`},
		"no info, strict": {
			client: strict, handshake: `{"protocolVersion":"2025-06-18",` + offers + `}`,
			status: Failed, phrase: `Acme rejects its answer to "initialize": "serverInfo" is missing`,
		},
		"no info, unknown": {handshake: `{"protocolVersion":"2025-06-18",` + offers + `}`, status: OK, phrase: "some hosts reject", tools: "a"},
		"no schema, strict": {
			client: strict, list: `{"tools":[` + valid + `,{"name":"b"}]}`,
			status: Failed, phrase: `Acme rejects the list: in tool "b", "inputSchema" is missing`,
		},
		"no schema, lenient": {
			client: lenient, list: `{"tools":[` + valid + `,{"name":"b"}]}`,
			status: OK, phrase: "Acme leaves out", tools: "a",
		},
		"no schema, unknown": {list: `{"tools":[` + valid + `,{"name":"b"}]}`, status: OK, phrase: "some hosts reject", tools: "a b"},
		"no valid tool":      {client: lenient, list: `{"tools":[{"name":"b","inputSchema":{}}]}`, status: Failed, phrase: `"type": "object"`},
		"null, strict": {
			client: strict, list: `{"tools":[{"name":"b","description":null,"inputSchema":{"type":"object"}}]}`,
			status: Failed, phrase: `"description" must be a string, not null`,
		},
		"discover, strict":       {client: strict, discovers: true, status: Failed, phrase: "only MCP 2026-07-28, and Acme speaks 2025-11-25"},
		"empty cursor, discover": {client: lenient, discovers: true, list: paged, status: OK, tools: "a z"},
		"empty cursor, strict":   {client: strict, list: paged, status: OK, tools: "a z"},
		"empty cursor, unknown":  {client: unknown, list: paged, status: OK, tools: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			results := map[string]string{
				"initialize":    cmp.Or(test.handshake, `{"protocolVersion":"2025-06-18",`+info+`}`),
				"tools/list":    cmp.Or(test.list, `{"tools":[`+valid+`]}`),
				`tools/list ""`: `{"tools":[{"name":"z","inputSchema":{"type":"object"}}]}`,
			}
			if test.discovers {
				results["initialize"], results[discoverMethod] = "", `{"supportedVersions":["2026-07-28"],`+offers+`}`
			}
			launch := launch.Launch{HostName: "Acme", Client: test.client, Transport: "http", URL: listen(t, scripted(results))}
			result := Run(t.Context(), launch, Options{})
			expect(t, result, test.status, test.phrase)
			if got := strings.Join(result.Tools, " "); got != test.tools {
				t.Errorf("tools %q, want %q", got, test.tools)
			}
		})
	}
}
