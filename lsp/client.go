package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"go.lsp.dev/protocol"
)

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
		Rename struct {
			Prepare bool `json:"prepareSupport"`
		} `json:"rename"`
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
		// These say that the client takes methodSave, methodInput, methodChoose, methodChanged, methodChooseMany and methodReview.
		Save       bool `json:"mcpconfSave"`
		Input      bool `json:"mcpconfInput"`
		Choose     bool `json:"mcpconfChoose"`
		List       bool `json:"mcpconfList"`
		ChooseMany bool `json:"mcpconfChooseMany"`
		Review     bool `json:"mcpconfReview"`
	} `json:"-"`
}

// canBeAsked reports whether the client puts a question to the user. Helix, for one, does not.
func (c capabilities) canBeAsked() bool { return c.Window.ShowMessage != nil || c.PlugIn.Choose }

// hasButtons reports whether a notice can have a button that opens a document.
func (c capabilities) hasButtons() bool {
	return c.Window.ShowDocument.Support && c.Window.ShowMessage != nil && c.Window.ShowMessage.Buttons != nil
}

// notify has no error to return: a failed write ends the session.
func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.session, method, params); err != nil && s.session.Err() == nil {
		s.logf("%s: %v", method, err)
	}
}

// call waits for the client's answer, so only commands may use it.
func (s *server) call(ctx context.Context, method string, params, result any) (err error) {
	s.await(func() { _, err = s.conn.Call(ctx, method, params, result) })
	return err
}

// callInBackground is for a request that the server does as well without.
func (s *server) callInBackground(method string, params any) {
	go func() { _, _ = s.conn.Call(s.session, method, params, nil) }()
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: plainLines(message)})
}

// These let one of our plug-ins show a long list. It answers with an index, or with several, or null.
const (
	methodChoose     = "mcpconf/choose"
	methodChooseMany = "mcpconf/chooseMany"
)

type chooseParams struct {
	Prompt  string   `json:"prompt"`
	Choices []string `json:"choices"`
	// Picked are the indexes that start out ticked.
	Picked []int `json:"picked,omitzero"`
	// TakesText lets the answer be what the user has typed.
	TakesText bool `json:"takesText,omitzero"`
}

func (s *server) showList(ctx context.Context, method string, list chooseParams, answer any) error {
	list.Prompt = plain(list.Prompt)
	list.Choices = slices.Clone(list.Choices)
	for i, choice := range list.Choices {
		list.Choices[i] = plain(choice)
	}
	return s.call(ctx, method, &list, answer)
}

// choose returns the index of the user's choice, or the text that they typed, or errDeclined.
func (s *server) choose(ctx context.Context, list chooseParams) (index int, text string, err error) {
	if !s.client.PlugIn.Choose {
		index, err = s.ask(ctx, list.Prompt, list.Choices...)
		return index, "", err
	}
	var answer any
	err = s.showList(ctx, methodChoose, list, &answer)
	if number, ok := answer.(float64); ok && number >= 0 && number < float64(len(list.Choices)) {
		return int(number), "", nil
	}
	if text, _ = answer.(string); text != "" && list.TakesText {
		return 0, text, nil
	}
	return 0, "", cmp.Or(err, errDeclined)
}

// ask is choose with a button for each choice.
func (s *server) ask(ctx context.Context, question string, choices ...string) (int, error) {
	params := protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: plainLines(question)}
	for _, choice := range choices {
		params.Actions = append(params.Actions, protocol.MessageActionItem{Title: plain(choice)})
	}
	var answer protocol.MessageActionItem
	if err := s.call(ctx, protocol.MethodWindowShowMessageRequest, &params, &answer); err != nil {
		return 0, fmt.Errorf("the editor could not ask a question (%w); use the mcpconf command in a terminal", err)
	}
	index := slices.Index(params.Actions, answer)
	if index < 0 {
		return 0, errDeclined
	}
	return index, nil
}

// confirm returns errDeclined unless the user picks yes.
func (s *server) confirm(ctx context.Context, question, yes string) error {
	index, err := s.ask(ctx, question, yes, "Cancel")
	if err == nil && index != 0 {
		return errDeclined
	}
	return err
}

// withProgress runs work beside the read loop, under a progress report from which the user can cancel it.
func (s *server) withProgress(ctx context.Context, title string, work func(context.Context)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	s.lastToken++
	token := protocol.String(serverName + "-" + strconv.Itoa(s.lastToken))
	create := &protocol.WorkDoneProgressCreateParams{Token: token}
	s.progress[token] = cancel
	defer delete(s.progress, token)
	if s.client.Window.Progress && s.call(ctx, protocol.MethodWindowWorkDoneProgressCreate, create, nil) == nil {
		report := func(value any) {
			s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: encode(value)})
		}
		report(protocol.WorkDoneProgressBegin{Kind: "begin", Title: plain(title), Cancellable: new(true)})
		defer report(protocol.WorkDoneProgressEnd{Kind: "end"})
	}
	if ctx.Err() == nil {
		s.await(func() { work(ctx) })
	}
	return ctx.Err()
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	if cancel, ok := s.progress[params.Token]; ok {
		cancel()
	}
}

// encode is for the server's own values, which always encode.
func encode(value any) protocol.LSPAny {
	raw, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return raw
}
