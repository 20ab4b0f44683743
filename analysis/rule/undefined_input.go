package rule

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

var undefinedInput = &Rule{
	ID:      "undefined-input",
	Summary: `A server uses an input that "inputs" does not declare.`,
	For:     asksForInputs,
	Server: func(p *Pass, s *model.Server) {
		if !p.canDeclareInputs() {
			return
		}
		for value := range p.values(s, model.Expandable) {
			for i, v := range slices.Concat(value.NameVars, value.Vars) {
				if v.Form != model.Prompt || !v.Expanded() || p.Inputs[v.Name] != nil {
					continue
				}
				r := p.Report(value.Node, p.Host.On.BadServer, "no input has the id %s", diag.Quote(v.Name))
				if i < len(value.NameVars) {
					r.At(p.Tree.InnerKey(value.Node, v.Start, v.End))
				} else {
					r.Within(v.Start, v.End)
				}
				if meant := p.nearest(v.Name, maps.Keys(p.Inputs)); meant != "" {
					r.Advise("did you mean %s?", diag.Quote(meant)).Replace(Unsafe, "Change to "+diag.Quote(meant), "${input:"+meant+"}")
				}
				r.Fix(Unsafe, "Declare the input "+diag.Quote(v.Name), func(e *syntax.Editor) {
					p.declareInput(e, v.Name, secret.IsName(v.Name) || secret.IsName(value.Name))
				})
			}
		}
	},
}

// nearest is [diag.Nearest] among names from the file. It stops with the findings that are shown, as each costs a search.
func (p *Pass) nearest(word string, names iter.Seq[string]) string {
	if len(p.findings) >= MostFindings {
		return ""
	}
	return diag.Nearest(word, slices.Sorted(names))
}

func asksForInputs(h *host.Host) bool {
	return h.Layout.Inputs != "" && h != host.Generic && h.Vars.Expands(model.Prompt, model.AnyRole)
}

func (p *Pass) canDeclareInputs() bool {
	hasSoundList := p.InputList.Is(syntax.Array) && !p.InputList.Broken
	mayAdd := hasSoundList || p.InputList == nil
	return mayAdd && asksForInputs(p.Host)
}

// usesInput looks at the whole text, since an input may be used by another.
func (p *Pass) usesInput(id string) bool {
	if p.usedInputs == nil {
		p.usedInputs = map[string]bool{}
		for _, after := range strings.Split(p.Tree.Text, "${input:")[1:] {
			used, _, _ := strings.Cut(after, "}")
			p.usedInputs[used] = true
		}
	}
	return p.usedInputs[id]
}

// inUnusedInput reports whether n is part of an input that no server uses, which the host never looks at.
func (p *Pass) inUnusedInput(n *syntax.Node) bool {
	for ; n != nil && p.InputList.Is(syntax.Array) && asksForInputs(p.Host); n = n.Parent {
		if n.Parent == p.InputList {
			return !p.usesInput(n.Get("id").Str())
		}
	}
	return false
}

func (p *Pass) declareInput(e *syntax.Editor, id string, password bool) {
	if input := codec.NewInput(id, password); p.InputList != nil {
		e.Add(p.InputList, "", input)
	} else {
		e.Add(p.Top, p.Host.Layout.Inputs, []any{input})
	}
}
