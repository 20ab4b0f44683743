package probe

import (
	"cmp"
	"context"
	"fmt"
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

	mutex   sync.Mutex
	status  int
	failure error
}

func newWire(ctx context.Context, address *url.URL, headers map[string]string, budget *budget) *wire {
	base := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	return &wire{ctx: ctx, base: base, origin: originOf(address), headers: canonical(headers), budget: budget}
}

func originOf(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// outcome returns the status or the error of the last request.
func (w *wire) outcome() (status int, failure error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.status, w.failure
}

func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.send(request)
	if request.Method != http.MethodDelete { // the goodbye comes after the outcome
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if w.status, w.failure = 0, err; err == nil {
			w.status = response.StatusCode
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
		stream := request.Method == http.MethodGet || strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), "event-stream")
		response.Body = metered{response.Body, w.budget, stream}
	}
	return response, err
}
