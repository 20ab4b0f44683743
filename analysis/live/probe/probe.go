// Package probe starts or dials MCP servers, lists what they offer, and says why one fails. It never calls a tool.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
)

// The statuses of a [Result].
const (
	OK        = "ok"
	Failed    = "failed"
	NeedsAuth = "needs-auth"
	Skipped   = "skipped"
)

// defaultTimeout is for a host whose own limit is not known.
const defaultTimeout = 30 * time.Second

// Options adjust a probe.
type Options struct {
	// Timeout takes the place of the host's limit.
	Timeout time.Duration
	// Version is mcpconf's own, which the server is told.
	Version string
	// Progress, which may be nil, is told by [RunAll] how many servers are done. The calls do not overlap.
	Progress func(done int)
}

// Result is what came of a probe. Secrets are masked in all of it, but a server's text may hold control characters.
type Result struct {
	Status string
	// Lines start with the cause of a failure, and go on with any details.
	Lines []string
	// Startup is the time until the handshake was over, or zero if it never was.
	Startup        time.Duration
	Tools, Prompts []string
	Resources      []Resource
	// ContextTokens estimates what the definition of each tool, by name, costs in every prompt.
	ContextTokens map[string]int
	// WorkingTransport is "http" or "sse" when that one answers and the configured one does not.
	WorkingTransport model.Transport
}

// Resource is one resource of a server.
type Resource struct{ Name, URI string }

// Message is the lines as one text.
func (r Result) Message() string { return strings.Join(r.Lines, "\n") }

func failed(cause string) Result { return Result{Status: Failed, Lines: []string{cause}} }

func skipped(reason string) Result { return Result{Status: Skipped, Lines: []string{reason}} }

// say adds a line.
func (r *Result) say(format string, args ...any) {
	r.Lines = append(r.Lines, fmt.Sprintf(format, args...))
}

// fail puts the cause before whatever has been said.
func (r *Result) fail(format string, args ...any) {
	r.Status = Failed
	r.Lines = slices.Insert(r.Lines, 0, fmt.Sprintf(format, args...))
}

type prober struct {
	launch.Launch
	version string
	limit   time.Duration
	began   time.Time
	secrets secrets
}

var errTimeout = errors.New("timed out")

// Run probes one server. When it returns, every process that it started has ended.
func Run(ctx context.Context, server launch.Launch, options Options) Result {
	result := run(ctx, server, options)
	if result.Status == Failed || result.Status == NeedsAuth {
		result.nameUnset(server.Unset)
	}
	return result
}

// nameUnset names the variables that may be why a server failed, right after the cause.
func (r *Result) nameUnset(names []string) {
	for _, name := range slices.Backward(names) {
		if !strings.Contains(r.Lines[0], strconv.Quote(name)) {
			r.Lines = slices.Insert(r.Lines, 1, "it uses the variable "+name+", which is not set")
		}
	}
}

func run(ctx context.Context, server launch.Launch, options Options) Result {
	switch {
	case server.Skip != "":
		return skipped(server.Skip)
	case server.Failure != "":
		return failed(server.Failure)
	}
	p := &prober{
		Launch:  server,
		version: options.Version,
		limit:   cmp.Or(options.Timeout, server.Timeout, defaultTimeout),
		began:   time.Now(),
	}
	for _, value := range server.Secrets {
		p.secrets.add(value)
	}
	limited, cancel := context.WithTimeoutCause(ctx, p.limit, errTimeout)
	defer cancel()

	var result Result
	switch {
	case ctx.Err() != nil:
	case server.Transport == model.Stdio:
		result = p.stdio(limited)
	case server.Transport == model.HTTP, server.Transport == model.SSE:
		result = p.remote(limited)
	default:
		return skipped(fmt.Sprintf("the %s transport cannot be probed", server.Transport))
	}
	if ctx.Err() != nil && result.Status != OK {
		return skipped("the probe was cancelled")
	}
	if result.Status == OK && server.Timeout > 0 && result.Startup > server.Timeout {
		result.fail("it took %v to start, but %s gives up after %v", result.Startup.Round(time.Millisecond), server.HostName, server.Timeout)
	}
	return result
}

// explain words a failure that any transport can have.
func (p *prober) explain(err error, started bool) string {
	switch {
	case !errors.Is(err, errTimeout):
		return p.secrets.line(err.Error())
	case started:
		return fmt.Sprintf("timed out: it started, but did not list its tools within %v", p.limit)
	case p.limit == p.Timeout:
		return fmt.Sprintf("timed out: no answer within %v, which is %s's limit; a longer --timeout shows whether it is only slow", p.limit, p.HostName)
	}
	return fmt.Sprintf("timed out: no answer within %v", p.limit)
}
