package probe

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	streamable = mcp.NewStreamableHTTPHandler(newServer, nil)
	sse        = mcp.NewSSEHandler(newServer, nil)
)

func newServer(*http.Request) *mcp.Server { return serverWith(nil) }

func serverWith(options *mcp.ServerOptions) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, options)
	server.AddTool(&mcp.Tool{Name: "query", InputSchema: map[string]any{"type": "object"}}, nil)
	return server
}

func listen(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func hang(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func endless(contentType, chunk string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat(chunk, 1000))
		}
	}
}

func TestRemote(t *testing.T) {
	holdsGet := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			hang(w, r)
		} else {
			streamable.ServeHTTP(w, r)
		}
	}
	moved := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/new" {
			http.Redirect(w, r, "/new", http.StatusTemporaryRedirect)
		} else {
			streamable.ServeHTTP(w, r)
		}
	}
	needsScope := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope"`)
		w.WriteHeader(http.StatusForbidden)
	}
	refuses := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"no tenant"}}`, http.StatusBadRequest)
	}
	needsVersion := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Session-Id") != "" && r.Header.Get("Mcp-Protocol-Version") != "2025-11-25" {
			w.WriteHeader(http.StatusBadRequest)
		} else {
			streamable.ServeHTTP(w, r)
		}
	}
	discoverOnly := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		return serverWith(&mcp.ServerOptions{SupportedProtocolVersions: []string{discoverVersion}})
	}, &mcp.StreamableHTTPOptions{Stateless: true})
	loop := func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.RequestURI, http.StatusTemporaryRedirect)
	}
	for name, test := range map[string]struct {
		handler            http.HandlerFunc
		transport, working model.Transport
		fallback           bool
		limit              time.Duration
		status, phrase     string
	}{
		"http":                 {handler: streamable.ServeHTTP, transport: "http", status: OK},
		"sse":                  {handler: sse.ServeHTTP, transport: "sse", status: OK},
		"same origin":          {handler: moved, transport: "http", status: OK},
		"fallback":             {handler: sse.ServeHTTP, transport: "http", fallback: true, status: OK, phrase: "falls back", working: "sse"},
		"http against sse":     {handler: sse.ServeHTTP, transport: "http", status: Failed, phrase: `"sse" transport would work`, working: "sse"},
		"sse against http":     {handler: streamable.ServeHTTP, transport: "sse", status: Failed, phrase: `"http" transport would work`, working: "http"},
		"sse is held open":     {handler: holdsGet, transport: "sse", limit: 3 * brief, status: Failed, phrase: "would work", working: "http"},
		"401":                  {handler: status(401), transport: "http", status: NeedsAuth, phrase: "401"},
		"401 over sse":         {handler: status(401), transport: "sse", status: NeedsAuth, phrase: "401"},
		"403":                  {handler: status(403), transport: "http", status: Failed, phrase: "403 Forbidden"},
		"403 for more scope":   {handler: needsScope, transport: "http", status: NeedsAuth, phrase: "403"},
		"400 with a reason":    {handler: refuses, transport: "http", status: Failed, phrase: "400 Bad Request: no tenant"},
		"only 2026-07-28":      {handler: discoverOnly.ServeHTTP, transport: "http", status: OK, phrase: "only MCP 2026-07-28"},
		"version header":       {handler: needsVersion, transport: "http", status: OK},
		"404":                  {handler: status(404), transport: "http", fallback: true, status: Failed, phrase: "404 Not Found"},
		"hang":                 {handler: hang, transport: "http", limit: brief, status: Failed, phrase: "timed out"},
		"redirect loop":        {handler: loop, transport: "http", status: Failed, phrase: "too many redirects"},
		"web page":             {handler: endless("text/html", "<p>"), transport: "http", status: Failed, phrase: "text/html"},
		"endless body":         {handler: endless("application/json", "[1,2,3,4],"), transport: "http", status: Failed, phrase: "floods"},
		"endless event stream": {handler: endless("text/event-stream", ": ping\n\n"), transport: "http", status: Failed, phrase: "floods"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address := listen(t, func(w http.ResponseWriter, r *http.Request) {
				if got := r.Header.Get("Authorization"); got != "Bearer "+secret {
					t.Errorf("%s %s has the Authorization %q", r.Method, r.URL.Path, got)
				}
				test.handler(w, r)
			})
			result := Run(t.Context(), launch.Launch{
				HostName: "Acme", Transport: test.transport, Fallback: test.fallback, URL: address + "/mcp?key=" + secret,
				Headers: map[string]string{"authorization": "Bearer " + secret}, Secrets: []string{secret},
			}, Options{Timeout: test.limit})
			expect(t, result, test.status, test.phrase)
			if result.WorkingTransport != test.working || slices.Equal(result.Tools, []string{"query"}) != (test.status == OK) {
				t.Errorf("got %+v, want the working transport %q, and tools only on success", result, test.working)
			}
		})
	}
}

func TestUnreachable(t *testing.T) {
	closed := httptest.NewServer(status(200))
	closed.Close()
	for address, phrase := range map[string]string{closed.URL: "connection refused", "${BASE}/mcp": "not a valid"} {
		expect(t, Run(t.Context(), launch.Launch{Transport: "http", URL: address}, Options{}), Failed, phrase)
	}
}

func TestKeepsToItsOrigin(t *testing.T) {
	elsewhere := listen(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another origin got the headers %v", r.Header) })
	redirect := listen(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
	})
	endpoint := listen(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		if r.Method == http.MethodGet {
			fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere)
			hang(w, r)
		}
	})
	for _, test := range [][2]string{{"http", redirect}, {"sse", redirect}, {"sse", endpoint}} {
		launch := launch.Launch{Transport: model.Transport(test[0]), URL: test[1], Headers: map[string]string{"X-Key": secret}}
		expect(t, Run(t.Context(), launch, Options{}), Failed, "another origin")
	}
}
