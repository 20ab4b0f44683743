package launch

import (
	"slices"

	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Input is a value that the host asks the user for.
type Input struct {
	ID, Description, Default string
	Password                 bool
	Options                  []string
	// Servers are those that use it.
	Servers []string
}

// Inputs lists the prompts that the enabled servers use, in the order of their first use.
func Inputs(d *project.Document) []Input {
	var inputs []Input
	index := map[string]int{}
	for _, s := range d.Servers {
		if s.Disabled() {
			continue
		}
		for _, id := range promptsOf(d, s) {
			if _, listed := index[id]; !listed {
				index[id] = len(inputs)
				inputs = append(inputs, describeInput(id, d.Inputs[id]))
			}
			if input := &inputs[index[id]]; len(input.Servers) == 0 || input.Servers[len(input.Servers)-1] != s.Name {
				input.Servers = append(input.Servers, s.Name)
			}
		}
	}
	return inputs
}

func promptsOf(d *project.Document, s *model.Server) (ids []string) {
	for value := range s.Strings(model.Launching | model.EnvFile | model.Cwd) {
		for _, v := range slices.Concat(value.NameVars, value.Vars) {
			if v.Form == model.Prompt && d.Host.Vars.Reads(v.Form, value.Role) {
				ids = append(ids, v.Name)
			}
		}
	}
	return ids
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
