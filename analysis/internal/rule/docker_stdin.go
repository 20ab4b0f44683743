package rule

import (
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var dockerStdin = &Rule{
	ID:      "docker-stdin",
	Summary: `"docker run" does not connect the host to the server's input and output.`,
	Server: func(p *Pass, _ *model.Server) {
		d, ok := parseDockerRun(p.entry.run)
		if !ok {
			return
		}
		_, interactive := d.option("-i", "--interactive")
		if detach, ok := d.option("-d", "--detach"); ok {
			dropSwitch(p.Report(detach.in.Node, p.failure(), "%s leaves the container running without the host", diag.Quote(detach.name)), detach, Unsafe)
		} else if !interactive {
			p.Report(d.run.Node, p.failure(), `without "-i" the container gets no input and exits at once`).
				Fix(Safe, `Add "-i"`, func(e *syntax.Editor) { e.Insert(d.run.Node.Parent, position(d.run.Node)+1, "", "-i") })
		} else if tty, ok := d.option("-t", "--tty"); ok {
			dropSwitch(p.Report(tty.in.Node, p.failure(), "%s needs a terminal, and a server is started without one", diag.Quote(tty.name)), tty, Safe)
		}
	},
}

func dropSwitch(r *Report, option dockerOption, safety Safety) {
	r.Fix(safety, "Remove "+diag.Quote(option.name), func(e *syntax.Editor) {
		if text := option.in.Text; text == option.name || strings.Contains(text, option.name+"=") {
			e.Remove(option.in.Node)
		} else {
			e.Set(option.in.Node, strings.Replace(text, option.name[1:], "", 1))
		}
	})
}
