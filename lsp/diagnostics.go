package lsp

import (
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/syntax"
)

var severities = map[diag.Severity]protocol.DiagnosticSeverity{
	diag.Error:   protocol.DiagnosticSeverityError,
	diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Info:    protocol.DiagnosticSeverityInformation,
	diag.Hint:    protocol.DiagnosticSeverityHint,
}

// tags have an editor fade what has no effect, and strike out what is given up.
var tags = map[string]protocol.DiagnosticTag{
	"ignored-key":         protocol.DiagnosticTagUnnecessary,
	"ineffective-setting": protocol.DiagnosticTagUnnecessary,
	"unused-input":        protocol.DiagnosticTagUnnecessary,
	"archived-server":     protocol.DiagnosticTagDeprecated,
}

// check judges the document's text.
func (s *server) check(d *document) {
	d.isDue = false
	var err error
	d.checked, err = s.workspace.checker().Check(d.path)
	if err != nil {
		s.logf("checking %s: %v", plain(disk.OSPath(d.path)), err)
	}
}

// These say when to publish. A new version of the text always gets an answer.
const always, ifChanged = true, false

// publish sends every kind of finding about a document.
func (s *server) publish(d *document, evenIfSame bool) {
	before := d.published
	d.findings = joinDrift(d.path, slices.Concat(d.checked, d.local, s.sourceFindings(d), s.testFindings(d)))
	d.published = s.diagnostics(&s.workspace, d, d.findings)
	if evenIfSame || !reflect.DeepEqual(before, d.published) {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
			URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: d.published,
		})
	}
}

// diagnostics also runs beside the read loop, on a workspace of the caller's own.
func (s *server) diagnostics(w *workspace, d *document, findings []diag.Finding) []protocol.Diagnostic {
	var published []protocol.Diagnostic
	locate := w.locator(d)
	for _, finding := range findings {
		diagnostic := protocol.Diagnostic{
			Range:    d.rangeOf(finding.Span),
			Severity: severities[finding.Severity],
			Code:     protocol.String(finding.Rule),
			Source:   protocol.NewOptional(serverName),
			Message:  protocol.String(plainLines(finding.Message)),
		}
		if page := s.pages()[finding.Rule]; page != nil {
			diagnostic.CodeDescription.Href = page()
		}
		if finding.Rule == testRule {
			diagnostic.CodeDescription.Href = w.tests[d.path][finding.Server].report
		}
		if tag, ok := tags[finding.Rule]; ok && slices.Contains(s.client.TextDocument.Diagnostics.Tags.Known, tag) {
			diagnostic.Tags = protocol.NewDiagnosticTags(tag)
		}
		for _, related := range finding.Related {
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: locate(related.Path, related.Span), Message: plain(related.Message)})
		}
		published = append(published, diagnostic)
	}
	return published
}

// rulePages returns, by rule, a function that puts its page where an editor can open it.
func (s *server) rulePages() map[string]func() uri.URI {
	pages := map[string]func() uri.URI{}
	for _, rule := range check.Rules() {
		pages[rule.ID] = sync.OnceValue(func() uri.URI { return s.keep(rule.ID+".md", rule.Page()) })
	}
	return pages
}

// faults says what an error keeps from being tested or copied: the whole file, or some servers.
type faults struct {
	file    bool
	servers map[string]bool
}

func (d *document) faults() faults {
	f := faults{servers: map[string]bool{}}
	for _, finding := range d.checked {
		if finding.Severity == diag.Error {
			f.servers[finding.Server] = true
			f.file = f.file || stopsFile(finding)
		}
	}
	return f
}

func (f faults) none() bool            { return len(f.servers) == 0 }
func (f faults) in(server string) bool { return f.file || f.servers[server] }

func stopsFile(finding diag.Finding) bool { return finding.Server == "" || isUnparsed(finding) }

func isUnparsed(finding diag.Finding) bool {
	return finding.Rule == "syntax-error" || finding.Rule == "pasted-text"
}

// checkMachine follows check, and looks for missing programs, files and variables.
// Doing so on every keystroke would be slow, and would flag each half-typed name.
func (s *server) checkMachine(d *document) {
	type ruleAt struct {
		rule string
		span syntax.Span
	}
	d.local = nil
	if file := s.workspace.config(d); file != nil && file.Tree.PastLimit() {
		return // a new view would read it all again, only to refuse it
	}
	checker := check.Checker{Files: s.workspace.newView(), User: s.workspace.userFiles, Local: true}
	all, _ := checker.Check(d.path) // check has logged any error

	known := make(map[ruleAt]bool, len(d.checked))
	for _, finding := range d.checked {
		known[ruleAt{finding.Rule, finding.Span}] = true
	}
	for _, finding := range all {
		if !known[ruleAt{finding.Rule, finding.Span}] {
			d.local = append(d.local, finding)
		}
	}
}
