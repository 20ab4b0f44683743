package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/live/probe"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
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
	if file == nil || len(file.Servers) == 0 {
		return errors.New("there is no server to test")
	}
	launches, err := s.agreeOnLaunches(ctx, s.workspace.loader(), file, disk.Environment(disk.OSPath(file.Root)), args.Server)
	if err != nil {
		return err
	}
	title := "Testing " + diag.Count(len(launches), "server")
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
func (s *server) keepResults(d *document, file *project.Document, trials []probe.Trial) {
	name := file.Path
	open := s.workspace.documents[name]
	if s.workspace.tests[name] == nil {
		s.workspace.tests[name] = map[string]testResult{}
	}
	for _, trial := range trials {
		if trial.Status == probe.OK {
			cmp.Or(open, d).tools[trial.Launch.Name] = trial.Tools
		}
		tested := describeTrial(trial)
		tested.entry = strings.Clone(entryText(file, trial.Launch.Name))
		s.workspace.tests[name][trial.Launch.Name] = tested
	}
	if open != nil {
		s.publish(open, ifChanged)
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

// fileToTest takes, for a folder, its sync source or else its config with most servers. It is nil when there is none.
func (w *workspace) fileToTest(d *document) *project.Document {
	if w.folder(d) != d.path {
		return w.config(d)
	}
	files := w.files()
	if source, err := files.Open(files.SyncSource(d.path)); err == nil {
		return source
	}
	var best *project.Document
	for _, h := range (layer.Loader{Files: files}).List(d.path, nil).Hosts {
		for _, entry := range h.Servers {
			file := files.Config(entry.Path)
			if file == nil {
				continue
			}
			if best == nil || len(file.Servers) > len(best.Servers) {
				best = file
			}
		}
	}
	return best
}

func describeTrial(trial probe.Trial) testResult {
	tested := testResult{workingTransport: trial.WorkingTransport}
	lines := trial.Lines // the first goes into the message, and the others into the details
	var verdict string
	switch trial.Status {
	case probe.OK:
		notes := trial.Exposure.Notes
		verdict = "works"
		tested.brief, tested.details = describeTools(trial.Exposure.Tools, trial.ContextTokens)
		lines = slices.Concat([]string{tested.brief}, notes, trial.Lines)
		if len(notes) > 0 {
			tested.needsWork = true
			lines[0] += "; but " + notes[0]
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
	tested.message = sentence(plain(fmt.Sprintf("Server %q %s: %s", trial.Launch.Name, verdict, shorten(lines[0], widest))))
	if len(lines[0]) <= widest {
		lines = lines[1:]
	}
	if len(lines) > 0 {
		tested.details = capital(strings.Join(lines, "\n")) + "\n" + tested.details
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
			cost = diag.Count(tokens[tool.Name], "token")
		}
		fmt.Fprintf(&lines, "  %s (%s)\n", plain(tool.Name), cost)
	}
	brief = diag.Count(allowed, "tool")
	switch {
	case total >= 1000:
		brief += fmt.Sprintf(", about %dk tokens", (total+500)/1000)
	case total > 0:
		brief += ", about " + diag.Count(total, "token")
	}
	return brief, lines.String()
}

// testOf returns the last result of a server, unless its entry has been edited since. The file may be nil.
func (w *workspace) testOf(file *project.Document, server string) (testResult, bool) {
	if file == nil {
		return testResult{}, false
	}
	if tested, ok := w.tests[file.Path][server]; ok && tested.entry == entryText(file, server) {
		return tested, true
	}
	return testResult{}, false
}

func (s *server) testFindings(d *document) []diag.Finding {
	if len(s.workspace.tests[d.path]) == 0 {
		return nil
	}
	file := s.workspace.config(d)
	if file == nil {
		return nil
	}
	var findings []diag.Finding
	for _, entry := range file.Servers {
		if tested, _ := s.workspace.testOf(file, entry.Name); tested.needsWork {
			findings = append(findings, diag.Finding{
				Rule: testRule, Severity: diag.Warning, Message: tested.message, Span: entry.NameSpan, Server: entry.Name,
			})
		}
	}
	return findings
}

// entryText takes the last of two entries with one name, as JSON parsers do. It is empty when there is none.
func entryText(file *project.Document, server string) string {
	for _, entry := range slices.Backward(file.Servers) {
		if entry.Name == server {
			span := file.Tree.Extent(entry.Node)
			return file.Tree.Text[span.Start:span.End]
		}
	}
	return ""
}
