package probe

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var errExited = errors.New("exited")

func (p *prober) stdio(ctx context.Context) (result Result) {
	child, err := p.start(p.Command, p.Args...)
	if err != nil {
		return Result{Status: Failed, Message: err.Error()}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		// A process that it leaves behind can hold the pipe open; the pause lets its last words be read.
		<-child.exited
		time.AfterFunc(settle, func() { cancel(errExited) })
	}()
	// The SDK ignores the context while it writes to a server that has stopped reading.
	context.AfterFunc(ctx, func() { _ = child.stdin.Close() })

	messages, forward := io.Pipe()
	stray := make(chan string, 1)
	var working atomic.Bool
	go func() {
		stray <- sift(metered{child.stdout, &budget{stop: cancel}, true}, forward, &working)
		_ = forward.Close()
	}()

	result, session, err := p.converse(ctx, &mcp.IOTransport{Reader: messages, Writer: child.stdin, MaxLineLength: -1})
	working.Store(err == nil)
	exited := err != nil && !isVerdict(err) && child.endsWithin(settle)
	_ = messages.Close()
	child.stop(err == nil)
	if session != nil {
		_ = session.Close()
	}

	result.Status = OK
	switch {
	case exited && result.Startup == 0:
		result.fail("it exited before it answered (%v)", child.ProcessState)
	case exited:
		result.fail("it started, but exited before it listed its tools (%v)", child.ProcessState)
	case err != nil:
		result.fail("%s", p.explain(err, result.Startup > 0))
	}
	if line := <-stray; line != "" {
		// A host skips a whole stray line, but not one that runs into a message.
		tell := result.say
		if err != nil && !exited && strings.Contains(line, `"jsonrpc"`) {
			tell = result.fail
		}
		tell("it wrote a line to stdout that is not MCP; logs belong on stderr: %s", p.secrets.line(line))
	}
	if err != nil {
		p.quoteStderr(&result, child)
	}
	return result
}

// isVerdict reports whether an error stands even if the process has exited since.
func isVerdict(err error) bool {
	_, answered := errors.AsType[*jsonrpc.Error](err)
	return answered && !errors.Is(err, mcp.ErrConnectionClosed) ||
		errors.Is(err, errTimeout) || errors.Is(err, errFlood) || errors.Is(err, errEndless)
}

// sift forwards the lines that are messages. Of the others it returns one that swallowed a message, or else the first.
// What a working server prints as it shuts down harms nobody, and does not count.
func sift(output io.Reader, messages io.Writer, working *atomic.Bool) (stray string) {
	reader := bufio.NewReader(output)
	for {
		line, err := reader.ReadBytes('\n')
		line = bytes.TrimSpace(line)
		if _, invalid := jsonrpc.DecodeMessage(line); invalid == nil && json.Valid(line) {
			_, _ = messages.Write(append(line, '\n')) // fails only once nobody listens
		} else if !working.Load() && (stray == "" || bytes.Contains(line, []byte(`"jsonrpc"`))) {
			stray = string(line)
		}
		if err != nil {
			return stray
		}
	}
}

var colors = regexp.MustCompile("\x1b\\[[0-9;]*m")

// quoteStderr adds the end of what a stopped process wrote to its standard error.
func (p *prober) quoteStderr(result *Result, child *process) {
	const mostBytes, mostLines = 2000, 20
	text := strings.TrimSpace(colors.ReplaceAllString(child.stderr.String(), ""))
	if text == "" {
		return
	}
	lines := strings.FieldsFunc(p.secrets.mask(text, max(0, len(text)-mostBytes), len(text)), func(r rune) bool { return r == '\n' || r == '\r' })
	result.say("its stderr ends with:")
	for _, line := range lines[max(0, len(lines)-mostLines):] {
		result.say("  %s", strings.ReplaceAll(line, "\t", "    "))
	}
}
