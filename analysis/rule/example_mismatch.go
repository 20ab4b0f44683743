package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var exampleMismatch = &Rule{
	ID:      "example-mismatch",
	Summary: "A tool's example does not match its parameters.",
	For:     listsOffers,
	Server: func(p *Pass, s *model.Server) {
		for _, tool := range s.Node.Get("tools").Items() {
			for _, example := range tool.Get("examples").Items() {
				if given := example.Get("parameters"); given.Is(syntax.Object) {
					checkExample(p, given, tool.Get("parameters").Items())
				}
			}
		}
	},
}

func checkExample(p *Pass, given *syntax.Node, parameters []*syntax.Node) {
	declared := map[string]bool{}
	for _, parameter := range parameters {
		name := parameter.Get("name").Str()
		declared[name] = true
		if parameter.Get("required").IsTrue() && given.Get(name) == nil {
			p.Warn(given, "the example lacks the required parameter %s", diag.Quote(name))
		}
	}
	for member := range given.Members() {
		if !declared[member.Key] {
			p.Warn(member, "%s is not a parameter of the tool", diag.Label(member)).OnKey()
		}
	}
}
