package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpconf/analysis"
)

// methodInput asks one of our plug-ins for the value of an input. Null means that the user gave up.
const methodInput = "mcpconf/input"

type inputParams struct {
	Prompt   string `json:"prompt"`
	Default  string `json:"default"`
	Password bool   `json:"password"`
}

// agreeOnLaunches asks before returning any launch that would start or contact something. Only, if set, names the one server.
func (s *server) agreeOnLaunches(
	ctx context.Context, environment analysis.Environment, project *analysis.Project, file analysis.File, only *string,
) ([]analysis.Launch, error) {
	if len(file.Servers) == 0 {
		return nil, errors.New("there is no server to test")
	}
	resolve := func() ([]analysis.Launch, error) {
		launches, err := project.Resolve(file.Path, environment)
		last := map[string]analysis.Launch{}
		for _, launch := range launches {
			last[launch.Name] = launch
		}
		launches = nil
		for _, entry := range file.Servers {
			if launch, ok := last[entry.Name]; ok && (only == nil || *only == entry.Name) {
				launches = append(launches, launch)
				delete(last, entry.Name)
			}
		}
		if err == nil && launches == nil {
			err = errors.New("nothing was tested: the entry has gone, or has errors that keep the host from loading it")
		}
		return launches, err
	}

	// The question comes before the prompts, and shows inputs as they are written.
	inputs := project.Inputs(file.Path)
	environment.Inputs = map[string]string{}
	for _, input := range inputs {
		environment.Inputs[input.ID] = "pending"
	}
	launches, err := resolve()
	if err != nil {
		return nil, err
	}
	starting := slices.DeleteFunc(slices.Clone(launches), func(launch analysis.Launch) bool {
		mayChange := slices.ContainsFunc(inputs, func(input analysis.Input) bool { return slices.Contains(input.Servers, launch.Name) })
		return launch.Skip != "" || launch.Failure != "" && !mayChange
	})
	for _, question := range testQuestions(starting) {
		if err := s.confirm(ctx, question, "Test"); err != nil {
			return nil, err
		}
	}
	asked := false
	for _, input := range inputs {
		if slices.ContainsFunc(starting, func(launch analysis.Launch) bool { return slices.Contains(input.Servers, launch.Name) }) {
			if environment.Inputs[input.ID], err = s.askForInput(ctx, input); err != nil {
				return nil, err
			}
			asked = true
		}
	}
	if !asked {
		return launches, nil
	}
	resolved, err := resolve()
	for i, launch := range resolved { // one that was not asked about stays as it was, and so starts nothing
		if slices.ContainsFunc(starting, func(agreed analysis.Launch) bool { return agreed.Name == launch.Name }) {
			launches[i] = launch
		}
	}
	return launches, err
}

// testQuestions is one question, or as many as it takes for none to be cut short: VS Code shows 1,000 characters.
func testQuestions(launches []analysis.Launch) []string {
	var questions []string
	for _, launch := range launches {
		verb := "contact"
		if launch.Transport == "stdio" {
			verb = "run"
		}
		if len(launches) == 1 {
			return []string{fmt.Sprintf("Test server %q as %s would? This will %s:\n%s", launch.Name, launch.HostName, verb, plain(launch.Summary))}
		}
		line := fmt.Sprintf("\n%q will %s: %s", launch.Name, verb, plain(launch.Summary))
		if len(questions) == 0 || len(questions[len(questions)-1])+len(line) > 1000 {
			questions = append(questions, "Test these servers as "+launch.HostName+" would?")
		}
		questions[len(questions)-1] += line
	}
	return questions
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
	case s.client.PlugIn.Input:
		return s.input(ctx, inputParams{Prompt: prompt, Default: input.Default, Password: input.Password})
	case input.Default != "":
		return input.Default, nil
	}
	return "", fmt.Errorf("this editor cannot ask for the input %q; run `mcpconf probe` in a terminal", input.ID)
}

func (s *server) input(ctx context.Context, params inputParams) (string, error) {
	var answer *string
	if err := s.call(ctx, methodInput, &params, &answer); err != nil || answer == nil {
		return "", cmp.Or(err, errDeclined)
	}
	return *answer, nil
}
