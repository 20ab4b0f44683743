package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis"
)

// testRule is the code under which the result of a test is shown.
const testRule = "probe"

// methodInput asks one of our plug-ins for the value of an input. Null means that the user gave up.
const methodInput = "mcpconf/input"

type inputParams struct {
	Prompt   string `json:"prompt"`
	Default  string `json:"default"`
	Password bool   `json:"password"`
}

type testResult struct {
	// entry is the text that was tested. The result holds while the entry still reads the same.
	entry             string
	severity, message string
	workingTransport  string
}

// test works from one view of the file throughout, so that what runs is what the user was asked about.
func (s *server) test(ctx context.Context, d *document, args arguments) error {
	project := s.workspace.project(d)
	file, _ := s.workspace.describe(d)
	var entry analysis.Server
	found := false
	if args.Server != nil {
		entry, found = findServer(file, *args.Server)
	}
	if !found {
		return errors.New("that server is no longer in the file")
	}

	launch, err := s.agreeOnLaunch(ctx, d, project, file, entry.Name)
	if err != nil {
		return err
	}
	var result ProbeResult
	switch {
	case launch.Skip != "":
		result = ProbeResult{Status: "skipped", Message: launch.Skip}
	case launch.Failure != "":
		result = ProbeResult{Status: "failed", Message: launch.Failure}
	default:
		err := s.withProgress(ctx, "Testing "+entry.Name, func(ctx context.Context) { result = s.options.Probe(ctx, launch) })
		if err != nil {
			return err
		}
	}

	var exposure analysis.Exposure
	if result.Status == "ok" {
		d.tools[entry.Name] = result.Tools
		exposure = project.Expose(d.path, map[string][]string{entry.Name: result.Tools})[entry.Name]
	}
	tested := describeResult(entry.Name, result, exposure)
	tested.entry = strings.Clone(file.Text[entry.Span.Start:entry.Span.End])
	d.tests[entry.Name] = tested
	if s.workspace.find(args.URI) == d {
		s.publish(d)
	}
	kind := protocol.MessageTypeInfo
	if tested.severity == "warning" {
		kind = protocol.MessageTypeWarning
	}
	s.show(kind, tested.message)
	return nil
}

// agreeOnLaunch asks before returning any launch that would start or contact something.
func (s *server) agreeOnLaunch(ctx context.Context, d *document, project *analysis.Project, file analysis.File, name string) (analysis.Launch, error) {
	environment := s.options.Environment(d.osPath(file.Root))
	environment.Inputs = map[string]string{}
	resolve := func() (analysis.Launch, error) {
		launches, err := project.Resolve(d.path, environment)
		if err != nil {
			return analysis.Launch{}, err
		}
		for _, launch := range slices.Backward(launches) {
			if launch.Name == name {
				return launch, nil
			}
		}
		return analysis.Launch{}, fmt.Errorf("the host would not load server %q; fix its errors first", name)
	}

	inputs := slices.DeleteFunc(slices.Clone(project.Inputs(d.path)), func(input analysis.Input) bool {
		return !slices.Contains(input.Servers, name)
	})
	// The question comes before the prompts, and shows inputs as they are written.
	for _, input := range inputs {
		environment.Inputs[input.ID] = "pending"
	}
	launch, err := resolve()
	if err != nil || launch.Skip != "" || launch.Failure != "" && len(inputs) == 0 {
		return launch, err
	}
	verb := "contact"
	if launch.Transport == "stdio" {
		verb = "run"
	}
	question := fmt.Sprintf("Test server %q as %s would? This will %s:\n%s", name, launch.HostName, verb, plain(launch.Summary))
	if err := s.confirm(ctx, question, "Test"); err != nil {
		return analysis.Launch{}, err
	}
	if len(inputs) == 0 {
		return launch, nil
	}
	for _, input := range inputs {
		if environment.Inputs[input.ID], err = s.askForInput(ctx, input); err != nil {
			return analysis.Launch{}, err
		}
	}
	return resolve()
}

func (s *server) askForInput(ctx context.Context, input analysis.Input) (string, error) {
	prompt := plain(input.ID)
	if input.Description != "" {
		prompt = plain(input.Description)
	}
	switch {
	case len(input.Options) > 0:
		i, err := s.choose(ctx, prompt, input.Options...)
		return input.Options[i], err
	case s.client.Experimental.Input:
		var answer *string
		if err := s.call(ctx, methodInput, &inputParams{Prompt: prompt, Default: input.Default, Password: input.Password}, &answer); err != nil {
			return "", err
		}
		if answer == nil {
			return "", errDeclined
		}
		return *answer, nil
	case input.Default != "":
		return input.Default, nil
	}
	return "", fmt.Errorf("this editor cannot ask for the input %q; run `mcpconf probe` in a terminal", input.ID)
}

func describeResult(name string, result ProbeResult, exposure analysis.Exposure) testResult {
	tested := testResult{severity: "warning", workingTransport: result.WorkingTransport}
	var verdict string
	switch result.Status {
	case "ok":
		verdict = "works and offers " + describeTools(result.Tools) + describeCost(exposure.Tools, result.ContextTokens)
		if len(exposure.Notes) == 0 {
			tested.severity = "info"
		}
	case "skipped":
		verdict, tested.severity = "was not tested", "info"
	case "needs-auth":
		verdict = "needs authorization"
	default:
		verdict = "failed"
	}
	tested.message = fmt.Sprintf("Server %q %s", name, verdict)
	if result.Message != "" {
		tested.message += ": " + result.Message
	}
	tested.message = strings.Join(append([]string{tested.message}, exposure.Notes...), "\n")
	return tested
}

func describeCost(tools []analysis.Tool, tokens map[string]int) string {
	total := 0
	for _, tool := range tools {
		if tool.Allowed {
			total += tokens[tool.Name]
		}
	}
	if total == 0 {
		return ""
	}
	return fmt.Sprintf(", for an estimated %d tokens of context", total)
}

func describeTools(tools []string) string {
	const maxShown = 10
	names := plain(strings.Join(tools[:min(len(tools), maxShown)], ", "))
	switch {
	case len(tools) == 0:
		return "no tools"
	case len(tools) == 1:
		return "1 tool (" + names + ")"
	case len(tools) > maxShown:
		names += ", ..."
	}
	return fmt.Sprintf("%d tools (%s)", len(tools), names)
}

// testFindings shows each result on its entry, and forgets those whose entry has been edited.
func (s *server) testFindings(d *document) []analysis.Diagnostic {
	if len(d.tests) == 0 {
		return nil
	}
	file, _ := s.workspace.describe(d)
	var findings []analysis.Diagnostic
	current := map[string]testResult{}
	for _, entry := range file.Servers {
		if tested, ok := d.tests[entry.Name]; ok && tested.entry == file.Text[entry.Span.Start:entry.Span.End] {
			current[entry.Name] = tested
			findings = append(findings, analysis.Diagnostic{
				Rule: testRule, Severity: tested.severity, Message: tested.message, Span: entry.NameSpan, Server: entry.Name,
			})
		}
	}
	d.tests = current
	return findings
}

// findServer takes the last of two entries with one name, as JSON parsers do.
func findServer(file analysis.File, name string) (analysis.Server, bool) {
	for _, entry := range slices.Backward(file.Servers) {
		if entry.Name == name {
			return entry, true
		}
	}
	return analysis.Server{}, false
}
