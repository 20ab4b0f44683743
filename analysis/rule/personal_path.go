package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
)

var personalPath = &Rule{
	ID:      "personal-path",
	Summary: "A shared file names a folder in one person's home, or on their drive.",
	Server: func(p *Pass, s *model.Server) {
		if p.User {
			return
		}
		for value := range p.values(s, model.Command|model.Args|model.Env|model.Cwd|model.EnvFile) {
			if drive := ownDrive().FindString(value.Text); drive != "" && homeLength(value.Text) == 0 {
				p.Hint(value.Node, "%s is a drive of one machine, so this path will not work for others", diag.Quote(drive)).Within(0, len(drive))
			}
			length := homeLength(value.Text)
			if length == 0 {
				continue
			}
			r := p.Hint(value.Node, "this path is in one person's home folder, so it will not work for others").Within(0, length)
			if home, ok := p.Host.Vars.Spell(model.Var{Source: model.HomeFolder}, value.Role); ok && !model.HasDrive(value.Text) && p.Host != host.Generic {
				r.Replace(Unsafe, "Change to "+diag.Quote(home), home)
			}
		}
	},
}

// ownDrive matches a drive as WSL, macOS, Linux and Windows show it. All of Windows has "C:", but not its users.
var ownDrive = lazy.Regexp(`^(/mnt/[abd-z]/|/mnt/c/Users/|/Volumes/[^/]+/|(/run)?/media/[^/]+/[^/]+/|[D-Zd-z]:[\\/])`)

// homeLength measures the home folder that a path starts with.
func homeLength(name string) int {
	rest := name
	if model.HasDrive(name) {
		rest = model.Slashed(name[2:])
	}
	for _, homes := range []string{"/Users/", "/home/"} {
		if below, ok := strings.CutPrefix(rest, homes); ok {
			user, _, _ := strings.Cut(below, "/")
			// These are the same on every machine, or in every development container.
			if user != "" && !strings.ContainsAny(user, "${%") && !slices.Contains(strings.Fields("node vscode linuxbrew Shared Public"), user) {
				return len(name) - len(below) + len(user)
			}
		}
	}
	return 0
}
