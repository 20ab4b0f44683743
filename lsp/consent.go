package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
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
	ctx context.Context, loader layer.Loader, config *project.Document, around launch.Environment, only *string,
) ([]launch.Launch, error) {
	// The question comes before the prompts, and shows inputs as they are written.
	inputs := launch.Inputs(config)
	around.Inputs = map[string]string{}
	for _, input := range inputs {
		around.Inputs[input.ID] = "pending"
	}
	launches := chosenLaunches(loader.Launches(config, around), config, only)
	if len(launches) == 0 {
		return nil, errors.New("nothing was tested: the entry has gone, or has errors that keep the host from loading it")
	}
	var starting []launch.Launch
	agreed := map[string]bool{}
	for _, l := range launches {
		usesInput := slices.ContainsFunc(inputs, func(input launch.Input) bool { return slices.Contains(input.Servers, l.Name) })
		mayStartOnceAnswered := l.Skip == "" && usesInput
		if l.Starts() || mayStartOnceAnswered {
			starting = append(starting, l)
			agreed[l.Name] = true
		}
	}
	for _, question := range testQuestions(starting) {
		if err := s.confirm(ctx, question, "Test"); err != nil {
			return nil, err
		}
	}

	for _, input := range inputs {
		if !slices.ContainsFunc(input.Servers, func(name string) bool { return agreed[name] }) {
			continue
		}
		answer, err := s.askForInput(ctx, input)
		if err != nil {
			return nil, err
		}
		around.Inputs[input.ID] = answer
	}
	for i, l := range chosenLaunches(loader.Launches(config, around), config, only) {
		if agreed[l.Name] { // one that was not asked about stays as it was, and so starts nothing
			launches[i] = l
		}
	}
	return launches, nil
}

// chosenLaunches keeps one launch for each name: of two entries the last counts, as in JSON parsers.
func chosenLaunches(all []launch.Launch, config *project.Document, only *string) []launch.Launch {
	var chosen []launch.Launch
	index := map[string]int{}
	for _, l := range all[:min(len(all), len(config.Servers))] { // the rest are written where the host does not look
		if only != nil && *only != l.Name {
			continue
		}
		if i, seen := index[l.Name]; seen {
			chosen[i] = l
		} else {
			index[l.Name] = len(chosen)
			chosen = append(chosen, l)
		}
	}
	return chosen
}

// testQuestions is one question, or as many as it takes for none to be cut short: VS Code shows 1,000 characters.
func testQuestions(launches []launch.Launch) []string {
	var questions []string
	for _, l := range launches {
		verb := "contact"
		if l.Transport == model.Stdio {
			verb = "run"
		}
		if len(launches) == 1 {
			return []string{fmt.Sprintf("Test server %q as %s would? This will %s:\n%s", l.Name, l.HostName, verb, plain(l.Summary))}
		}
		line := fmt.Sprintf("\n%q will %s: %s", l.Name, verb, plain(l.Summary))
		if len(questions) == 0 || len(questions[len(questions)-1])+len(line) > 1000 {
			questions = append(questions, "Test these servers as "+l.HostName+" would?")
		}
		questions[len(questions)-1] += line
	}
	return questions
}

func (s *server) askForInput(ctx context.Context, input launch.Input) (string, error) {
	prompt := plain(cmp.Or(input.Description, input.ID))
	switch {
	case len(input.Options) > 0:
		i, _, err := s.choose(ctx, chooseParams{Prompt: prompt, Choices: input.Options})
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
