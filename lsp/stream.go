package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const maxMessageSize = 64 << 20

var errClientLeft = errors.New("the client left")

// stream writes as the library does, but reads frames itself: the library
// allocates up to 1 GiB on a header's word, and hangs up on a body that is not JSON.
type stream struct {
	jsonrpc2.Stream
	in  *bufio.Reader
	end context.CancelCauseFunc
}

func newStream(in io.Reader, out io.Writer, end context.CancelCauseFunc) *stream {
	pipe := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	return &stream{Stream: jsonrpc2.NewStream(pipe), in: bufio.NewReader(in), end: end}
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := readFrame(s.in)
		if errors.Is(err, io.EOF) {
			s.end(errClientLeft)
			return nil, 0, err
		}
		if err != nil {
			s.reject(ctx, jsonrpc2.NewError(jsonrpc2.InvalidRequest, err.Error()))
			if length, ok := errors.AsType[oversizedError](err); ok && skipBody(s.in, int(length)) {
				continue
			}
			// Without a length to trust, the next message cannot be found.
			s.end(err)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return message, int64(len(body)), nil
		}
		s.reject(ctx, err)
	}
}

func (s *stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	n, err := s.Stream.Write(ctx, message)
	if err != nil && ctx.Err() == nil {
		s.end(fmt.Errorf("writing to the client: %w", err))
	}
	return n, err
}

// reject answers a message whose id is unknown.
func (s *stream) reject(ctx context.Context, reason error) {
	_, _ = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, reason)) // Write ends the session if it fails.
}

// readFrame returns the next body. The error is io.EOF only between frames.
func readFrame(in *bufio.Reader) ([]byte, error) {
	if _, err := in.Peek(1); err != nil {
		return nil, err
	}
	length, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	if length > maxMessageSize {
		return nil, oversizedError(length)
	}
	body := make([]byte, length)
	if n, err := io.ReadFull(in, body); err != nil {
		return nil, fmt.Errorf("a message ends after %d of its %d bytes", n, length)
	}
	return body, nil
}

// oversizedError is the length of a body that is past the limit, and has not been read.
type oversizedError int

func (oversizedError) Error() string {
	return fmt.Sprintf("a message is over the limit of %d MiB", maxMessageSize>>20)
}

// skipBody passes over a body, and reports whether the session can do without it.
// It cannot do without an edit: every later fix would be for text that the editor no longer has.
func skipBody(in *bufio.Reader, length int) bool {
	editKey := []byte(`"contentChanges"`) // inside a string, its quotes would be escaped
	for {
		chunk, err := in.Peek(min(length, in.Size()))
		if err != nil || bytes.Contains(chunk, editKey) {
			return false
		}
		if len(chunk) == length {
			_, err = in.Discard(length)
			return err == nil
		}
		n, _ := in.Discard(len(chunk) - len(editKey)) // the key may span two chunks
		length -= n
	}
}

// readHeader returns the length of the body. Its errors quote no input, which may be part of a config.
func readHeader(in *bufio.Reader) (int, error) {
	length := -1
	for {
		raw, err := in.ReadSlice('\n')
		if err != nil {
			return 0, errors.New("a message header does not end")
		}
		line := strings.TrimSpace(string(raw))
		if line == "" {
			break
		}
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return 0, errors.New(`a message header is not of the form "Name: value"`)
		}
		if !strings.EqualFold(name, "Content-Length") {
			continue
		}
		n, err := strconv.ParseUint(strings.TrimSpace(value), 10, 31)
		if errors.Is(err, strconv.ErrRange) {
			return 0, errors.New(oversizedError(0).Error()) // no editor sends 2 GiB, so there is nothing to skip
		}
		if err != nil {
			return 0, errors.New("a message's Content-Length is not a number of bytes")
		}
		length = int(n)
	}
	if length < 0 {
		return 0, errors.New("a message has no Content-Length")
	}
	return length, nil
}

// protocolCodec is needed because encoding/json cannot handle the protocol's unions.
type protocolCodec struct{}

func (protocolCodec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (protocolCodec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
