package lsp

import (
	"reflect"
	"slices"

	"go.lsp.dev/protocol"

	"mcpconf/analysis"
)

var severities = map[string]protocol.DiagnosticSeverity{
	"error":   protocol.DiagnosticSeverityError,
	"warning": protocol.DiagnosticSeverityWarning,
	"info":    protocol.DiagnosticSeverityInformation,
	"hint":    protocol.DiagnosticSeverityHint,
}

// check judges the document's text.
func (s *server) check(d *document) {
	var err error
	if d.checked, err = s.workspace.project(d).Check(d.path); err != nil {
		s.logf("checking %s: %v", plain(d.osPath(d.path)), err)
	}
}

// publish sends what is known about a document.
func (s *server) publish(d *document) {
	s.mergeFindings(d)
	s.sendDiagnostics(d)
}

func (s *server) publishIfChanged(d *document) {
	before := d.published
	s.mergeFindings(d)
	if !reflect.DeepEqual(before, d.published) {
		s.sendDiagnostics(d)
	}
}

func (s *server) sendDiagnostics(d *document) {
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
		URI:         d.uri,
		Version:     protocol.NewOptional(d.version),
		Diagnostics: d.published,
	})
}

// mergeFindings puts the three kinds of finding together, and converts them.
func (s *server) mergeFindings(d *document) {
	findings := slices.Concat(d.checked, d.local, s.testFindings(d))
	var published []protocol.Diagnostic
	mappers := map[string]*mapper{d.path: d.mapper}
	for _, finding := range findings {
		diagnostic := protocol.Diagnostic{
			Range:    d.rangeOf(finding.Span),
			Severity: severities[finding.Severity],
			Code:     protocol.String(finding.Rule),
			Source:   protocol.NewOptional(serverName),
			Message:  protocol.String(plainLines(finding.Message)),
		}
		for _, related := range finding.Related {
			if mappers[related.Path] == nil {
				mappers[related.Path] = s.mapperOf(d, related.Path)
			}
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{
					URI:   s.workspace.uriOf(d.osPath(related.Path)),
					Range: mappers[related.Path].rangeOf(related.Span),
				},
				Message: plain(related.Message),
			})
		}
		published = append(published, diagnostic)
	}
	d.findings, d.published = findings, published
}

// mapperOf maps another file of the document's project. One that cannot be read maps to its start.
func (s *server) mapperOf(d *document, path string) *mapper {
	if open := s.workspace.documents[d.osPath(path)]; open != nil {
		return open.mapper
	}
	w, osPath := &s.workspace, d.osPath(path)
	if own, _ := w.describe(d); isWithin(d.osPath(own.Root), osPath) {
		file, _ := w.project(d).Describe(path)
		return newDiskMapper(file.Text)
	}
	if w.userMappers[osPath] == nil {
		file, _ := w.users[d.volume].Describe(path)
		w.userMappers[osPath] = newDiskMapper(file.Text)
	}
	return w.userMappers[osPath]
}

// checkMachine follows check, and looks for missing programs, files and variables.
// Doing so on every keystroke would be slow, and would flag each half-typed name.
func (s *server) checkMachine(d *document) {
	type place struct {
		rule string
		span analysis.Span
	}
	all, _ := s.workspace.newProject(d, true).Check(d.path) // check has logged any error

	known := make(map[place]bool, len(d.checked))
	for _, finding := range d.checked {
		known[place{finding.Rule, finding.Span}] = true
	}
	d.local = nil
	for _, finding := range all {
		if !known[place{finding.Rule, finding.Span}] {
			d.local = append(d.local, finding)
		}
	}
}
