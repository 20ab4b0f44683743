package lsp

import "go.lsp.dev/protocol"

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
				Snippets bool                  `json:"snippetSupport"`
				Formats  []protocol.MarkupKind `json:"documentationFormat"`
			} `json:"completionItem"`
		} `json:"completion"`
		Hover struct {
			Formats []protocol.MarkupKind `json:"contentFormat"`
		} `json:"hover"`
		Diagnostics struct {
			Tags struct {
				Known []protocol.DiagnosticTag `json:"valueSet"`
			} `json:"tagSupport"`
		} `json:"publishDiagnostics"`
		Symbols struct {
			Hierarchical bool `json:"hierarchicalDocumentSymbolSupport"`
		} `json:"documentSymbol"`
	} `json:"textDocument"`
	Window struct {
		Progress     bool `json:"workDoneProgress"`
		ShowDocument struct {
			Support bool `json:"support"`
		} `json:"showDocument"`
		ShowMessage *struct {
			Buttons *struct{} `json:"messageActionItem"`
		} `json:"showMessage"`
	} `json:"window"`
	// Anything may stand under "experimental". PlugIn is what ours put there.
	Experimental protocol.LSPAny `json:"experimental"`
	PlugIn       struct {
		// These say that the client takes methodSave, methodInput, methodChoose and methodChanged.
		Save   bool `json:"mcpconfSave"`
		Input  bool `json:"mcpconfInput"`
		Choose bool `json:"mcpconfChoose"`
		List   bool `json:"mcpconfList"`
	} `json:"-"`
}

// canBeAsked reports whether the client puts a question to the user. Helix, for one, does not.
func (c capabilities) canBeAsked() bool { return c.Window.ShowMessage != nil || c.PlugIn.Choose }

// hasButtons reports whether a notice can have a button that opens a document.
func (c capabilities) hasButtons() bool {
	return c.Window.ShowDocument.Support && c.Window.ShowMessage != nil && c.Window.ShowMessage.Buttons != nil
}
