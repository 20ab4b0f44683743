package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type handler func(s *server, ctx context.Context, params []byte) (any, error)

var handlers = map[string]handler{
	protocol.MethodInitialize:                         request((*server).initialize),
	protocol.MethodInitialized:                        signal((*server).watchFiles),
	protocol.MethodShutdown:                           signal((*server).shutdown),
	protocol.MethodCancelRequest:                      notification((*server).cancelRequest),
	protocol.MethodWindowWorkDoneProgressCancel:       notification((*server).cancelProgress),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidSave:                signal((*server).didSave),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     signal((*server).didChangeOnDisk),
	protocol.MethodTextDocumentCompletion:             documentRequest((*server).completion),
	protocol.MethodTextDocumentHover:                  documentRequest((*server).hover),
	protocol.MethodTextDocumentDocumentSymbol:         documentRequest((*server).documentSymbols),
	protocol.MethodTextDocumentDefinition:             documentRequest((*server).definition),
	protocol.MethodTextDocumentReferences:             documentRequest((*server).references),
	protocol.MethodTextDocumentPrepareRename:          documentRequest((*server).prepareRename),
	protocol.MethodTextDocumentRename:                 documentRequest((*server).rename),
	protocol.MethodTextDocumentDocumentLink:           documentRequest((*server).links),
	protocol.MethodTextDocumentCodeAction:             documentRequest((*server).codeActions),
	protocol.MethodTextDocumentCodeLens:               documentRequest((*server).codeLenses),
	protocol.MethodWorkspaceExecuteCommand:            (*server).executeCommand,
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
	protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
	protocol.MethodWorkspaceSymbol:                    request((*server).workspaceSymbols),
	methodDestinations:                                plugInRequest((*server).destinations),
	methodPreview:                                     plugInRequest((*server).preview),
	methodList:                                        plugInRequest((*server).list),
	methodOverview:                                    request((*server).overview),
	methodFile:                                        plugInRequest((*server).file),
}

// plugInRequest is about any file or folder. It reads the disk afresh, since not every editor reports changes there.
func plugInRequest(answer func(*server, *document, *arguments) (any, error)) handler {
	return request(func(s *server, args *arguments) (any, error) {
		d := s.workspace.at(pathOf(args.URI))
		if d == nil {
			return nil, requestFailed(errNoFile)
		}
		s.workspace.invalidateBuffers()
		result, err := answer(s, d, args)
		if err != nil {
			return nil, requestFailed(errors.New(sentence(err.Error())))
		}
		return result, nil
	})
}

func request[P any](answer func(*server, *P) (any, error)) handler {
	return func(s *server, _ context.Context, raw []byte) (any, error) {
		var params P
		if err := decodeParams(raw, &params); err != nil {
			return nil, err
		}
		return answer(s, &params)
	}
}

// documentRequest answers null for a document that is not open.
func documentRequest[P any](answer func(*server, *document, *P) (any, error)) handler {
	return func(s *server, _ context.Context, raw []byte) (any, error) {
		var params P
		var about protocol.DocumentSymbolParams // the least that names a document
		if err := cmp.Or(decodeParams(raw, &params), decodeParams(raw, &about)); err != nil {
			return nil, err
		}
		if d := s.workspace.documents[pathOf(about.TextDocument.URI)]; d != nil {
			return answer(s, d, &params)
		}
		return nil, nil
	}
}

func notification[P any](react func(*server, *P)) handler {
	return request(func(s *server, params *P) (any, error) {
		react(s, params)
		return nil, nil
	})
}

// signal is for a message whose parameters do not matter.
func signal(react func(*server)) handler {
	return func(s *server, _ context.Context, _ []byte) (any, error) {
		react(s)
		return nil, nil
	}
}

func decodeParams(raw []byte, params any) error {
	if protocol.Unmarshal(raw, params) != nil {
		// The decoder's own words may quote the document.
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, "invalid parameters")
	}
	return nil
}

func requestFailed(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), plainLines(err.Error()))
}

// handle runs each message on the read loop, so that no answer is about older text than the client has sent.
func (s *server) handle(pooled context.Context, r *jsonrpc2.Request) (result any, err error) {
	method := strings.Clone(r.Method())
	isCall := r.IsCall()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			s.logf("%s: panic: %v\n%s", method, cause, debug.Stack())
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "mcpconf failed on %s; its log has the details", method)
		}
		if err != nil && !isCall {
			// The library hangs up when a notification fails.
			if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
				s.logf("%s: %v", method, err)
			}
			err = nil
		}
	}()

	if method == protocol.MethodExit {
		s.end(errClientLeft)
		return nil, nil
	}
	if err := s.checkState(method); err != nil {
		return nil, err
	}
	run, ok := handlers[method]
	if !ok {
		return nil, fmt.Errorf("%w: %q", jsonrpc2.ErrMethodNotFound, method)
	}
	if isCall && method != protocol.MethodTextDocumentCompletion { // that is a part of typing, and needs no findings
		s.checkDue()
	}
	if method != protocol.MethodWorkspaceExecuteCommand && method != methodOverview {
		return run(s, s.session, r.Params())
	}

	// A command may wait for the user, and an overview is slow, so they leave the loop. They keep the mutex until then.
	ctx, finish := s.startCommand(r.ID())
	defer finish()
	jsonrpc2.Async(pooled)
	return run(s, ctx, r.Params())
}

// checkState refuses a message that comes at the wrong point of the session.
func (s *server) checkState(method string) error {
	switch {
	case s.shutDown.Load() || s.session.Err() != nil:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case s.initialized && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case !s.initialized && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server is not initialized")
	}
	return nil
}

// await lets other messages be handled while a command waits. Documents may have changed when it returns.
func (s *server) await(wait func()) {
	s.mutex.Unlock()
	defer s.mutex.Lock()
	wait()
}

func (s *server) logf(format string, args ...any) {
	if s.options.Log != nil {
		fmt.Fprintf(s.options.Log, "mcpconf: "+format+"\n", args...)
	}
}
