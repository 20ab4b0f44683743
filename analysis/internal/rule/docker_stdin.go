package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var dockerStdin = &Rule{
	ID:      "docker-stdin",
	Summary: `"docker run" does not connect the host to the server's input and output.`,
	Server: func(p *Pass, _ *model.Server) {
		c := p.entry.line.Container()
		if c == nil {
			return
		}
		switch detach, tty := c.Option("-d", "--detach"), c.Option("-t", "--tty"); {
		case detach != nil:
			r := p.Report(detach.Word.Node, p.failure(), "%s leaves the container running without the host", diag.Quote(detach.Name))
			dropSwitch(r, detach, Unsafe)
		case c.Option("-i", "--interactive") == nil:
			turnedOff := slices.ContainsFunc(c.Options, func(o model.Option) bool { return o.Name == "-i" || o.Name == "--interactive" })
			r := p.Report(c.Subcommand.Node, p.failure(), `without "-i" the container gets no input and exits at once`)
			if !turnedOff {
				r.Fix(Safe, `Add "-i"`, func(e *syntax.Editor) { insertAfter(e, c.Subcommand, "-i") })
			}
		case tty != nil:
			r := p.Report(tty.Word.Node, p.failure(), "%s needs a terminal, and a server is started without one", diag.Quote(tty.Name))
			dropSwitch(r, tty, Safe)
		}
	},
}

func dropSwitch(r *Report, option *model.Option, safety Safety) {
	r.Fix(safety, "Remove "+diag.Quote(option.Name), func(e *syntax.Editor) {
		if text := option.Word.Text; text == option.Name || strings.HasPrefix(text, option.Name+"=") {
			e.Remove(option.Word.Node)
		} else {
			e.Set(option.Word.Node, strings.Replace(text, option.Name[1:], "", 1))
		}
	})
}
