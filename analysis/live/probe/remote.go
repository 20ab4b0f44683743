package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpconf/analysis/model"
)

var (
	otherTransport = map[model.Transport]model.Transport{model.HTTP: model.SSE, model.SSE: model.HTTP}
	transportNames = map[model.Transport]string{model.HTTP: "streamable HTTP", model.SSE: "SSE"}
)

func (p *prober) remote(ctx context.Context) Result {
	address, err := url.Parse(p.URL)
	if err != nil || !slices.Contains([]string{"http", "https"}, address.Scheme) || address.Host == "" {
		return failed("its URL is not a valid http or https address")
	}
	if p.HeadersHelper != "" {
		if result := p.runHeadersHelper(ctx); result.Status == Failed {
			return result
		}
	}

	other := otherTransport[p.Transport]
	tryOther := sync.OnceValue(func() Result { return p.dial(ctx, address, other) })
	// The wrong transport can hang rather than fail, so the other one does not wait until the time is up.
	early := time.AfterFunc(p.limit/2, func() { tryOther() })
	result := p.dial(ctx, address, p.Transport)
	early.Stop()
	if result.Status != Failed || result.Startup > 0 {
		return result
	}

	fallsBack := p.Fallback && p.Transport == model.HTTP && ctx.Err() == nil
	second := tryOther()
	switch {
	case fallsBack && second.Status == OK:
		second.WorkingTransport = other
		second.say("it speaks SSE, which %s falls back to after streamable HTTP fails", p.HostName)
		return second
	case fallsBack && second.Status == NeedsAuth, fallsBack && second.Startup > 0:
		return second
	case second.Startup > 0:
		result.WorkingTransport = other
		result.fail(`it speaks %s, not %s; the "%s" transport would work`, transportNames[other], transportNames[p.Transport], other)
	}
	return result
}

// dial tries one transport.
func (p *prober) dial(ctx context.Context, address *url.URL, kind model.Transport) Result {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	wire := newWire(ctx, address, p.Headers, &budget{stop: cancel})
	defer wire.base.CloseIdleConnections()
	client := &http.Client{Transport: wire, CheckRedirect: fewRedirects}

	var transport mcp.Transport = &mcp.SSEClientTransport{Endpoint: p.URL, HTTPClient: client}
	if kind == model.HTTP {
		transport = &mcp.StreamableClientTransport{Endpoint: p.URL, HTTPClient: client, MaxRetries: 1, DisableStandaloneSSE: true}
	}
	session := &session{prober: p, onVersion: wire.setVersion}
	session.reopen = func() bool {
		if last := wire.outcome(); kind != model.HTTP || last.failure != nil || p.asksForLogin(last) {
			return false
		}
		session.close()
		return session.open(ctx, transport) == nil
	}
	result, err := session.converse(ctx, transport)
	last := wire.outcome()
	// Closing sends a DELETE for the session, whose answer is not worth a long wait.
	defer time.AfterFunc(settle, func() { cancel(nil) }).Stop()
	session.close()

	_, unresolved := errors.AsType[*net.DNSError](last.failure)
	status := fmt.Sprintf("it answered %d %s", last.status, http.StatusText(last.status))
	switch {
	case err == nil:
		result.Status = OK
	case isRejection(err):
		result.fail("%s", p.explain(err, true))
	case p.asksForLogin(last) && p.Client.NoLogin:
		result.fail("%s: it needs other credentials, and %s offers no login for this entry", status, p.HostName)
	case p.asksForLogin(last):
		result.Status = NeedsAuth
		result.say("%s: it needs a login, which probe does not do, or other credentials", status)
	case errors.Is(err, errTimeout), errors.Is(err, errFlood):
		result.fail("%s", p.explain(err, result.Startup > 0))
	case isRefused(last.failure):
		result.fail("connection refused: nothing listens at that address")
	case unresolved:
		result.fail("the host name in its URL could not be resolved")
	case last.failure != nil:
		result.fail("the request failed: %s", p.secrets.line(withoutAddress(last.failure).Error()))
	case last.status >= http.StatusBadRequest && serverError(err) != nil:
		result.fail("%s: %s", status, p.secrets.line(serverError(err).Message))
	case last.status >= http.StatusBadRequest:
		result.fail("%s", status)
	default:
		result.fail("%s", p.explain(err, result.Startup > 0))
	}
	return result
}

func (p *prober) asksForLogin(last outcome) bool {
	if last.status == http.StatusForbidden {
		return p.Client.LogsInOnAny403 || strings.Contains(last.challenge, "insufficient_scope")
	}
	return last.status == http.StatusUnauthorized
}

func fewRedirects(_ *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	return nil
}

// withoutAddress drops what a URL with variables in it resolved to.
func withoutAddress(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err
	}
	return err
}

// runHeadersHelper adds the headers that the server's helper prints. The result is empty unless it fails.
func (p *prober) runHeadersHelper(ctx context.Context) (result Result) {
	child, err := p.start(shellCommand(p.HeadersHelper))
	if err != nil {
		result.fail("its headers helper failed: %s", p.secrets.line(cmp.Or(p.checkFolder(), err).Error()))
		return result
	}
	_ = child.stdin.Close()
	printed := make(chan []byte, 1)
	go func() {
		output, _ := io.ReadAll(io.LimitReader(child.stdout, 1<<20))
		printed <- output
	}()
	var output []byte
	select {
	case output = <-printed:
	case <-ctx.Done():
	}
	child.stop(ctx.Err() == nil)

	// What it printed is never shown, since it is meant to be a credential.
	var headers map[string]string
	invalid := json.Unmarshal(output, &headers)
	for _, value := range headers {
		p.secrets.add(value)
	}
	switch {
	case ctx.Err() != nil:
		result.fail("timed out: its headers helper did not finish within %v", p.limit)
	case !child.ProcessState.Success():
		result.fail("its headers helper failed (%v)", child.ProcessState)
	case invalid != nil || headers == nil:
		result.fail("its headers helper did not print a JSON object of strings")
	default:
		p.Headers = canonical(p.Headers)
		maps.Copy(p.Headers, canonical(headers))
		return result
	}
	p.quote(&result, "stderr", &child.stderr)
	return result
}

func canonical(headers map[string]string) map[string]string {
	out := map[string]string{}
	for name, value := range headers {
		out[http.CanonicalHeaderKey(name)] = value
	}
	return out
}
