package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/syntax"
)

// didOpenParams keeps the URI as a string, because the library's type respells it.
type didOpenParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *didOpenParams) {
	item := params.TextDocument
	parsed, err := uri.ParseStrict(item.URI)
	if err != nil {
		return
	}
	d := s.workspace.at(pathOf(parsed))
	if d == nil {
		return
	}
	d.uri = uri.URI(item.URI)
	d.version = item.Version
	d.mapper = newMapper(item.Text)
	if s.closed.published[d.path].URI != d.uri {
		s.publishClosed(d.path, nil) // to some clients, another spelling is another file
	}
	delete(s.closed.published, d.path)
	s.workspace.documents[d.path] = d
	s.workspace.invalidate()
	s.check(d)
	s.publish(d, always)

	// Searching the machine can be slow, so the findings about the text have gone first.
	s.checkMachine(d)
	s.publish(d, ifChanged)
	s.recheckNeighbours(d)
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	d := s.workspace.documents[pathOf(params.TextDocument.URI)]
	if d == nil {
		return
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			d.replace(d.span(change.Range), change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.replace(difference(d.text, change.Text))
		}
	}
	d.version = params.TextDocument.Version
	s.workspace.invalidateBuffers()
	s.check(d)
	s.publish(d, always)
	s.recheckNeighbours(d)
}

// recheckNeighbours has the files that an edit can affect checked later: those under the same project folder.
func (s *server) recheckNeighbours(d *document) {
	root := s.workspace.root(d)
	s.recheckClosed(root)
	for _, other := range s.workspace.all() {
		if other != d && isWithin(root, other.path) {
			other.isDue = true
		}
	}
}

// checkDue runs at a pause and before a request, so typing does not wait for the other open files, and no answer is stale.
func (s *server) checkDue() {
	for _, d := range s.workspace.all() {
		if d.isDue {
			s.check(d)
			s.publish(d, ifChanged)
		}
	}
}

// didSave looks at every open file, because the saved one may be the settings.
func (s *server) didSave() { s.recheckAll(true) }

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	d := s.workspace.documents[pathOf(params.TextDocument.URI)]
	if d == nil {
		return
	}
	delete(s.workspace.documents, d.path)
	if !slices.Contains(s.closed.configs, d.path) {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: d.uri})
	} else if d.published != nil { // they stay until the file on disk has been checked
		s.closed.published[d.path] = protocol.PublishDiagnosticsParams{URI: d.uri, Diagnostics: d.published}
	}
	s.didChangeOnDisk()
}

func (s *server) didChangeOnDisk() { s.recheckAll(false) }

func (s *server) recheckAll(withMachine bool) {
	s.workspace.invalidate()
	for _, d := range s.workspace.all() {
		s.check(d)
		if withMachine {
			s.checkMachine(d)
		}
		s.publish(d, ifChanged)
	}
	s.recheckClosed("")
	s.refreshLenses()
}

func (s *server) refreshLenses() {
	if s.client.Workspace.CodeLens.Refresh {
		s.callInBackground(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}

// replace edits the text. Findings about the machine move with it, and go when their own text is edited.
func (d *document) replace(span syntax.Span, text string) {
	d.mapper = newMapper(d.text[:span.Start] + text + d.text[span.End:])
	d.checked, d.findings = nil, nil // should the next check fail, no fix for the old text is left on offer

	shift := len(text) - (span.End - span.Start)
	var kept []diag.Finding
	for _, finding := range d.local {
		if touches(finding.Span, span) {
			continue
		}
		if finding.Span.Start > span.End {
			finding.Span.Start += shift
			finding.Span.End += shift
		}
		finding.Fixes, finding.Related = nil, nil // their spans are of the old text
		kept = append(kept, finding)
	}
	d.local = kept
}

// difference returns the one replacement that turns before into after.
func difference(before, after string) (syntax.Span, string) {
	shorter := min(len(before), len(after))
	var prefix, suffix int
	for prefix < shorter && before[prefix] == after[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && before[len(before)-1-suffix] == after[len(after)-1-suffix] {
		suffix++
	}
	return syntax.Span{Start: prefix, End: len(before) - suffix}, after[prefix : len(after)-suffix]
}
