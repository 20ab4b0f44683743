package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var dockerOptionOrder = &Rule{
	ID:      "docker-option-order",
	Summary: "An option of docker stands after the image or container, and goes to the server instead.",
	Server: func(p *Pass, s *model.Server) {
		c := p.launchLine().Container()
		if c == nil {
			return
		}
		// A Compose service has a command of its own, which options may be meant for.
		if c.Starts == model.Container && c.Terminal != model.RefusesTTY && len(c.Args) > 0 && strings.HasPrefix(c.Args[0].Text, "-") {
			reportOptionAsCommand(p, c)
			return
		}
		// After a word, the options are those of a command in the container.
		for i := 0; i < len(c.Args) && strings.HasPrefix(c.Args[i].Text, "-"); i++ {
			moved := c.Args[i:min(i+2, len(c.Args))]
			value := moved[len(moved)-1].Text
			name, _, _ := strings.Cut(value, "=")
			isVariable := strings.ContainsAny(value, "_=") || s.Named(model.Env, name) != nil // unlike the server's own "--env PROD"
			switch option := moved[0].Text; {
			case option == "--rm":
				moved = moved[:1]
			case slices.Contains([]string{"-e", "--env"}, option) && isVariable && len(name) > 3 && name == model.NameFor(name),
				slices.Contains([]string{"-v", "--volume"}, option) && strings.Contains(value, ":/"):
				i++
			default:
				continue
			}
			p.claimServerArguments()
			p.WarnWord(&moved[0], "%s stands after the image, so it goes to the server and not to docker", diag.Quote(moved[0].Text)).
				FixLine(Unsafe, "Move it before the image", func(e *lineEditor) { moveBefore(e, c.Operand, moved) })
		}
	},
}

func reportOptionAsCommand(p *Pass, c *model.Call) {
	moved := c.Args[:1]
	if c.TakesValue(moved[0].Text) {
		moved = c.Args[:min(2, len(c.Args))]
	}
	name, _, _ := strings.Cut(moved[0].Text, "=")
	r := p.ReportLine(&moved[0], "%s stands after the container, so docker takes it for the program to run", diag.Quote(name))
	if name == "--" {
		r.RemoveWord(Unsafe, &moved[0])
	} else {
		r.FixLine(Unsafe, "Move it before the container", func(e *lineEditor) { moveBefore(e, c.Operand, moved) })
	}
}

func moveBefore(e *lineEditor, word *model.Value, moved []model.Value) {
	for i := range moved {
		e.insertBefore(word, moved[i].Text)
		e.remove(&moved[i])
	}
}
