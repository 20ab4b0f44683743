package lsp

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

const (
	commandGenerate   = "mcpconf.generate"
	commandSetUpSync  = "mcpconf.setUpSync"
	commandIgnore     = "mcpconf.ignore"
	commandFix        = "mcpconf.fix"
	commandFixAll     = "mcpconf.fixAll"
	commandTest       = "mcpconf.test"
	commandSync       = "mcpconf.sync"
	commandExplain    = "mcpconf.explain"
	commandAdd        = "mcpconf.add"
	commandDisable    = "mcpconf.disable"
	commandEnable     = "mcpconf.enable"
	commandRemove     = "mcpconf.remove"
	commandTurnOff    = "mcpconf.disableOrRemove"
	commandPin        = "mcpconf.pin"
	commandUpdate     = "mcpconf.update"
	commandShowOutput = "mcpconf.showOutput"
	commandOpenConfig = "mcpconf.openConfig"
)

type commandFunc func(*server, context.Context, *document, arguments) error

var commands = map[string]commandFunc{
	commandGenerate:   (*server).generate,
	commandSetUpSync:  (*server).setUpSync,
	commandIgnore:     (*server).ignore,
	commandFix:        (*server).fix,
	commandFixAll:     (*server).fixAll,
	commandTest:       (*server).test,
	commandSync:       (*server).sync,
	commandExplain:    (*server).explain,
	commandAdd:        (*server).add,
	commandDisable:    turningOff(disabling),
	commandEnable:     (*server).enable,
	commandRemove:     turningOff(removing),
	commandTurnOff:    turningOff(disabling, removing),
	commandPin:        pinning(false),
	commandUpdate:     pinning(true),
	commandShowOutput: (*server).showOutput,
	commandOpenConfig: (*server).openConfig,
}

// arguments is the one argument of every command.
type arguments struct {
	URI   uri.URI  `json:"uri"`
	Hosts []string `json:"hosts,omitzero"`
	// Server is a pointer because a server's name can be empty.
	Server  *string `json:"server,omitzero"`
	Rule    string  `json:"rule,omitzero"`
	Pointer string  `json:"pointer,omitzero"`
	// Text is the name of a well-known server, or anything that can be pasted.
	Text string `json:"text,omitzero"`
	// Offset is where a finding starts, in bytes.
	Offset int `json:"offset,omitzero"`
	// Title picks one of a finding's fixes to its own file.
	Title string `json:"title,omitzero"`
	// Everywhere takes the project's configs without asking whether this file is enough.
	Everywhere bool `json:"everywhere,omitzero"`
	// Untrusted is added by a plug-in whose editor does not trust the workspace. No registry is asked then.
	Untrusted bool `json:"untrusted,omitzero"`
}

// errDeclined ends a command without a word: the user has just said no.
var errDeclined = errors.New("declined")

// A fileError is put right in a file, which its message offers to open.
type fileError struct {
	error
	path string
}

var errNoFile = errors.New("that is no file or folder")

func (s *server) executeCommand(ctx context.Context, raw []byte) (any, error) {
	var params struct {
		Command   string      `json:"command"`
		Arguments []arguments `json:"arguments"`
	}
	if err := decodeParams(raw, &params); err != nil {
		return nil, err
	}
	run, ok := commands[params.Command]
	if !ok || len(params.Arguments) != 1 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%q is unknown, or does not have one argument", params.Command)
	}
	d := s.workspace.at(pathOf(params.Arguments[0].URI))
	if d == nil {
		return nil, requestFailed(errNoFile)
	}

	if !slices.Contains([]string{commandTest, commandExplain, commandShowOutput, commandOpenConfig}, params.Command) { // the others write
		s.journal().Recover()
	}
	s.workspace.invalidate() // not every editor reports changes on disk
	err := run(s, ctx, d, params.Arguments[0])
	switch {
	case ctx.Err() != nil:
		return nil, protocol.ErrRequestCancelled
	case err != nil && !errors.Is(err, errDeclined) && !errors.Is(err, context.Canceled):
		// Some editors only log an error response.
		cause, _ := errors.AsType[fileError](err)
		s.tell(protocol.MessageTypeError, sentence(err.Error()), "", s.openButtons(d, cause.path)...)
	}
	return nil, nil
}

// startCommand makes a request cancellable. Both it and finish need the mutex.
func (s *server) startCommand(id jsonrpc2.ID) (ctx context.Context, finish func()) {
	ctx, cancel := context.WithCancel(s.session)
	s.requests[id] = cancel
	// This fails only once Serve is leaving, and then ctx has ended.
	counted := s.commandsRunning.TryRLock()
	return ctx, func() {
		cancel()
		delete(s.requests, id)
		if counted {
			s.commandsRunning.RUnlock()
		}
	}
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch value := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(value))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(value))
	}
	if cancel, ok := s.requests[id]; ok {
		cancel()
	}
}

func (s *server) fixAll(ctx context.Context, d *document, _ arguments) error {
	if d.mapper == nil {
		return errors.New("the file is not open in the editor")
	}
	change, err := s.workspace.checker().Fix(d.path, false)
	if change.Refusal != "" {
		return errors.New("nothing was fixed, because of " + change.Refusal)
	}
	if err != nil || len(change.Edits) == 0 {
		return err
	}
	return s.applyEdit(ctx, s.editOf(d, change.Edits))
}

// fix applies the fix of a finding that changes other files too, or has to be judged with them.
func (s *server) fix(ctx context.Context, d *document, args arguments) error {
	for _, finding := range d.findings {
		if finding.Rule != args.Rule || finding.Pointer != args.Pointer || finding.Span.Start != args.Offset {
			continue
		}
		if args.Title != "" {
			return s.fixInFile(ctx, d, finding, args.Title)
		}
		fix, ok := s.workspace.checker().ProjectFix(d.path, finding)
		if !ok {
			break
		}
		unsaved, err := s.apply(ctx, fix.Root, fix.Changes)
		if err != nil {
			return err
		}
		var names []string
		for _, change := range fix.Changes {
			names = append(names, project.Relative(fix.Root, change.Path))
		}
		s.show(protocol.MessageTypeInfo, fmt.Sprintf("%s: done. Changed %s. %s%s", fix.Title, listed(names), fix.Note, saveReminder(fix.Root, unsaved)))
		return nil
	}
	return errFixIsGone
}

var errFixIsGone = errors.New("that fix can no longer be made")

func (s *server) fixInFile(ctx context.Context, d *document, finding diag.Finding, title string) error {
	fixes := s.fixesOf(d, finding)
	i := slices.IndexFunc(fixes, func(fix diag.Fix) bool { return fix.Title == title })
	if i < 0 || d.mapper == nil {
		return errFixIsGone
	}
	if harm := s.workspace.checker().HarmOf(s.workspace.config(d), finding, fixes[i]); harm != "" {
		return errors.New("nothing was fixed, because of " + harm)
	}
	return s.applyEdit(ctx, s.editOf(d, fixes[i].Edits))
}

func (s *server) ignore(ctx context.Context, d *document, args arguments) error {
	i := slices.IndexFunc(d.findings, func(finding diag.Finding) bool {
		return finding.Rule == args.Rule && finding.Pointer == args.Pointer
	})
	if i < 0 {
		return errors.New("that finding is no longer in the file")
	}
	server := d.findings[i].Server
	ignore := func(p plan.Planner, file *project.Document) ([]plan.Change, error) {
		change, err := p.Ignore(file, args.Rule, server)
		return []plan.Change{change}, err
	}
	return s.changeSettings(ctx, d, ignore, args.Rule+" is now ignored here")
}

func (s *server) setUpSync(ctx context.Context, d *document, _ arguments) error {
	setUp := func(p plan.Planner, file *project.Document) ([]plan.Change, error) {
		change, err := p.SetUpSync(file)
		if err != nil {
			return nil, err
		}
		return append([]plan.Change{change}, p.FirstRecord(file, change)...), nil
	}
	return s.changeSettings(ctx, d, setUp, "the other configs are now checked against this file")
}

// A settingsFunc plans a change to the settings that hold for a file, and then any that go with it.
type settingsFunc func(plan.Planner, *project.Document) ([]plan.Change, error)

func (s *server) changeSettings(ctx context.Context, d *document, makeChanges settingsFunc, outcome string) error {
	file, err := s.workspace.files().Open(d.path)
	if err != nil {
		return err
	}
	changes, err := makeChanges(s.workspace.planner(), file)
	if err != nil {
		return err
	}
	root := path.Dir(changes[0].Path)
	unsaved, err := s.apply(ctx, root, changes)
	if err != nil {
		return err
	}
	s.show(protocol.MessageTypeInfo, fmt.Sprintf("Changed %s: %s.%s", path.Base(changes[0].Path), outcome, saveReminder(root, unsaved)))
	return nil
}
