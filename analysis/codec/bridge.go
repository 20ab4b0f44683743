package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/model"
)

// bridge turns a remote server into a local one that runs mcp-remote.
func (e *encoder) bridge() {
	remote := e.spec
	address := remote.Items(model.URL)[0]
	e.spec.Transport = model.Stdio
	e.spec.Settings = slices.DeleteFunc(slices.Clone(remote.Settings), func(s Setting) bool { return s.Role.Has(UnusedBy(model.Stdio)) })
	e.lose(Approximated, address.Node, "%s cannot reach an %s server from this file, so mcp-remote stands between; install Node.js for npx",
		e.host.Name, strings.ToUpper(string(remote.Transport)))
	for _, setting := range remote.Settings {
		if setting.Role.Has(model.OAuth | model.HeadersHelper) {
			e.lose(Dropped, setting.Node, "%s is not passed to mcp-remote%s", remote.label(setting.Node), advice[setting.Role])
		}
	}

	e.spec.add(model.Command, nil, Item{Value: Text("npx")})
	e.spec.add(model.Args, nil, Item{Value: Text("-y")}, Item{Value: Text("mcp-remote")}, address)
	if model.BridgeRefuses(address.Value.String()) {
		e.spec.add(model.Args, nil, Item{Value: Text("--allow-http")})
	}
	defined, numbers := map[string]bool{}, numbering{}
	for _, header := range remote.Items(model.Headers) {
		value := e.throughEnvironment(header, defined, numbers)
		e.spec.add(model.Args, nil, Item{Value: Text("--header")}, Item{Value: append(Text(header.Name+":"), value...), Node: header.Node, Delegates: true})
	}
}

// throughEnvironment moves what it can of a header into the environment, from which mcp-remote expands ${NAME}.
// That keeps secrets off the command line, and spaces away from the hosts that mangle them in arguments.
func (e *encoder) throughEnvironment(header Item, defined map[string]bool, numbers numbering) Template {
	define := func(name string, value Template) Part {
		if !defined[name] {
			defined[name] = true
			e.spec.add(model.Env, nil, Item{Name: name, Value: value, Node: header.Node, Role: header.Role})
		}
		return Part{Text: "${" + name + "}"}
	}
	value := header.Value
	if _, passes := e.host.Key(model.EnvNames); passes {
		value = slices.Clone(value)
		for i := range value {
			if name := e.variableOf(header.Value[i : i+1]); name != "" {
				value[i] = define(name, header.Value[i:i+1])
			}
		}
		return value
	}
	if len(value) == 1 && value[0] == (Part{Text: value[0].Text}) && !strings.Contains(value[0].Text, " ") {
		return value
	}
	name := numbers.unique(model.NameFor(header.Name+" header"), func(name string) bool { return !defined[name] })
	return Template{define(name, value)}
}
