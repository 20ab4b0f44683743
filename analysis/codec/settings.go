package codec

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Pattern shows or hides the tools whose names match a glob.
type Pattern struct {
	Glob  string
	Shows bool
	// Node is the member that it was read from, and OtherAgent is set when that holds only for an agent that no session starts with.
	Node       *syntax.Node
	OtherAgent bool
}

// readSettings decodes what stands beside the servers and affects them.
func (c *Config) readSettings(root *syntax.Node, h *host.Host) {
	if key := h.Layout.Inputs; key != "" {
		c.InputList = root.Get(key)
		c.Inputs = map[string]*syntax.Node{}
		for _, input := range c.InputList.Items() {
			if id := input.Get("id"); id.Is(syntax.String) {
				c.Inputs[id.Text] = input
			}
		}
	}
	for _, setting := range host.LayersOf(h).Beside() {
		if items := At(root, setting.Key).Items(); len(items) > 0 {
			picks := setting.Match(items)
			for _, s := range c.Servers {
				isPicked := picks(host.Subject{Name: s.Name}) != nil
				s.Excluded = s.Excluded || isPicked == (setting.Does == host.Disables)
			}
		}
	}
	if h.Tools.Patterns != nil {
		c.Patterns = readPatterns(root, &h.Tools)
	}
}

// readPatterns lists the top level's before the agents', since the last match wins.
func readPatterns(root *syntax.Node, tools *host.Tools) []Pattern {
	var top, ofAgents []Pattern
	defaultAgent := cmp.Or(root.Get("default_agent").Str(), tools.DefaultAgent)
	add := func(scope *syntax.Node, pattern Pattern) {
		if scope == root {
			top = append(top, pattern)
			return
		}
		pattern.OtherAgent = scope.Key != defaultAgent
		ofAgents = append(ofAgents, pattern)
	}
	for _, n := range tools.Patterns(root) {
		add(n.Parent.Parent, Pattern{Glob: n.Key, Shows: shows(n), Node: n})
	}
	if n := root.Get(tools.Overruling); n.Is(syntax.String) { // one action for every tool
		add(root, Pattern{Glob: "*", Shows: shows(n), Node: n})
	}
	if tools.Rules != nil {
		for _, rule := range tools.Rules(root) {
			add(rule.Scope, Pattern{Glob: rule.Glob.Text, Shows: shows(rule.Action), Node: rule.Glob})
		}
	}
	return append(top, ofAgents...)
}

// Setting names the key that the pattern stands under.
func (p Pattern) Setting() string {
	for n := p.Node.Parent; n != nil; n = n.Parent {
		if n.IsMember() {
			return n.Key
		}
	}
	return p.Node.Key
}

func shows(action *syntax.Node) bool {
	text := cmp.Or(action.Get("*"), action).Text
	return text != "false" && text != "deny"
}

// DeclaredInputs returns the inputs that count, in the order of the text.
func (c *Config) DeclaredInputs() []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(c.InputList.Items()), func(n *syntax.Node) bool { return c.Inputs[n.Get("id").Str()] != n })
}

// NewInput returns the declaration of an input that asks for a line of text.
func NewInput(id string, password bool) syntax.Members {
	input := syntax.Members{{Key: "type", Value: "promptString"}, {Key: "id", Value: id}, {Key: "description", Value: id}}
	if password {
		input = append(input, syntax.Member{Key: "password", Value: true})
	}
	return input
}

// ServerOf returns the server that a pattern is evidently about: the one with the longest name that it starts with.
func (c *Config) ServerOf(pattern Pattern) (found *model.Server) {
	text := host.Replace(strings.TrimPrefix(pattern.Glob, "mcp__"), "-", '_') + "_"
	for _, s := range c.Servers {
		isLongest := found == nil || len(s.Name) > len(found.Name)
		if isLongest && strings.HasPrefix(text, host.Replace(s.Name, "-", '_')+"_") {
			found = s
		}
	}
	return found
}
