package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/doctor"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/lazy"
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
	// brief is a few words for a lens, and message one sentence. Cause is the shortest way to say why it failed.
	brief, message, cause string
	// output is the end of what a failed program wrote. The report has all of it, or else every tool.
	output           []string
	report           uri.URI
	level            doctor.Level
	workingTransport model.Transport
}

// needsWork is true of a result that is also a warning on the entry.
func (t testResult) needsWork() bool { return t.level == doctor.Fails || t.level == doctor.Warning }

func (t testResult) offers(server string) []offer {
	return append([]offer{{"Test server " + server, commandTest, arguments{Server: &server}}}, t.outputOffers(server)...)
}

func (t testResult) outputOffers(server string) []offer {
	if t.report == "" || !t.needsWork() {
		return nil
	}
	return []offer{{"Show output", commandShowOutput, arguments{Server: &server}}}
}

func (s *server) showOutput(_ context.Context, d *document, args arguments) error {
	switch report := s.workspace.tests[d.path][*cmp.Or(args.Server, new(""))].report; {
	case report == "":
		return errors.New("no test of that server has left any output")
	case s.client.Window.ShowDocument.Support:
		s.showDocument(report)
	default:
		s.show(protocol.MessageTypeInfo, "See "+report.FsPath())
	}
	return nil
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
	s.tellResults(file, trials)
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
		tested, details := describeTrial(trial)
		tested.report = s.keepReport(tested.message, details)
		tested.entry = strings.Clone(entryText(file, trial.Launch.Name))
		s.workspace.tests[name][trial.Launch.Name] = tested
	}
	if open != nil {
		s.publish(open, ifChanged)
	}
	s.refreshLenses()
	s.recheckClosed(name) // for a plug-in's list
}

func (s *server) tellResults(file *project.Document, trials []probe.Trial) {
	kind := protocol.MessageTypeInfo
	working := 0
	var all []string
	for _, trial := range trials {
		tested, details := describeTrial(trial)
		if tested.needsWork() {
			kind = protocol.MessageTypeWarning
		}
		if len(trials) == 1 {
			s.tellWith(kind, tested.message, s.workspace.tests[file.Path][trial.Launch.Name].report)
			return
		}
		if trial.Status == probe.OK {
			working++
		}
		all = append(all, tested.message+"\n"+details)
	}
	s.tell(kind, fmt.Sprintf("%d of %d servers work.", working, len(trials)), strings.Join(all, "\n"))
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

func describeTrial(trial probe.Trial) (tested testResult, details string) {
	tested = testResult{level: doctor.OK, workingTransport: trial.WorkingTransport}
	lines := trial.Lines // the first goes into the message, and the others into the details
	var verdict string
	switch trial.Status {
	case probe.OK:
		notes := trial.Exposure.Notes
		verdict = "works"
		tested.brief, details = describeTools(trial.Exposure.Tools, trial.ContextTokens)
		lines = slices.Concat([]string{tested.brief}, notes, trial.Lines)
		if len(notes) > 0 {
			tested.level = doctor.Warning
			lines[0] += "; but " + notes[0]
		}
	case probe.Skipped:
		verdict = "was not tested"
		tested.brief = "skipped"
	case probe.NeedsAuth:
		verdict = "needs authorization"
		tested.brief = verdict
		tested.level = doctor.Warning
	default:
		verdict = "failed"
		tested.brief = "test failed"
		tested.level = doctor.Fails
	}
	const widest = 250
	tested.cause = plain(shorten(lines[0], widest))
	tested.message = sentence(plain(fmt.Sprintf("Server %q %s: %s", trial.Launch.Name, verdict, tested.cause)))
	if len(trial.Output) > 0 {
		const mostLines = 10
		tested.output = trial.Output[max(0, len(trial.Output)-mostLines):]
		tested.cause = plain(shorten(lastWords(trial.Output), widest))
		tested.message += " It said: " + tested.cause
		if !strings.Contains(trial.Message(), strings.Join(trial.Output, "\n  ")) { // the lines quote only its end
			details = "\nAll that it wrote:\n" + strings.Join(trial.Output, "\n")
		}
	}
	if len(lines[0]) <= widest {
		lines = lines[1:]
	}
	if len(lines) > 0 {
		details = capital(strings.Join(lines, "\n")) + "\n" + details
	}
	return tested, details
}

// complaint matches a line that names a fault, and trailer those that runtimes print after it: a stack, a version, where the log is.
var (
	complaint = lazy.Regexp(`(?i)error|exception|fatal|panic|fail|cannot|denied|missing|required|invalid|not found|locked`)
	trailer   = lazy.Regexp(`^\s|^\W*$|^Node\.js v|complete log of this run`)
)

// lastWords picks the line of a program's output that most likely says why it stopped.
func lastWords(output []string) string {
	own := slices.DeleteFunc(slices.Clone(output), trailer().MatchString)
	if len(own) == 0 {
		own = output
	}
	const nearEnd = 5 // an older complaint is one that it lived through
	for _, line := range slices.Backward(own[max(0, len(own)-nearEnd):]) {
		if complaint().MatchString(line) {
			return strings.TrimSpace(line)
		}
	}
	return strings.TrimSpace(own[len(own)-1])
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
		if tested, _ := s.workspace.testOf(file, entry.Name); tested.needsWork() {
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
