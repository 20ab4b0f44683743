package lsp

import (
	"context"
	"errors"
	"fmt"

	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// methodSave asks one of our plug-ins to save files. It answers with those that it could not save.
const methodSave = "mcpconf/save"

type saveParams struct {
	URIs []uri.URI `json:"uris"`
}

// apply makes all of the changes or none, and returns the files that the user has yet to save.
// The editor changes existing files, so that undo works. New ones are written
// from here, because Neovim and Helix would leave them empty on disk.
func (s *server) apply(ctx context.Context, root string, changes []plan.Change) (unsaved []string, err error) {
	batch := disk.Batch{User: root == ""}
	if root != "" {
		batch.Root = disk.OSPath(root)
	}
	var edited []string
	edit := &protocol.WorkspaceEdit{}
	for _, change := range changes {
		open := s.workspace.documents[change.Path]
		editorCanLoad := !change.Create && s.client.Workspace.ApplyEdit && !change.IsRecord() // nobody would think of saving that
		inEditor := open != nil || editorCanLoad
		onDisk := change
		onDisk.Path = disk.OSPath(change.Path)
		if change.Delete || !inEditor {
			batch.Changes = append(batch.Changes, onDisk)
		} else if len(change.Edits) > 0 {
			s.addChange(edit, change)
			edited = append(edited, change.Path)
			batch.ByEditor = append(batch.ByEditor, onDisk)
		}
	}

	defer s.recheckAll(true)
	journal := s.journal()
	if err := journal.Write(batch); err != nil || len(edited) == 0 {
		return nil, err
	}
	if err := s.applyEdit(ctx, edit); err != nil {
		return nil, errors.Join(err, journal.Withdraw())
	}
	return s.save(ctx, edited), nil
}

// journal returns one for a single action.
func (s *server) journal() *disk.Journal {
	tell := func(message string) { s.show(protocol.MessageTypeWarning, sentence(message)) }
	return &disk.Journal{State: s.options.StateFolder, Command: "lsp", Tell: tell}
}

func (s *server) applyEdit(ctx context.Context, edit *protocol.WorkspaceEdit) error {
	if !s.client.Workspace.ApplyEdit {
		return errors.New("this editor takes no edits from a server, so nothing was changed; close the file that is to change, and try again")
	}
	var result protocol.ApplyWorkspaceEditResult
	if err := s.call(ctx, protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{Edit: *edit}, &result); err != nil {
		return fmt.Errorf("the editor did not make the edit: %w", err)
	}
	if result.Applied {
		return nil
	}
	reason := "a file may have changed meanwhile"
	if result.FailureReason != nil {
		reason = *result.FailureReason
	}
	return fmt.Errorf("the editor did not make the edit: %s", reason)
}

// save returns the files that are still unsaved.
func (s *server) save(ctx context.Context, paths []string) []string {
	if !s.client.PlugIn.Save {
		return paths
	}
	var params, failed saveParams
	for _, path := range paths {
		params.URIs = append(params.URIs, s.workspace.uriOf(path))
	}
	if s.call(ctx, methodSave, &params, &failed) != nil {
		return paths
	}
	var unsaved []string
	for _, u := range failed.URIs {
		if path := pathOf(u); path != "" {
			unsaved = append(unsaved, path)
		}
	}
	return unsaved
}

func (s *server) addChange(to *protocol.WorkspaceEdit, change plan.Change) {
	if open := s.workspace.documents[change.Path]; open != nil {
		s.addEdits(to, open.uri, new(open.version), open.textEdits(change.Edits))
	} else {
		s.addEdits(to, s.workspace.uriOf(change.Path), nil, newDiskMapper(change.Before).textEdits(change.Edits))
	}
}

func (s *server) editOf(d *document, edits []syntax.Edit) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{}
	s.addEdits(edit, d.uri, new(d.version), d.textEdits(edits))
	return edit
}

func (s *server) addEdits(to *protocol.WorkspaceEdit, u uri.URI, version *int32, edits []protocol.TextEdit) {
	// Neovim takes versioned edits without saying so. Resource operations imply them.
	if can := s.client.Workspace.WorkspaceEdit; !can.DocumentChanges && len(can.ResourceOperations) == 0 {
		if to.Changes == nil {
			to.Changes = map[uri.URI][]protocol.TextEdit{}
		}
		to.Changes[u] = edits
		return
	}
	change := &protocol.TextDocumentEdit{}
	change.TextDocument.URI = u
	change.TextDocument.Version = version
	for i := range edits {
		change.Edits = append(change.Edits, &edits[i])
	}
	to.DocumentChanges = append(to.DocumentChanges, change)
}
