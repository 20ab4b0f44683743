// Package lsp is the language server: it speaks the protocol and leaves every judgement to the packages under analysis.
package lsp

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"mcpconf/analysis/project"

	"go.lsp.dev/jsonrpc2"
)

// Options connect the server to the machine that it runs on.
type Options struct {
	// Version is reported to the client.
	Version string
	// Log receives what goes wrong outside any request. It may be nil.
	Log io.Writer
	// FS is [disk.FS], or a stand-in with the same names. Machine describes the computer in those names.
	FS      fs.FS
	Machine project.Machine
	// Keep writes a text for the editor to open, such as a report, and returns its path. It may be nil.
	Keep func(name, text string) (osPath string, err error)
	// IsRunning tells whether a process is. With it, the session ends with ClientProcess, or the one that the client names.
	IsRunning     func(id int) bool
	ClientProcess int
}

// Serve talks to one client until it exits or ctx ends. The error is for a
// client that left without a shutdown request, or for a broken stream.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	session, end := context.WithCancelCause(ctx)
	defer end(nil)

	conn := jsonrpc2.NewConn(newStream(in, out, end), jsonrpc2.WithCodec(protocolCodec{}))
	s := newServer(session, end, conn, options)
	s.watchProcess(options.ClientProcess)
	conn.Go(session, s.handle)

	// conn.Close would wait for the client to close its end first.
	<-session.Done()
	// Commands have been cancelled; they get to stop the programs that they started.
	s.commandsRunning.Lock()
	defer s.commandsRunning.Unlock()

	cause := context.Cause(session)
	switch {
	case ctx.Err() != nil:
		return nil
	case !errors.Is(cause, errClientLeft):
		return cause
	case s.shutDown.Load():
		return nil
	}
	return errors.New("the client left without a shutdown request")
}
