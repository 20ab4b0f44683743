package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// wire carries the requests of one attempt. It adds the configured headers,
// keeps to the configured origin, and remembers what the SDK's errors leave out.
type wire struct {
	// ctx ends every request, also those that the SDK detaches from its caller.
	ctx     context.Context
	base    *http.Transport
	origin  string
	headers map[string]string
	budget  *budget

	mutex sync.Mutex
	last  outcome
	// version is that of MCP, once the server has chosen one.
	version string
}

// outcome is the status and "WWW-Authenticate" header of a response, or why there was none.
type outcome struct {
	status    int
	challenge string
	failure   error
}

func newWire(ctx context.Context, address *url.URL, headers map[string]string, budget *budget) *wire {
	base := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	return &wire{ctx: ctx, base: base, origin: originOf(address), headers: canonical(headers), budget: budget}
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func originOf(address *url.URL) string {
	port := cmp.Or(address.Port(), defaultPorts[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// outcome returns that of the last request.
func (w *wire) outcome() outcome {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.last
}

func (w *wire) setVersion(version string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.version = version
}

func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.send(request)
	// Neither the goodbye nor a second try at the handshake may hide what went wrong before.
	if request.Method != http.MethodDelete && request.Header.Get("Mcp-Method") != discoverMethod {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.last = outcome{failure: err}
		if err == nil {
			w.last = outcome{status: response.StatusCode, challenge: strings.Join(response.Header.Values("WWW-Authenticate"), ",")}
		}
	}
	return response, err
}

func (w *wire) send(request *http.Request) (*http.Response, error) {
	if origin := originOf(request.URL); origin != w.origin {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, fmt.Errorf("it redirects to another origin, %s, which was not contacted; if you trust that address, put it in the config", origin)
	}
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(w.ctx, cancel)
	request = request.Clone(ctx)
	w.mutex.Lock()
	if w.version != "" {
		request.Header.Set("Mcp-Protocol-Version", w.version)
	}
	w.mutex.Unlock()
	for name, value := range w.headers {
		switch name {
		case "Host":
			request.Host = value
		case "Accept", "Content-Type": // the protocol sets these
		default:
			request.Header.Set(name, strings.TrimSpace(value))
		}
	}
	response, err := w.base.RoundTrip(request)
	if err == nil {
		kind := strings.ToLower(response.Header.Get("Content-Type"))
		stream := request.Method == http.MethodGet || strings.Contains(kind, "event-stream")
		response.Body = metered{response.Body, w.budget, stream}
		if !stream && strings.Contains(kind, "json") && response.StatusCode == http.StatusOK {
			return withoutBatch(response)
		}
	}
	return response, err
}

// withoutBatch takes a reply out of a batch of one, which the hosts accept and the SDK does not.
func withoutBatch(response *http.Response) (*http.Response, error) {
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	var batch []json.RawMessage
	if json.Unmarshal(body, &batch) == nil && len(batch) == 1 {
		body = batch[0]
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}
