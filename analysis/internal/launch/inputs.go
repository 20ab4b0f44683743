package launch

import (
	"iter"
	"slices"

	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/syntax"
)

// Input is a value that the host asks the user for.
type Input struct {
	ID, Description, Default string
	Password                 bool
	Options, Servers         []string
}

// Definitions returns the entries of a file's inputs that have an id, if its host has prompts.
func Definitions(d *project.Document) []*syntax.Node {
	if !d.Host.Vars.Reads(model.Prompt, model.AnyRole) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Tree.Root.Get("inputs").Items()), func(input *syntax.Node) bool {
		return !input.Get("id").Is(syntax.String)
	})
}

// InputsByID indexes [Definitions]. Of two with one id, the last counts.
func InputsByID(d *project.Document) map[string]*syntax.Node {
	inputs := map[string]*syntax.Node{}
	for _, input := range Definitions(d) {
		inputs[input.Get("id").Text] = input
	}
	return inputs
}

// Inputs lists the prompts that the enabled servers use, in the order of their first use.
func Inputs(d *project.Document) []Input {
	var inputs []Input
	defined, index := InputsByID(d), map[string]int{}
	for _, s := range d.Servers {
		if s.Disabled() {
			continue
		}
		for id := range promptsOf(d, s) {
			if _, listed := index[id]; !listed {
				index[id] = len(inputs)
				inputs = append(inputs, describeInput(id, defined[id]))
			}
			if input := &inputs[index[id]]; len(input.Servers) == 0 || input.Servers[len(input.Servers)-1] != s.Name {
				input.Servers = append(input.Servers, s.Name)
			}
		}
	}
	return inputs
}

func promptsOf(d *project.Document, s *model.Server) iter.Seq[string] {
	return func(yield func(string) bool) {
		for value := range s.Strings(model.Launching | model.EnvFile | model.Cwd) {
			vars := value.Vars
			if d.Host.Vars.InKeys.Has(value.Role) {
				vars = append(model.Scan(value.Name), vars...)
			}
			for _, v := range vars {
				if v.Form == model.Prompt && d.Host.Vars.Reads(v.Form, value.Role) && !yield(v.Name) {
					return
				}
			}
		}
	}
}

// describeInput takes an input that is defined elsewhere, and so has no node, for a password.
func describeInput(id string, n *syntax.Node) Input {
	input := Input{
		ID: id, Description: n.Get("description").Str(), Default: n.Get("default").Str(),
		Password: n == nil || n.Get("password").IsTrue(),
	}
	for _, option := range n.Get("options").Items() {
		if option.Kind == syntax.Object {
			option = option.Get("value")
		}
		input.Options = append(input.Options, option.Str())
	}
	return input
}
