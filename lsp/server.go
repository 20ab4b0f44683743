// Package lsp is the language server: it speaks the protocol and leaves every judgement to the packages under analysis.
package lsp

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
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
	// StateFolder holds the journal of the files that the server writes.
	StateFolder string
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

const serverName = "mcpconf"

// server is one session. A file's project follows from its own path; workspace folders only say where to look for closed files.
type server struct {
	options Options
	conn    jsonrpc2.Conn
	session context.Context
	end     context.CancelCauseFunc
	pages   func() map[string]func() uri.URI

	shutDown atomic.Bool
	// commandsRunning is read-locked by each command, so that Serve can wait for them all.
	commandsRunning sync.RWMutex

	// mutex is held while a message is handled, and guards the fields below.
	mutex       sync.Mutex
	initialized bool
	client      capabilities
	noLenses    bool
	workspace   workspace
	closed      closedFiles
	requests    map[jsonrpc2.ID]context.CancelFunc
	progress    map[protocol.ProgressToken]context.CancelFunc
	lastToken   int
}

func newServer(session context.Context, end context.CancelCauseFunc, conn jsonrpc2.Conn, options Options) *server {
	s := &server{
		options: options,
		conn:    conn,
		session: session,
		end:     end,
		workspace: workspace{
			fsys: options.FS, machine: options.Machine,
			documents: map[string]*document{}, tests: map[string]map[string]testResult{},
		},
		closed:   closedFiles{published: map[string]protocol.PublishDiagnosticsParams{}, stale: map[string]bool{}},
		requests: map[jsonrpc2.ID]context.CancelFunc{},
		progress: map[protocol.ProgressToken]context.CancelFunc{},
	}
	s.pages = sync.OnceValue(s.rulePages)
	s.workspace.invalidate()
	return s
}

type initializeParams struct {
	Capabilities capabilities      `json:"capabilities"`
	Process      int               `json:"processId"`
	Root         string            `json:"rootUri"`
	Folders      []workspaceFolder `json:"workspaceFolders"`
	Options      protocol.LSPAny   `json:"initializationOptions"`
}

// configure takes a client's settings. Any that are not ours change nothing.
func (s *server) configure(raw protocol.LSPAny) {
	var settings struct {
		Lenses  *bool           `json:"lenses"`
		Section protocol.LSPAny `json:"mcpconf"`
	}
	if protocol.Unmarshal(raw, &settings) == nil && settings.Lenses != nil {
		s.noLenses = !*settings.Lenses
	} else if settings.Section != nil {
		s.configure(settings.Section)
	}
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	s.configure(params.Settings)
	s.refreshLenses()
}

// watchProcess ends the session when the client's process has gone.
// One that cannot be seen from the start is on another machine, or outside a container.
func (s *server) watchProcess(id int) {
	if id <= 0 || s.options.IsRunning == nil || !s.options.IsRunning(id) {
		return
	}
	go func() {
		for s.session.Err() == nil && s.options.IsRunning(id) {
			time.Sleep(time.Second)
		}
		s.end(errClientLeft)
	}()
}

func (s *server) initialize(params *initializeParams) (any, error) {
	s.initialized = true
	s.client = params.Capabilities
	_ = protocol.Unmarshal(s.client.Experimental, &s.client.PlugIn)
	s.configure(params.Options)
	s.watchProcess(params.Process)
	if root, err := uri.ParseStrict(params.Root); err == nil && len(params.Folders) == 0 {
		params.Folders = []workspaceFolder{{root}}
	}
	s.addFolders(params.Folders)
	yes := protocol.Boolean(true)
	var rename protocol.RenameProvider = yes
	if s.client.TextDocument.Rename.Prepare {
		rename = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: serverName, Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      yes,
			},
			CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{`"`, ":", "$", "{"}},
			HoverProvider:           yes,
			DocumentSymbolProvider:  yes,
			WorkspaceSymbolProvider: yes,
			DefinitionProvider:      yes,
			ReferencesProvider:      yes,
			RenameProvider:          rename,
			DocumentLinkProvider:    &protocol.DocumentLinkOptions{},
			CodeLensProvider:        &protocol.CodeLensOptions{},
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{
				protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactor, protocol.CodeActionKindSourceFixAll,
			}},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			},
		},
	}, nil
}

func (s *server) shutdown() {
	s.shutDown.Store(true)
	for _, cancel := range s.requests {
		cancel()
	}
}

// configPatterns match the files that are configs by their path alone.
func configPatterns() []string {
	patterns := []string{"**/mcp.json", "**/*.mcp.json", "**/.mcpconf.json"}
	for _, h := range host.All {
		patterns = append(patterns, h.Patterns()...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// watchFiles starts the first search, and asks to hear of changes to the files that diagnostics can depend on.
func (s *server) watchFiles() {
	s.recheckClosed("")
	if !s.client.Workspace.WatchedFiles.DynamicRegistration {
		return
	}
	var options protocol.DidChangeWatchedFilesRegistrationOptions
	for _, pattern := range append(configPatterns(), "**/.env.example", "**/.gitignore") {
		options.Watchers = append(options.Watchers, protocol.FileSystemWatcher{GlobPattern: protocol.Pattern(pattern)})
	}
	s.callInBackground(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{
		Registrations: []protocol.Registration{{
			ID:              "configs",
			Method:          protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: encode(options),
		}},
	})
}
