package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"mcpconf/analysis"
)

const serverName = "mcpconf"

// server is one session. It keeps no workspace folders: a file's project follows from the file's own path.
type server struct {
	options Options
	conn    jsonrpc2.Conn
	session context.Context
	end     context.CancelCauseFunc

	shutDown atomic.Bool
	// commandsRunning is read-locked by each command, so that Serve can wait for them all.
	commandsRunning sync.RWMutex

	// mutex is held while a message is handled, and guards the fields below.
	mutex       sync.Mutex
	initialized bool
	client      capabilities
	workspace   workspace
	requests    map[jsonrpc2.ID]context.CancelFunc
	progress    map[protocol.ProgressToken]context.CancelFunc
	lastToken   int
}

func newServer(session context.Context, end context.CancelCauseFunc, conn jsonrpc2.Conn, options Options) *server {
	return &server{
		options:   options,
		conn:      conn,
		session:   session,
		end:       end,
		workspace: workspace{disk: options.Disk, documents: map[string]*document{}},
		requests:  map[jsonrpc2.ID]context.CancelFunc{},
		progress:  map[protocol.ProgressToken]context.CancelFunc{},
	}
}

// capabilities is the part of a client's capabilities that changes what the server does.
type capabilities struct {
	Workspace struct {
		ApplyEdit     bool `json:"applyEdit"`
		WorkspaceEdit struct {
			DocumentChanges    bool     `json:"documentChanges"`
			ResourceOperations []string `json:"resourceOperations"`
		} `json:"workspaceEdit"`
		WatchedFiles struct {
			DynamicRegistration bool `json:"dynamicRegistration"`
		} `json:"didChangeWatchedFiles"`
		CodeLens struct {
			Refresh bool `json:"refreshSupport"`
		} `json:"codeLens"`
	} `json:"workspace"`
	TextDocument struct {
		Completion struct {
			Item struct {
				Snippets bool `json:"snippetSupport"`
			} `json:"completionItem"`
		} `json:"completion"`
		Symbols struct {
			Hierarchical bool `json:"hierarchicalDocumentSymbolSupport"`
		} `json:"documentSymbol"`
	} `json:"textDocument"`
	Window struct {
		Progress bool `json:"workDoneProgress"`
	} `json:"window"`
	Experimental struct {
		// Save and Input say that the client answers methodSave and methodInput.
		Save  bool `json:"mcpconfSave"`
		Input bool `json:"mcpconfInput"`
	} `json:"experimental"`
}

type initializeParams struct {
	Capabilities capabilities `json:"capabilities"`
}

func (s *server) initialize(params *initializeParams) (any, error) {
	s.initialized, s.client = true, params.Capabilities
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: serverName, Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      yes,
			},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{`"`, ":", "$", "{"}},
			HoverProvider:          yes,
			DocumentSymbolProvider: yes,
			DefinitionProvider:     yes,
			ReferencesProvider:     yes,
			RenameProvider:         &protocol.RenameOptions{PrepareProvider: new(true)},
			DocumentLinkProvider:   &protocol.DocumentLinkOptions{},
			CodeLensProvider:       &protocol.CodeLensOptions{},
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{
				protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactor, protocol.CodeActionKindSourceFixAll,
			}},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true)},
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
	for _, host := range analysis.Hosts() {
		patterns = append(patterns, host.Patterns...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// watchFiles asks to hear of changes to the files that an open config's diagnostics can depend on.
func (s *server) watchFiles() {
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
