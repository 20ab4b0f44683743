package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/live/probe"
	"mcpconf/analysis/model"
)

// testRule is the code under which the result of a test is shown.
const testRule = "probe"

type testResult struct {
	// entry is the text that was tested. The result holds while the entry still reads the same.
	entry string
	// brief is a few words for a lens, message one sentence, and details the rest.
	brief, message, details string
	// needsWork is set when the result is also a warning on the entry.
	needsWork        bool
	workingTransport model.Transport
}

// test works from one view of the file throughout, so that what runs is what the user was asked about.
func (s *server) test(ctx context.Context, d *document, args arguments) error {
	file := s.workspace.fileToTest(d)
	if len(file.Servers) == 0 {
		return errors.New("there is no server to test")
	}
	view := s.workspace.project(d)
	config, err := view.Load(file.Path)
	if err != nil {
		return err
	}
	launches, err := s.agreeOnLaunches(ctx, view.Loader(), config, disk.Environment(d.osPath(file.Root)), args.Server)
	if err != nil {
		return err
	}
	title := "Testing " + count(len(launches), "server")
	if len(launches) == 1 {
		title = "Testing " + launches[0].Name
	}
	var trials []probe.Trial
	err = s.withProgress(ctx, title, func(ctx context.Context) {
		trials = probe.RunAll(ctx, launches, probe.Options{Version: s.options.Version})
	})
	if err != nil {
		return err
	}
	s.keepResults(d, file, trials)
	s.tellResults(trials)
	return nil
}

// keepResults puts each result on its entry.
func (s *server) keepResults(d *document, file analysis.File, trials []probe.Trial) {
	name := d.osPath(file.Path)
	open := s.workspace.documents[name]
	if s.workspace.tests[name] == nil {
		s.workspace.tests[name] = map[string]testResult{}
	}
	for _, trial := range trials {
		entry := findServer(file, trial.Launch.Name)
		if trial.Status == probe.OK {
			cmp.Or(open, d).tools[entry.Name] = trial.Tools
		}
		tested := describeTrial(trial)
		tested.entry = strings.Clone(file.Text[entry.Span.Start:entry.Span.End])
		s.workspace.tests[name][entry.Name] = tested
	}
	if open != nil {
		s.publishIfChanged(open)
	}
	s.refreshLenses()
	s.recheckClosed(name) // for a plug-in's list
}

func (s *server) tellResults(trials []probe.Trial) {
	kind := protocol.MessageTypeInfo
	working := 0
	var details []string
	for _, trial := range trials {
		tested := describeTrial(trial)
		if tested.needsWork {
			kind = protocol.MessageTypeWarning
		}
		if len(trials) == 1 {
			s.tell(kind, tested.message, tested.details)
			return
		}
		if trial.Status == probe.OK {
			working++
		}
		details = append(details, tested.message+"\n"+tested.details)
	}
	s.tell(kind, fmt.Sprintf("%d of %d servers work.", working, len(trials)), strings.Join(details, "\n"))
}

// fileToTest takes, for a folder, its sync source or else its config with most servers.
func (w *workspace) fileToTest(d *document) analysis.File {
	project := w.project(d)
	if d.folder() != d.path {
		file, _ := project.Describe(d.path)
		return file
	}
	best, err := project.Describe(project.View().SyncSource(d.path))
	if err == nil {
		return best
	}
	loader := w.loader(d)
	loader.User = nil
	listing := loader.List(d.path, nil)
	for _, h := range listing.Hosts {
		for _, entry := range h.Servers {
			if file, _ := project.Describe(entry.Path); len(file.Servers) > len(best.Servers) {
				best = file
			}
		}
	}
	return best
}

func describeTrial(trial probe.Trial) testResult {
	tested := testResult{workingTransport: trial.WorkingTransport}
	cause, rest, _ := strings.Cut(trial.Message, "\n")
	var verdict string
	switch trial.Status {
	case probe.OK:
		notes := trial.Exposure.Notes
		verdict = "works"
		tested.brief, tested.details = describeTools(trial.Exposure.Tools, trial.ContextTokens)
		cause = tested.brief
		rest = strings.Join(notes, "\n") + "\n" + trial.Message
		if len(notes) > 0 {
			tested.needsWork = true
			cause += "; but " + notes[0]
		}
	case probe.Skipped:
		verdict = "was not tested"
		tested.brief = "skipped"
	case probe.NeedsAuth:
		verdict = "needs authorization"
		tested.brief = verdict
		tested.needsWork = true
	default:
		verdict = "failed"
		tested.brief = "test failed"
		tested.needsWork = true
	}
	const widest = 250
	if len(cause) > widest {
		rest = cause + "\n" + rest
	}
	tested.message = sentence(plain(fmt.Sprintf("Server %q %s: %s", trial.Launch.Name, verdict, shorten(cause, widest))))
	rest = strings.TrimSpace(rest)
	if rest != "" {
		tested.details = capital(rest) + "\n" + tested.details
	}
	return tested
}

// describeTools counts the tools that the host would offer, and lists them all.
func describeTools(tools []launch.Tool, tokens map[string]int) (brief, list string) {
	var lines strings.Builder
	var allowed, total int
	for _, tool := range tools {
		cost := "filtered out"
		if tool.Allowed {
			allowed++
			total += tokens[tool.Name]
			cost = count(tokens[tool.Name], "token")
		}
		fmt.Fprintf(&lines, "  %s (%s)\n", plain(tool.Name), cost)
	}
	brief = count(allowed, "tool")
	switch {
	case total >= 1000:
		brief += fmt.Sprintf(", about %dk tokens", (total+500)/1000)
	case total > 0:
		brief += ", about " + count(total, "token")
	}
	return brief, lines.String()
}

// testOf returns the last result of an entry, unless that has been edited since.
func (w *workspace) testOf(d *document, file analysis.File, entry analysis.Server) (testResult, bool) {
	if tested, ok := w.tests[d.osPath(file.Path)][entry.Name]; ok && tested.entry == file.Text[entry.Span.Start:entry.Span.End] {
		return tested, true
	}
	return testResult{}, false
}

func (s *server) testFindings(d *document) []analysis.Diagnostic {
	if len(s.workspace.tests[d.name()]) == 0 {
		return nil
	}
	file, _ := s.workspace.describe(d)
	var findings []analysis.Diagnostic
	for _, entry := range file.Servers {
		if tested, _ := s.workspace.testOf(d, file, entry); tested.needsWork {
			findings = append(findings, analysis.Diagnostic{
				Rule: testRule, Severity: "warning", Message: tested.message, Span: entry.NameSpan, Server: entry.Name,
			})
		}
	}
	return findings
}

// findServer takes the last of two entries with one name, as JSON parsers do.
func findServer(file analysis.File, name string) analysis.Server {
	for _, entry := range slices.Backward(file.Servers) {
		if entry.Name == name {
			return entry
		}
	}
	return analysis.Server{}
}
