package rule

import (
	"math"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
	"slices"
	"strconv"
	"strings"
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

// converted returns a value of the wanted type with the meaning of n.
func converted(n *syntax.Node, wanted *shape.Schema) (any, Safety, bool) {
	switch n.Kind {
	case syntax.String:
		return fromString(n.Text, wanted)
	case syntax.Bool, syntax.Number:
		for _, choice := range wanted.Enum {
			if on, ok := switchWords[choice.Text]; ok && n.Kind == syntax.Bool && on == n.IsTrue() {
				return choice.Text, Safe, true
			}
		}
		if wanted.Allows(syntax.String) && len(wanted.Enum) == 0 {
			return n.Text, Safe, true
		}
		if n.Kind == syntax.Number && wanted.Allows(syntax.Number) {
			return math.Round(n.Float()), Unsafe, n.Float() >= 1
		}
	case syntax.Array:
		return fromList(n, wanted)
	case syntax.Object:
		if wanted.Allows(syntax.Array) && wanted.Items().Property("name") != nil && !slices.ContainsFunc(n.Children, lacksName) {
			return anys(n.Children), Unsafe, true
		}
	}
	return nil, Unsafe, false
}

var switchWords = map[string]bool{
	"true": true, "allow": true, "yes": true, "on": true,
	"false": false, "deny": false, "no": false, "off": false,
}

func lacksName(n *syntax.Node) bool { return !n.Get("name").Is(syntax.String) }

func fromString(text string, wanted *shape.Schema) (any, Safety, bool) {
	if on, ok := switchWords[strings.ToLower(text)]; ok && wanted.Allows(syntax.Bool) {
		return on, Safe, true
	}
	if number, err := strconv.Atoi(text); err == nil && wanted.Allows(syntax.Number) {
		return number, Safe, true
	}
	if wanted.Allows(syntax.Array) && wanted.Items().Allows(syntax.String) {
		words := model.Split(text)
		isOneItem := slices.Equal(words, []string{text}) && !strings.ContainsAny(text, ",[")
		return anys(words), Safety(isOneItem), words != nil
	}
	return nil, Unsafe, false
}

func fromList(list *syntax.Node, wanted *shape.Schema) (any, Safety, bool) {
	if inner := wanted.Property(list.Key); inner != nil && inner.Allows(syntax.Array) {
		return syntax.Members{{Key: list.Key, Value: list}}, Safe, true
	}
	var words []string
	members := syntax.Members{}
	for _, item := range list.Children {
		if item.Kind == syntax.String {
			words = append(words, item.Text)
		}
		if name, value, ok := strings.Cut(item.Str(), "="); ok && model.IsName(name) {
			members = append(members, syntax.Member{Key: name, Value: value})
		} else if !lacksName(item) {
			members = append(members, named(item))
		}
	}
	switch {
	case wanted.Allows(syntax.Object) && !wanted.Closed() && len(members) == len(list.Children):
		return members, Safe, true
	case wanted.Allows(syntax.String) && len(words) == len(list.Children) && len(words) > 0:
		return strings.Join(words, " "), Unsafe, true
	}
	return nil, Unsafe, false
}

// named turns an object with a "name" into a member with that key.
func named(item *syntax.Node) syntax.Member {
	if value := item.Get("value"); value != nil && len(item.Children) == 2 {
		return syntax.Member{Key: item.Get("name").Text, Value: value}
	}
	rest := syntax.Members{}
	for member := range item.Members() {
		if member.Key != "name" {
			rest = append(rest, syntax.Member{Key: member.Key, Value: member})
		}
	}
	return syntax.Member{Key: item.Get("name").Text, Value: rest}
}

// describe names a new value in the title of a fix. A string is not repeated, as it may be a secret.
func describe(value any) string {
	switch value := value.(type) {
	case string:
		if _, ok := switchWords[value]; ok {
			return diag.Quote(value)
		}
		return "a string"
	case []any:
		return "a list"
	case syntax.Members:
		return "an object"
	case bool:
		return strconv.FormatBool(value)
	}
	return "a number"
}
