package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"golang.org/x/sync/errgroup"

	"mcpconf/analysis"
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
	workingTransport string
}

// test works from one view of the file throughout, so that what runs is what the user was asked about.
func (s *server) test(ctx context.Context, d *document, args arguments) error {
	project := s.workspace.project(d)
	file := s.workspace.fileToTest(d)
	launches, err := s.agreeOnLaunches(ctx, s.options.Environment(d.osPath(file.Root)), project, file, args.Server)
	if err != nil {
		return err
	}
	results := make([]ProbeResult, len(launches))
	title := "Testing " + count(len(launches), "server")
	if len(launches) == 1 {
		title = "Testing " + launches[0].Name
	}
	err = s.withProgress(ctx, title, func(ctx context.Context) {
		var running errgroup.Group
		running.SetLimit(4)
		for i, launch := range launches {
			running.Go(func() error { results[i] = s.probe(ctx, launch); return nil })
		}
		_ = running.Wait() // the errors are in the results
	})
	if err != nil {
		return err
	}

	name := d.osPath(file.Path)
	open := s.workspace.documents[name]
	if s.workspace.tests[name] == nil {
		s.workspace.tests[name] = map[string]testResult{}
	}
	kind, working := protocol.MessageTypeInfo, 0
	var tested testResult
	var details []string
	for i, result := range results {
		entry := findServer(file, launches[i].Name)
		var exposure analysis.Exposure
		if result.Status == "ok" {
			working++
			exposure = project.Expose(file.Path, map[string][]string{entry.Name: result.Tools})[entry.Name]
			cmp.Or(open, d).tools[entry.Name] = result.Tools
		}
		tested = describeResult(entry.Name, result, exposure)
		tested.entry = strings.Clone(file.Text[entry.Span.Start:entry.Span.End])
		s.workspace.tests[name][entry.Name] = tested
		if details = append(details, tested.message+"\n"+tested.details); tested.needsWork {
			kind = protocol.MessageTypeWarning
		}
	}
	if open != nil {
		s.publishIfChanged(open)
	}
	s.refreshLenses()
	s.recheckClosed(name) // for a plug-in's list
	if len(results) > 1 {
		tested.message, tested.details = fmt.Sprintf("%d of %d servers work.", working, len(results)), strings.Join(details, "\n")
	}
	s.tell(kind, tested.message, tested.details)
	return nil
}

// fileToTest takes, for a folder, its sync source or else its config with most servers.
func (w *workspace) fileToTest(d *document) analysis.File {
	project := w.project(d)
	if d.folder() != d.path {
		file, _ := project.Describe(d.path)
		return file
	}
	best, err := project.Describe(project.SyncSource(d.path))
	if err == nil {
		return best
	}
	listing, _ := project.List(d.path, analysis.ListOptions{ProjectOnly: true})
	for _, h := range listing.Hosts {
		for _, entry := range h.Servers {
			if file, _ := project.Describe(entry.Path); len(file.Servers) > len(best.Servers) {
				best = file
			}
		}
	}
	return best
}

func (s *server) probe(ctx context.Context, launch analysis.Launch) ProbeResult {
	switch {
	case launch.Skip != "" || ctx.Err() != nil:
		return ProbeResult{Status: "skipped", Message: launch.Skip}
	case launch.Failure != "":
		return ProbeResult{Status: "failed", Message: launch.Failure}
	}
	return s.options.Probe(ctx, launch)
}

func describeResult(name string, result ProbeResult, exposure analysis.Exposure) testResult {
	tested := testResult{needsWork: true, workingTransport: result.WorkingTransport}
	cause, rest, _ := strings.Cut(result.Message, "\n")
	var verdict string
	switch result.Status {
	case "ok":
		tested.brief, tested.details = describeTools(exposure.Tools, result.ContextTokens)
		tested.needsWork = len(exposure.Notes) > 0
		verdict, cause, rest = "works", tested.brief, strings.Join(append(exposure.Notes, result.Message), "\n")
		if tested.needsWork {
			cause += "; but " + exposure.Notes[0]
		}
	case "skipped":
		verdict, tested.brief, tested.needsWork = "was not tested", "skipped", false
	case "needs-auth":
		verdict, tested.brief = "needs authorization", "needs authorization"
	default:
		verdict, tested.brief = "failed", "test failed"
	}
	const widest = 250
	if len(cause) > widest {
		rest = cause + "\n" + rest
	}
	tested.message = sentence(strings.TrimRight(fmt.Sprintf("Server %q %s: %s", name, verdict, shorten(cause, widest)), ": "))
	if rest = strings.TrimSpace(rest); rest != "" {
		tested.details = capital(rest) + "\n" + tested.details
	}
	return tested
}

// describeTools counts the tools that the host would offer, and lists them all.
func describeTools(tools []analysis.Tool, tokens map[string]int) (brief, list string) {
	var lines strings.Builder
	allowed, total := 0, 0
	for _, tool := range tools {
		cost := "filtered out"
		if tool.Allowed {
			allowed, total, cost = allowed+1, total+tokens[tool.Name], count(tokens[tool.Name], "token")
		}
		fmt.Fprintf(&lines, "  %s (%s)\n", plain(tool.Name), cost)
	}
	switch brief = count(allowed, "tool"); {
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
