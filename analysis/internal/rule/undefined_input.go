package rule

import (
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/secret"
	"mcpconf/analysis/internal/syntax"
)

var undefinedInput = &Rule{
	ID:      "undefined-input",
	Summary: `A server uses an input that "inputs" does not declare.`,
	Server: func(p *Pass, s *model.Server) {
		if !p.hasInputs() {
			return
		}
		for value := range p.values(s, model.Expandable) {
			for _, v := range value.Vars {
				if v.Form != model.Prompt || !v.Expanded() || p.inputUse().declared[v.Name] || p.inputsBroken() {
					continue
				}
				r := p.Report(value.Node, p.Host.On.BadServer, "no input has the id %s", diag.Quote(v.Name)).Within(v.Start, v.End)
				if r.pass == nil {
					continue
				}
				if meant := diag.Nearest(v.Name, slices.Sorted(maps.Keys(p.inputUse().declared))); meant != "" {
					r.Advise("did you mean %s?", diag.Quote(meant)).Replace(Unsafe, "Change to "+diag.Quote(meant), "${input:"+meant+"}")
				}
				r.Fix(Unsafe, "Declare the input "+diag.Quote(v.Name), func(e *syntax.Editor) {
					p.declareInput(e, v.Name, secret.IsName(v.Name) || secret.IsName(value.Name))
				})
			}
		}
	},
}

func (p *Pass) hasInputs() bool {
	return p.Host.Vars.Expands(model.Prompt, model.AnyRole) && p.Schema.Property("inputs") != nil
}

func (p *Pass) inputs() []*syntax.Node {
	if !p.hasInputs() {
		return nil
	}
	return p.Tree.Root.Get("inputs").Items()
}

func (p *Pass) inputsBroken() bool {
	list := p.Tree.Root.Get("inputs")
	return list != nil && (list.Broken || list.Kind != syntax.Array)
}

// inputIDs holds the ids that a file declares, and those that it uses.
type inputIDs struct{ declared, used map[string]bool }

func (p *Pass) inputUse() inputIDs {
	if p.inputIDs.declared != nil {
		return p.inputIDs
	}
	p.inputIDs = inputIDs{map[string]bool{}, map[string]bool{}}
	for _, input := range p.inputs() {
		p.inputIDs.declared[input.Get("id").Str()] = true
	}
	for _, after := range strings.Split(p.Tree.Text, "${input:")[1:] {
		id, _, _ := strings.Cut(after, "}")
		p.inputIDs.used[id] = true
	}
	return p.inputIDs
}

// isIdleInput reports whether n is part of an input that no server uses, which the host never looks at.
func (p *Pass) isIdleInput(n *syntax.Node) bool {
	if len(p.inputs()) == 0 {
		return false
	}
	for list := p.Tree.Root.Get("inputs"); n != nil; n = n.Parent {
		if n.Parent == list {
			return !p.inputUse().used[n.Get("id").Str()]
		}
	}
	return false
}

func (p *Pass) declareInput(e *syntax.Editor, id string, password bool) {
	input := syntax.Members{{Key: "type", Value: "promptString"}, {Key: "id", Value: id}, {Key: "description", Value: id}}
	if password {
		input = append(input, syntax.Member{Key: "password", Value: true})
	}
	if list := p.Tree.Root.Get("inputs"); list != nil {
		e.Add(list, "", input)
	} else {
		e.Add(p.Tree.Root, "inputs", []any{input})
	}
}
