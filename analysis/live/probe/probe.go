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
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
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
	// Output is what a failed program wrote beside its messages, up to the last 64 KiB. Lines quote only its end.
	Output []string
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
	isLate := result.Status == OK && server.Timeout > 0 && result.Startup > server.Timeout
	if isLate {
		result.fail("it took %v to start, but %s gives up after %v", result.Startup.Round(time.Millisecond), server.HostName, server.Timeout)
	}
	ranOut := result.Status == Failed && errors.Is(context.Cause(limited), errTimeout)
	needsLonger := isLate || ranOut
	if needsLonger && server.TimeoutSetting != "" {
		result.say("%s waits longer with %s", server.HostName, server.TimeoutSetting)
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

const serversAtOnce = 8

// Trial is one server, and what came of probing it.
type Trial struct {
	Launch launch.Launch
	Result
	// Exposure has the tools as the host would present them.
	Exposure launch.Exposure
}

// RunAll probes servers, several at once, and returns their trials in the same order. The user must have agreed to each.
// When it returns, every process that it started has ended.
func RunAll(ctx context.Context, servers []launch.Launch, options Options) []Trial {
	var mutex sync.Mutex
	done := 0
	trials := make([]Trial, len(servers))
	var running errgroup.Group
	running.SetLimit(serversAtOnce)
	for i, server := range servers {
		running.Go(func() error {
			trials[i] = Trial{Launch: server, Result: Run(ctx, server, options)}
			mutex.Lock()
			defer mutex.Unlock()
			done++
			if options.Progress != nil {
				options.Progress(done)
			}
			return nil
		})
	}
	_ = running.Wait() // the errors are in the results
	expose(trials)
	return trials
}

// expose takes the servers of a file together, since their tools can collide.
func expose(trials []Trial) {
	byFile := map[*project.Document][]*Trial{}
	for i := range trials {
		t := &trials[i]
		t.Exposure = launch.Unchanged(t.Tools)
		// A server that listed nothing because it failed must not make its filters look idle.
		hasListed := t.Status == OK || len(t.Tools) > 0
		if hasListed && t.Launch.File != nil {
			byFile[t.Launch.File] = append(byFile[t.Launch.File], t)
		}
	}
	for file, trials := range byFile {
		offered := map[string][]string{}
		for _, t := range trials {
			offered[t.Launch.Name] = t.Tools
		}
		exposures := launch.Expose(file, offered)
		for _, t := range trials {
			if exposure := exposures[t.Launch.Name]; exposure != nil {
				t.Exposure = *exposure
			}
		}
	}
}
