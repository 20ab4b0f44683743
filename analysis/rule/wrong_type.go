package rule

import (
	"slices"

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
			repairCommand(p, r, n, fault.Schema)
		} else if value, safety, ok := converted(n, fault.Schema); ok {
			r.Set(safety, "Change to "+describe(value), value)
		} else if n.IsMember() && slices.Contains([]syntax.Kind{syntax.Null, syntax.Bool}, n.Kind) {
			// An empty switch or filter may have been meant to keep the server, or its tools, out.
			r.Remove(Safety(n.Kind == syntax.Null && !p.roleAt(n).Has(model.Enabled|model.AllowTools)))
		}
	}
})

// repairCommand moves between the ways in which hosts keep a command and its arguments.
func repairCommand(p *Pass, r *Report, command *syntax.Node, wanted *shape.Schema) {
	var words []any
	safety := Safe
	args := command.Parent.Get("args")
	switch {
	case command.Kind == syntax.Array:
		words = anys(command.Children)
	case command.Kind == syntax.String && model.IsCommandLine(command.Text):
		words = anys(model.Split(command.Text))
		safety = Unsafe
	case command.Kind == syntax.String:
		words = []any{command}
	case command.Get("path").Is(syntax.String):
		words = append([]any{command.Get("path")}, anys(command.Get("args").Items())...)
	}
	hasInvalidArgs := args != nil && args.Kind != syntax.Array
	if len(words) == 0 || hasInvalidArgs {
		return
	}
	title := `Move the arguments to "args"`
	if wanted.Allows(syntax.Array) {
		title = "Make it a list of the program and its arguments"
		if args != nil {
			p.Claim(args)
		}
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
