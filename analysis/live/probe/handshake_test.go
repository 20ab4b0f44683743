package probe

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

const (
	discovered = `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
	oneTool    = `{"tools":[{"name":"a","inputSchema":{"type":"object"}}]}`
	greeting   = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"t","version":"1"}}`
	nullID     = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"No"}}`
)

func probeHandler(t *testing.T, handler http.HandlerFunc) Result {
	return Run(t.Context(), launch.Launch{HostName: "Acme", Transport: "http", URL: listen(t, handler)}, Options{})
}

func TestARefusalThatIsNoMessageLeadsToDiscover(t *testing.T) {
	modern := scripted(map[string]string{discoverMethod: discovered, "tools/list": oneTool})
	for _, refusal := range []string{"Unsupported protocol version", nullID} {
		expect(t, Run(t.Context(), launchOf(t, "modern", "VALUE="+refusal), Options{}), OK, "only MCP 2026-07-28")
		for _, status := range []int{http.StatusOK, http.StatusBadRequest} {
			expect(t, probeHandler(t, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(body))
				if gjson.GetBytes(body, "method").Str != initializeMethod {
					modern(w, r)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(status)
				fmt.Fprint(w, refusal)
			}), OK, "only MCP 2026-07-28")
		}
	}
}

// serveModern refuses "initialize" with a line of its own.
func serveModern() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		if result := map[string]string{discoverMethod: discovered, "tools/list": oneTool}[request.Get("method").Str]; result != "" {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.Get("id").Raw, result)
		} else {
			fmt.Println(os.Getenv("VALUE"))
		}
	}
	os.Exit(0)
}

func TestALogLineThatReadsLikeARefusalIsNone(t *testing.T) {
	expect(t, Run(t.Context(), launchOf(t, "stray", "VALUE=an unsupported option"), Options{}), OK, "logs belong on stderr")
}

func TestABatchOfOneAndAResumedStream(t *testing.T) {
	answer := func(r *http.Request) string {
		recorder := httptest.NewRecorder()
		scripted(map[string]string{initializeMethod: greeting, "tools/list": oneTool})(recorder, r)
		return recorder.Body.String()
	}
	var waiting atomic.Value
	for name, handler := range map[string]http.HandlerFunc{
		"batch": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, "[%s]", answer(r))
		},
		"resumed": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			if r.Header.Get("Last-Event-ID") == "1" {
				fmt.Fprintf(w, "data: %s\n\n", waiting.Load())
				return
			}
			waiting.Store(answer(r))
			fmt.Fprint(w, "id: 1\nretry: 1\ndata: \n\n")
		},
	} {
		if result := probeHandler(t, handler); result.Status != OK || strings.Join(result.Tools, " ") != "a" {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestNamesThePythonSDKThatAServerNeeds(t *testing.T) {
	server := launchOf(t, "exit", "VALUE=ModuleNotFoundError: No module named 'mcp.server.fastmcp'")
	expect(t, Run(t.Context(), server, Options{}), Failed, `"--with", "mcp<2"`)
}

func TestAnEntryChoosesTheProtocol(t *testing.T) {
	process := host.ByID("opencode").InVersion(2).Process
	legacy := listen(t, scripted(map[string]string{initializeMethod: greeting, "tools/list": oneTool}))
	modern := listen(t, scripted(map[string]string{discoverMethod: discovered, "tools/list": oneTool}))
	for entry, want := range map[string][2]string{
		`{}`: {OK, Failed}, `{"protocol": "legacy"}`: {OK, Failed}, `{"protocol": "auto"}`: {OK, OK}, `{"protocol": "2026-07-28"}`: {Failed, OK},
	} {
		client := process.ClientFor(&model.Server{Node: syntax.ParseJSON(entry).Root})
		for i, url := range []string{legacy, modern} {
			if result := Run(t.Context(), launch.Launch{Client: client, Transport: "http", URL: url}, Options{}); result.Status != want[i] {
				t.Errorf("%s, server %d: %+v", entry, i, result)
			}
		}
	}
}
