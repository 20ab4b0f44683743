package rule

import (
	"path"

	"mcpconf/analysis/internal/diag"
)

var unreadFile = &Rule{
	ID:       "unread-file",
	Summary:  "The servers are in a file that the host does not read.",
	Unloaded: true,
	File: func(p *Pass) {
		switch hiddenBy, needs := p.File.HiddenBy, p.File.Needs; {
		case p.Stray != nil && p.Stray.Effect.Fatal():
			p.add(p.Misplaced, diag.Error, p.Host.Name+" does not look for servers in this file, so it loads none of them").
				Advise("move them to %s", p.Stray.Instead)
		case p.Stray != nil:
			p.Warn(p.Misplaced, "%s is not known to look for servers in this file", p.Host.Name).Advise("move them to %s", p.Stray.Instead)
		case hiddenBy != "" && len(p.Servers) > 0 && p.Files.Exists(path.Join(p.Root, hiddenBy)):
			p.Warn(p.Container, "%s reads %s instead of this file while the project has both", p.Host.Name, hiddenBy)
		case needs != "" && !p.IsSyncSource() && !p.Files.Exists(path.Join(p.Root, needs)):
			p.Note(p.Container, "%s does not run without %s", p.Host.Name, needs)
		case p.Host.Layout.Caveat != "" && p.Container != nil:
			p.Note(p.Container, "%s", p.Host.Layout.Caveat)
		}
	},
}
