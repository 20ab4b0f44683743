package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var dockerStdin = &Rule{
	ID:      "docker-stdin",
	Summary: `"docker run" or "docker exec" does not connect the host to the server's input and output.`,
	Server: func(p *Pass, _ *model.Server) {
		c := p.launchLine().Container()
		if c == nil || p.launchLine().MayCleanUp() {
			return
		}
		switch detach, tty := c.Detach(), c.Option("-t", "--tty"); {
		case detach != nil:
			r := p.ReportWord(detach.Word, p.failure(), "%s leaves the container running without the host", diag.Quote(detach.Name))
			dropSwitch(r, detach, Unsafe)
		case c.LacksInput() && !misplacesInput(c):
			turnedOff := slices.ContainsFunc(c.Options, func(o model.Option) bool { return o.Name == "-i" || o.Name == "--interactive" })
			r := p.ReportWord(c.Subcommand, p.failure(), `without "-i" the container gets no input and exits at once`)
			if !turnedOff {
				r.FixLine(Safe, `Add "-i"`, func(e *lineEditor) { e.insertAfter(c.Subcommand, "-i") })
			}
		case tty != nil && c.Terminal != model.AttachesAlways && strings.HasPrefix(c.Program, "podman"): // not known to refuse it
			dropSwitch(p.WarnWord(tty.Word, "%s asks for a terminal, and a server is started without one", diag.Quote(tty.Name)), tty, Safe)
		case tty != nil && c.Terminal != model.AttachesAlways:
			r := p.ReportWord(tty.Word, p.failure(), "%s needs a terminal, and a server is started without one", diag.Quote(tty.Name))
			dropSwitch(r, tty, Safe)
		}
	},
}

func dropSwitch(r *Report, option *model.Option, safety Safety) {
	r.FixLine(safety, "Remove "+diag.Quote(option.Name), func(e *lineEditor) {
		if text := option.Word.Text; text == option.Name || strings.HasPrefix(text, option.Name+"=") {
			e.remove(option.Word)
		} else {
			e.set(option.Word, strings.Replace(text, option.Name[1:], "", 1))
		}
	})
}

// misplacesInput reports whether "-i" stands after the container, which is another rule's finding.
func misplacesInput(c *model.Call) bool {
	return c.Starts == model.Container && len(c.Args) > 0 && c.Args[0].Text == "-i"
}
