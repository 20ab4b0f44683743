package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	// discoverVersion is the version of MCP that opens with "server/discover", and not with "initialize".
	discoverVersion  = "2026-07-28"
	initializeMethod = "initialize"
	discoverMethod   = "server/discover"
	// refusalNotice is the method of a notification of our own, which stands for a line that is no message but reads like a refusal.
	refusalNotice = "mcpconf/refusal"
)

// initializeVersions open with "initialize". The newest is first.
var initializeVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"}

// A rejection is an answer that the host does not accept.
type rejection string

func (r rejection) Error() string { return string(r) }

func reject(format string, args ...any) error { return rejection(fmt.Sprintf(format, args...)) }

func isRejection(err error) bool {
	_, ok := errors.AsType[rejection](err)
	return ok
}

// session is the conversation with one server over one transport.
type session struct {
	*prober
	connection
	// onVersion, which may be nil, is told the version of MCP that the server chose.
	onVersion func(version string)
	// reopen, which may be nil, replaces a connection that an answer which is no message has broken.
	reopen func() bool
	// meta goes with every request in discoverVersion, and is nil in the others.
	meta   params
	result Result
}

// converse shakes hands and lists what the server offers. The result's status is left to the caller, as is closing.
func (s *session) converse(ctx context.Context, transport mcp.Transport) (_ Result, err error) {
	if err = s.open(ctx, transport); err != nil {
		err = fmt.Errorf("the handshake failed: %w", err)
	} else {
		err = s.listOffers(ctx)
	}
	if err != nil && !isRejection(err) && serverError(err) == nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return s.result, err
}

func (s *session) listOffers(ctx context.Context) error {
	offers, err := s.handshake(ctx)
	if err != nil {
		return err
	}
	if offers.Get("tools").IsObject() {
		if err := s.listTools(ctx); err != nil {
			return fmt.Errorf("its tools could not be listed: %w", err)
		}
	}
	// A server is still of use without these two.
	optional := func(kind string) (items []gjson.Result) {
		if !offers.Get(kind).IsObject() {
			return nil
		}
		pages, err := s.list(ctx, kind)
		if err != nil {
			s.result.say("its %s could not be listed: %s", kind, s.secrets.line(err.Error()))
		}
		for _, page := range pages {
			items = append(items, page.Get(kind).Array()...)
		}
		return items
	}
	for _, prompt := range optional("prompts") {
		s.result.Prompts = append(s.result.Prompts, s.text(prompt, "name"))
	}
	for _, resource := range optional("resources") {
		s.result.Resources = append(s.result.Resources, Resource{s.text(resource, "name"), s.text(resource, "uri")})
	}
	return nil
}

// text returns a field of an answer, fit to be shown.
func (s *session) text(answer gjson.Result, field string) string {
	return s.secrets.line(answer.Get(field).String())
}

// handshake returns the server's capabilities.
func (s *session) handshake(ctx context.Context) (gjson.Result, error) {
	answer, err := s.greet(ctx)
	if err != nil {
		return answer, fmt.Errorf("the handshake failed: %w", err)
	}
	if s.meta != nil {
		s.started()
		return answer.Get("capabilities"), s.judgeDiscoverOnly()
	}
	s.started()
	if err := s.judgeHandshake(answer); err != nil {
		return answer, err
	}
	if s.onVersion != nil {
		s.onVersion(answer.Get("protocolVersion").Str)
	}
	if err := s.Write(ctx, &jsonrpc.Request{Method: "notifications/initialized"}); err != nil {
		return answer, fmt.Errorf("the handshake failed: %w", err)
	}
	return answer.Get("capabilities"), nil
}

func (s *session) started() { s.result.Startup = max(time.Since(s.began), 1) }

// greet tries "initialize" first, since many servers ignore "server/discover" or die of it, while those that need it refuse "initialize".
func (s *session) greet(ctx context.Context) (gjson.Result, error) {
	client := mcp.Implementation{Name: "mcpconf", Version: s.version}
	if s.Client.Pinned {
		if answer, ok := s.discover(ctx, client); ok {
			return answer, nil
		}
		return gjson.Result{}, reject("%q has %s speak only MCP %s, and the server does not; take that key out", s.Client.ProtocolKey, s.HostName, discoverVersion)
	}
	answer, err := s.call(ctx, initializeMethod, params{"protocolVersion": initializeVersions[0], "capabilities": params{}, "clientInfo": client})
	first := s.lastID
	isRefused := serverError(err) != nil || errors.Is(err, errRefusal)
	if err != nil && ctx.Err() == nil && s.reopen != nil {
		isRefused = s.reopen()
	}
	if !isRefused {
		return answer, err
	}
	if answer, ok := s.discover(ctx, client); ok {
		return answer, nil
	}
	if errors.Is(err, errRefusal) { // it may have been a line of a log
		return s.await(ctx, first, "")
	}
	return answer, err
}

// discover reports whether the server speaks discoverVersion.
func (s *session) discover(ctx context.Context, client mcp.Implementation) (answer gjson.Result, ok bool) {
	meta := params{mcp.MetaKeyProtocolVersion: discoverVersion, mcp.MetaKeyClientInfo: client, mcp.MetaKeyClientCapabilities: params{}}
	answer, err := s.call(ctx, discoverMethod, params{"_meta": meta})
	spoken := func(version gjson.Result) bool { return version.Str == discoverVersion }
	if err == nil && slices.ContainsFunc(answer.Get("supportedVersions").Array(), spoken) {
		s.meta = meta
	}
	return answer, s.meta != nil
}

func (s *session) judgeDiscoverOnly() error {
	switch {
	case s.Client.Protocol == "":
		s.result.say("it speaks only MCP %s, which some hosts do not speak yet", discoverVersion)
	case s.Client.Protocol < discoverVersion && s.Client.ProtocolKey != "":
		return reject(`it speaks only MCP %s, which %s speaks only with %q: "auto" in the entry`, discoverVersion, s.HostName, s.Client.ProtocolKey)
	case s.Client.Protocol < discoverVersion:
		return reject("it speaks only MCP %s, and %s speaks %s at most", discoverVersion, s.HostName, s.Client.Protocol)
	}
	return nil
}

func (s *session) judgeHandshake(answer gjson.Result) error {
	if !slices.Contains(initializeVersions, answer.Get("protocolVersion").Str) {
		return reject(`it answers "initialize" with the MCP version %q, but must name one from %s to %s`,
			s.text(answer, "protocolVersion"), initializeVersions[len(initializeVersions)-1], initializeVersions[0])
	}
	fault := firstFault(answer, handshakeFields, false)
	switch {
	case fault == "":
	case s.Client.ChecksHandshake:
		return reject(`%s rejects its answer to "initialize": %s`, s.HostName, fault)
	default:
		s.result.say(`some hosts reject its answer to "initialize": %s`, fault)
	}
	return nil
}

type params map[string]any

// maxReplies bounds the replies under way to a server that sends requests and does not read.
const maxReplies = 8

// connection sends one request at a time over a transport of the SDK, and returns each answer as it was written.
// The SDK's own client would not do: its types cannot tell an absent field from a null or empty one, and hosts do.
type connection struct {
	mcp.Connection
	lastID  float64
	replies errgroup.Group
	// late is an answer to "initialize" that came after "server/discover" was sent.
	late *jsonrpc.Response
}

func (c *connection) open(ctx context.Context, transport mcp.Transport) (err error) {
	c.replies.SetLimit(maxReplies)
	c.Connection, err = transport.Connect(ctx)
	return err
}

func (c *connection) close() {
	if c.Connection != nil {
		_ = c.Close()
	}
}

func (c *connection) call(ctx context.Context, method string, arguments any) (gjson.Result, error) {
	c.lastID++
	id, _ := jsonrpc.MakeID(c.lastID)
	encoded, _ := json.Marshal(arguments)
	if err := c.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: encoded}); err != nil {
		return gjson.Result{}, err
	}
	return c.await(ctx, c.lastID, method)
}

var errRefusal = errors.New("it refused the request")

func (c *connection) await(ctx context.Context, number float64, method string) (gjson.Result, error) {
	id, _ := jsonrpc.MakeID(number)
	if c.late != nil && c.late.ID == id {
		return gjson.ParseBytes(c.late.Result), c.late.Error
	}
	for {
		message, err := c.Read(ctx)
		if errors.Is(err, io.EOF) {
			err = errors.New("it closed the connection")
		}
		if err != nil {
			return gjson.Result{}, err
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			if message.ID == id {
				return gjson.ParseBytes(message.Result), message.Error
			}
			if method == discoverMethod {
				c.late = message
			}
			if method == discoverMethod && message.Error == nil {
				return gjson.Result{}, errRefusal
			}
		case *jsonrpc.Request:
			if message.IsCall() {
				c.replies.TryGo(func() error { return c.Write(ctx, reply(message)) })
			} else if message.Method == refusalNotice && method == initializeMethod {
				return gjson.Result{}, errRefusal
			}
		}
	}
}

// reply answers a request of the server, as a client without capabilities.
func reply(request *jsonrpc.Request) *jsonrpc.Response {
	if request.Method == "ping" {
		return &jsonrpc.Response{ID: request.ID, Result: json.RawMessage("{}")}
	}
	return &jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}}
}

// serverError returns the error that the server answered with, or nil if err has another cause.
func serverError(err error) *jsonrpc.Error {
	const rejectedByTransport = -32005 // the SDK's own
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && answer.Code != rejectedByTransport {
		return answer
	}
	return nil
}
