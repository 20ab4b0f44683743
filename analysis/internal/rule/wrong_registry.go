package rule

import (
	"mcpconf/analysis/internal/known"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var wrongRegistry = &Rule{
	ID:      "wrong-registry",
	Summary: "A Python server is launched as if it were an npm package.",
	Server: func(p *Pass, s *model.Server) {
		pkg := p.entry.line.Package()
		python, misnamed := known.Misnamed(pkg.Name)
		if !misnamed || pkg.Registry != model.NPM {
			return
		}
		r := p.Warn(pkg.Word.Node, "this reference server is a Python package").Advise("run it with uvx %s", python)
		if command := s.Value(model.Command); command.Text == "npx" && pkg.Word == p.entry.line.Last().Operand {
			r.Fix(Unsafe, "Change to uvx "+python, func(e *syntax.Editor) {
				e.Set(command.Node, "uvx")
				args := s.Values(model.Args)
				for _, option := range args[:len(args)-len(pkg.Args)-1] {
					e.Remove(option.Node)
				}
				e.Set(pkg.Word.Node, python)
			})
		}
	},
}
