package probe

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

type params map[string]any

// maxReplies bounds the replies under way to a server that sends requests and does not read.
const maxReplies = 8

// connection sends one request at a time over a transport of the SDK, and returns each answer as it was written.
// The SDK's own client would not do: its types cannot tell an absent field from a null or empty one, and hosts do.
type connection struct {
	mcp.Connection
	lastID  float64
	replies errgroup.Group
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
		case *jsonrpc.Request:
			if message.IsCall() {
				c.replies.TryGo(func() error { return c.Write(ctx, reply(message)) })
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
