package rule

import (
	"cmp"
	"fmt"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var undeclaredCapability = &Rule{
	ID:      "undeclared-capability",
	Summary: "A server lists tools, prompts or resources while its capabilities say that it has none.",
	For:     listsOffers,
	Server: func(p *Pass, s *model.Server) {
		capabilities := s.Node.Get("serverInfo", "capabilities")
		if !capabilities.Is(syntax.Object) {
			return
		}
		for _, name := range []string{"tools", "prompts", "resources", "resourceTemplates", "sampling"} {
			offered, declared := s.Node.Get(name), capabilities.Get(name)
			isOffered := len(offered.Items()) > 0 || offered.Get("enabled").IsTrue()
			if !isOffered || declared.IsTrue() || p.Claimed(declared) {
				continue
			}
			p.Warn(cmp.Or(declared, capabilities), "the server has %q, but that capability is not true", name).
				Fix(Unsafe, fmt.Sprintf("Set %q to true", name), func(e *syntax.Editor) { setKey(e, capabilities, name, true) })
		}
	},
}
