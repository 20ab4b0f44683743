package rule

import (
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var dockerOptionOrder = &Rule{
	ID:      "docker-option-order",
	Summary: "An option of docker stands after the image, and goes to the server instead.",
	Server: func(p *Pass, _ *model.Server) {
		c := p.entry.line.Container()
		if c == nil {
			return
		}
		// After a word, the options are those of a command in the container.
		for i := 0; i < len(c.Args) && strings.HasPrefix(c.Args[i].Text, "-"); i++ {
			moved := c.Args[i:min(i+2, len(c.Args))]
			value := moved[len(moved)-1].Text
			name, _, _ := strings.Cut(value, "=")
			switch option := moved[0].Text; {
			case option == "--rm":
				moved = moved[:1]
			case (option == "-e" || option == "--env") && len(name) > 3 && name == model.NameFor(name),
				(option == "-v" || option == "--volume") && strings.Contains(value, ":/"):
				i++
			default:
				continue
			}
			p.Warn(moved[0].Node, "%s stands after the image, so it goes to the server and not to docker", diag.Quote(moved[0].Text)).
				Fix(Unsafe, "Move it before the image", func(e *syntax.Editor) {
					for _, arg := range moved {
						insertBefore(e, c.Operand, arg.Text)
						e.Remove(arg.Node)
					}
				})
		}
	},
}
