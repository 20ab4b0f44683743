package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var mcpRemote = &Rule{
	ID:      "mcp-remote",
	Summary: "The bridge mcp-remote is given something that it refuses or ignores.",
	Server: func(p *Pass, s *model.Server) {
		args, ok := p.launchLine().Bridge()
		if !ok {
			return
		}
		allowsHTTP := slices.ContainsFunc(args, func(arg model.Value) bool { return arg.Text == "--allow-http" })
		for i := range args {
			arg := &args[i]
			isAddress := !arg.Dynamic() && !strings.HasPrefix(arg.Option, "--")
			switch {
			case p.isWordClaimed(arg):
			case arg.Option == "--header":
				checkBridgeHeader(p, s, arg)
			case isAddress && !allowsHTTP && model.BridgeRefuses(arg.Text):
				p.ReportWord(arg, p.failure(), "mcp-remote refuses plain http to any host but localhost and 127.0.0.1").Advise(`use https, or add "--allow-http"`).
					FixLine(Unsafe, `Add "--allow-http"`, func(e *lineEditor) { e.insertAfter(&args[len(args)-1], "--allow-http") })
			}
		}
	},
}

func checkBridgeHeader(p *Pass, s *model.Server, header *model.Value) {
	name, _, found := strings.Cut(header.Text, ":")
	startsWithVariable := header.Dynamic() && header.Vars[0].Start == 0
	hasName := found && host.Replace(name, "_-", -1) == name
	if !startsWithVariable && !hasName {
		p.WarnWord(header, `mcp-remote ignores a header that is not written "Name:value"`)
		return
	}
	for _, v := range header.Vars {
		forwarded := slices.ContainsFunc(s.Values(model.EnvNames), func(name model.Value) bool { return name.Text == v.Name })
		reaches := forwarded || s.Named(model.Env, v.Name) != nil || p.Host.Process.Inherits != host.InheritsBasics
		if v.Delegated && !header.InScript && !reaches {
			p.Warn(header.Node, "mcp-remote fills %s in from its environment, and %s does not put it there", written(header, v), p.Host.Name).
				Within(v.Start, v.End).Advise(`add it to "env"`)
		}
	}
}
