package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// environment writes a server's variables. A host that expands none may still pass one on by its name.
func (e *encoder) environment(setting *Setting, b Binding) {
	passing, passes := e.binding(model.EnvNames)
	var values syntax.Members
	var passed []string
	for _, item := range setting.Items {
		switch {
		case slices.Contains(e.host.Process.DroppedEnv, strings.ToUpper(item.Name)):
			e.lose(Dropped, item.Node, "%s does not pass %s to a server; set it in a script that starts the server", e.host.Name, item.Name)
		case passes && e.passable(item):
			e.pass(item, item.Value[0], item.Name)
			passed = append(passed, item.Name)
		case e.host.Vars.Inherited && e.passable(item):
			e.leaveOut(item, b)
		default:
			values = append(values, syntax.Member{Key: item.Name, Value: e.spell(item, model.Env)})
		}
	}
	if len(values) > 0 {
		e.put(b.Keys, values)
	}
	if len(passed) > 0 {
		e.put(passing.Keys, passed)
	}
}

// leaveOut lets the server inherit a variable, from a host that would pass on the variable's name and not its value.
func (e *encoder) leaveOut(item Item, b Binding) {
	part := item.Value[0]
	how := "set it in the host's environment"
	if part.Var != nil && part.Var.Source == model.FromEnv && part.Var.Name != item.Name {
		how += " to the value of " + shown(part)
	}
	e.lose(Approximated, item.Node, "%s takes no variable in %s, so %s is left out for the server to inherit; %s",
		e.host.Name, diag.Quote(b.Path), item.Name, how).Variable = item.Name
}

// inherited reports the variables that the server takes from an environment which the target does not pass on.
func (e *encoder) inherited() {
	inherits := e.host.Process.Inherits
	if inherits == host.InheritsAll || e.spec.From == nil || e.spec.From.Process.Inherits != host.InheritsAll {
		return
	}
	given := map[string]bool{}
	for _, item := range e.spec.Items(model.Env) {
		given[item.Name] = true
	}
	report := func(name string, n *syntax.Node) {
		if model.IsName(name) && !given[name] && !inherits.Passes(name) {
			e.lose(Dropped, n, "%s is inherited by the server, and %s does not pass it on; name it in the source's environment", name, e.host.Name)
		}
	}
	if container := e.line.Container(); container != nil {
		for _, option := range container.Passed() {
			report(option.Value, option.ValueWord.Node)
		}
	} else if pkg := e.line.Package(); known.Launched(pkg) != nil {
		for _, name := range neededVariables(known.Launched(pkg), pkg.Args, given) {
			report(name, pkg.Word.Node)
		}
	}
}

// neededVariables returns those that a well-known server requires, and the key that it offers first, unless it is given others for them.
func neededVariables(server *known.Server, args []model.Value, given map[string]bool) (names []string) {
	isGiven := func(name string) bool {
		return given[name] || slices.ContainsFunc(args, func(arg model.Value) bool { return strings.HasPrefix(arg.Text+"=", name+"=") })
	}
	for i, variable := range server.Env {
		isMainKey := i == 0 && len(given) == 0 && secret.IsName(variable.Name)
		isNeeded := variable.Required || isMainKey
		if isNeeded && !slices.ContainsFunc(variable.Alternatives, isGiven) {
			names = append(names, variable.Name)
		}
	}
	return names
}

// passable reports whether an item is one variable that can go by the item's own name.
func (e *encoder) passable(item Item) bool {
	name := e.variableOf(item.Value)
	if name == "" || !model.IsName(item.Name) {
		return false
	}
	return name == item.Name || e.options.Variables.canHold(item.Name, item.Value[0])
}

// headers writes a server's headers. A host that expands no variables may still take the name of one.
func (e *encoder) headers(setting *Setting, b Binding) {
	naming, takesNames := e.binding(model.HeaderNames)
	token, takesToken := e.binding(model.TokenName)
	var values, names syntax.Members
	for _, item := range setting.Items {
		bearer := len(item.Value) == 2 && strings.EqualFold(item.Name+":"+item.Value[0].Text, "Authorization:Bearer ")
		if name := e.variableOf(item.Value); name != "" && takesNames {
			e.pass(item, item.Value[0], name)
			names = append(names, syntax.Member{Key: item.Name, Value: name})
		} else if bearer && takesToken && e.variableOf(item.Value[1:]) != "" {
			name = e.variableOf(item.Value[1:])
			e.pass(item, item.Value[1], name)
			e.put(token.Keys, name)
		} else {
			values = append(values, syntax.Member{Key: item.Name, Value: e.spell(item, model.Headers)})
		}
	}
	if len(values) > 0 {
		e.put(b.Keys, values)
	}
	if len(names) > 0 {
		e.put(naming.Keys, names)
	}
}

// variableOf names the environment variable that is, or can stand for, the whole of a template. It returns "" if there is none.
func (e *encoder) variableOf(t Template) string {
	if len(t) != 1 {
		return ""
	}
	v := t[0].Var
	if v == nil && e.options.CopySecrets {
		return ""
	}
	if v != nil && v.Source == model.FromEnv && model.IsName(v.Name) {
		return v.Name
	}
	return e.options.Variables.standIn(t[0])
}

// pass reports what is lost when a part is given by the bare name of a variable.
func (e *encoder) pass(item Item, part Part, name string) {
	if v := part.Var; v == nil || v.Source != model.FromEnv || v.Name != name {
		e.reportStandIn(item, part, name, name)
		return
	}
	e.reportForeign(item, part, "the variable "+name)
	e.reportDefault(item, part, name)
}
