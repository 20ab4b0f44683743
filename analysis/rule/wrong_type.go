package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var wrongType = everywhere("wrong-type", "A value is of another type than the host wants.", func(p *Pass, v *validation) {
	for fault := range p.faults(v, shape.WrongType) {
		n := fault.Node
		if list := v.schema.At(v.base, n.Parent); n.Parent.Is(syntax.Array) && list != nil && list.Hidden {
			// The same key is a plain list in another host, and nobody means this one's.
			p.Claim(n.Parent)
			p.Report(n.Parent, p.effectAt(n), "%s must be %s", diag.Label(n.Parent), list.TypeWords()).Remove(Unsafe)
			continue
		}
		p.Claim(n)
		effect := p.effectAt(n)
		s := p.entry.server
		isTarget := s != nil && n.IsMember() && n.Parent == s.Node && p.isTargetKey(n.Key)
		if isTarget {
			effect = effect.OrUnusable()
		}
		r := p.Report(n, effect, "%s must be %s", diag.Label(n), fault.Expect)
		if isTarget && n.Key == "command" {
			p.repairCommand(r, n, fault.Schema)
		} else if value, safety, ok := converted(n, fault.Schema); ok {
			r.Set(safety, "Change to "+describe(value), value)
		} else if n.IsMember() && (n.Kind == syntax.Null || n.Kind == syntax.Bool) {
			// An empty switch or filter may have been meant to keep the server, or its tools, out.
			r.Remove(Safety(n.Kind == syntax.Null && !p.roleAt(n).Has(model.Enabled|model.AllowTools)))
		}
	}
})

// repairCommand moves between the ways in which hosts keep a command and its arguments.
func (p *Pass) repairCommand(r *Report, command *syntax.Node, wanted *shape.Schema) {
	var words []any
	safety, args := Safe, command.Parent.Get("args")
	switch {
	case command.Kind == syntax.Array:
		words = anys(command.Children)
	case command.Kind == syntax.String && model.IsCommandLine(command.Text):
		words, safety = anys(model.Split(command.Text)), Unsafe
	case command.Kind == syntax.String:
		words = []any{command}
	case command.Get("path").Is(syntax.String):
		words = append([]any{command.Get("path")}, anys(command.Get("args").Items())...)
	}
	if len(words) == 0 || args != nil && args.Kind != syntax.Array {
		return
	}
	if wanted.Allows(syntax.Array) && args != nil {
		p.Claim(args)
	}
	title := `Move the arguments to "args"`
	if wanted.Allows(syntax.Array) {
		title = "Make it a list of the program and its arguments"
	}
	r.Fix(safety, title, func(e *syntax.Editor) {
		if wanted.Allows(syntax.Array) {
			e.Set(command, append(words, anys(args.Items())...))
			if args != nil {
				e.Remove(args)
			}
			return
		}
		setCommand(e, command, words)
		for member := range command.Members() {
			if member.Key != "path" && member.Key != "args" && member.Kind != syntax.Null {
				e.Add(command.Parent, member.Key, member)
			}
		}
	})
}

// setCommand writes the first word as the command, and the rest before its arguments.
func setCommand(e *syntax.Editor, command *syntax.Node, words []any) {
	e.Set(command, words[0])
	if args := command.Parent.Get("args"); args != nil {
		insertAt(e, args, 0, words[1:])
	} else if len(words) > 1 {
		e.Insert(command.Parent, command.Index()+1, "args", words[1:])
	}
}

func anys[T any](list []T) []any {
	values := make([]any, len(list))
	for i, item := range list {
		values[i] = item
	}
	return values
}
