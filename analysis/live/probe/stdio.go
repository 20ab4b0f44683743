package probe

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpconf/analysis/lazy"
)

var errExited = errors.New("exited")

const needsOlderSDK = `it was written for version 1 of the Python package "mcp", and got version 2; ` +
	`ask for "mcp<2", with uvx by putting "--with", "mcp<2" first among the arguments`

func (p *prober) stdio(ctx context.Context) Result {
	child, err := p.startServer()
	if err != nil {
		return failed(err.Error())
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
	var stray strayOutput
	sifted := make(chan struct{})
	go func() {
		stray.sift(metered{child.stdout, &budget{stop: cancel}, true}, forward)
		_ = forward.Close()
		close(sifted)
	}()

	session := &session{prober: p}
	result, err := session.converse(ctx, &mcp.IOTransport{Reader: messages, Writer: child.stdin, MaxLineLength: -1})
	stray.harmless.Store(err == nil)
	exited := err != nil && !isVerdict(err) && child.endsWithin(settle)
	_ = messages.Close()
	child.stop(err == nil)
	session.close()
	<-sifted

	result.Status = OK
	silent := err != nil && result.Startup == 0
	switch {
	case exited && silent:
		result.fail("it exited before it answered (%v)", child.ProcessState)
	case exited:
		result.fail("it started, but exited before it listed its tools (%v)", child.ProcessState)
	case silent && errors.Is(err, errTimeout) && saysItListens(stray.all.String()+child.stderr.String()):
		result.fail("timed out: it seems to have started in HTTP mode, since it says that it listens and gave no answer within %v", p.limit)
		result.say("give it its option for stdio, or start it yourself and put its URL in the config")
	case err != nil:
		result.fail("%s", p.explain(err, result.Startup > 0))
	}

	const notMCP = "it wrote a line to stdout that is not MCP; logs belong on stderr: %s"
	// A host skips a whole stray line, but not one that runs into a message.
	lostAnswer := err != nil && !exited && strings.Contains(stray.line, `"jsonrpc"`)
	switch {
	case stray.line == "":
	case lostAnswer:
		result.fail(notMCP, p.secrets.line(stray.line))
	case silent && !errors.Is(err, errFlood): // such as a program that prints its usage and exits
		p.quote(&result, "stdout", &stray.all)
	default:
		result.say(notMCP, p.secrets.line(stray.line))
	}
	if err != nil {
		p.quote(&result, "stderr", &child.stderr)
	}
	if err != nil && strings.Contains(child.stderr.String(), "No module named 'mcp.server.fastmcp'") {
		result.Lines = slices.Insert(result.Lines, 1, needsOlderSDK)
	}
	return result
}

// isVerdict reports whether an error stands even if the process has exited since.
func isVerdict(err error) bool {
	return serverError(err) != nil || isRejection(err) || errors.Is(err, errTimeout) || errors.Is(err, errFlood)
}

var listening = lazy.Regexp(`(?i)\b(listen(s|ing)?|running|started|starting|serving|available)\b.*` +
	`(\bport\W{1,2}\d+|(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]| ):\d{2,5}\b)`)

// saysItListens reports whether a server's output announces a port on this machine.
func saysItListens(output string) bool {
	return listening().MatchString(colors().ReplaceAllString(output, ""))
}

// refusal matches plain text, or an error whose id is null.
var refusal = lazy.Regexp(`(?i)"error"|initialize\b|unsupported|not supported|protocol version|` + discoverVersion)

// strayOutput is what a server writes to its standard output beside messages.
type strayOutput struct {
	all tail
	// line is one that swallowed a message, or else the first.
	line string
	// refused is set once a line has read like a refusal.
	refused bool
	// harmless is set once the server has worked: what it prints as it shuts down does not count.
	harmless atomic.Bool
}

// sift forwards the lines that are messages, and keeps the others.
func (s *strayOutput) sift(output io.Reader, messages io.Writer) {
	reader := bufio.NewReader(output)
	for {
		line, err := reader.ReadBytes('\n')
		line = bytes.TrimSpace(line)
		if _, invalid := jsonrpc.DecodeMessage(line); invalid == nil && json.Valid(line) {
			_, _ = messages.Write(append(line, '\n')) // fails only once nobody listens
		} else if !s.harmless.Load() {
			_, _ = s.all.Write(append(line, '\n'))
			if !s.refused && refusal().Match(line) {
				s.refused = true
				_, _ = io.WriteString(messages, `{"jsonrpc": "2.0", "method": "`+refusalNotice+`"}`+"\n")
			}
			if s.line == "" || bytes.Contains(line, []byte(`"jsonrpc"`)) {
				s.line = string(line)
			}
		}
		if err != nil {
			return
		}
	}
}

var colors = lazy.Regexp("\x1b\\[[0-9;]*m")

// quote adds the end of what a stopped process wrote to one of its streams.
func (p *prober) quote(result *Result, stream string, output *tail) {
	const mostBytes, mostLines = 2000, 20
	text := strings.TrimSpace(colors().ReplaceAllString(output.String(), ""))
	if text == "" {
		return
	}
	last := func(bytes int) []string {
		end := strings.ReplaceAll(p.secrets.mask(text, max(0, len(text)-bytes), len(text)), "\t", "    ")
		return strings.FieldsFunc(end, func(r rune) bool { return r == '\n' || r == '\r' })
	}
	result.Output = append(result.Output, last(tailSize)...)
	lines := last(mostBytes)
	result.say("its %s ends with:", stream)
	for _, line := range lines[max(0, len(lines)-mostLines):] {
		result.say("  %s", line)
	}
}
