package rule

import (
	"path"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
)

var unreadFile = &Rule{
	ID:       "unread-file",
	Summary:  "The servers are in a file that the host does not read.",
	Unloaded: true,
	File: func(p *Pass) {
		meant, user := p.Files.Misnamed(p.Document)
		switch hiddenBy, needs := p.File.HiddenBy, p.File.Needs; {
		case meant != nil:
			p.Warn(p.Container, "%s is not known to look for servers in this file", meant.Name).Advise("move them to %s", usualPlace(p, meant, user))
		case p.Stray != nil && p.Root == p.Files.Home():
			reportUnread(p, p.Stray.Effect, usualPlace(p, p.Host, true))
		case p.Stray != nil:
			reportUnread(p, p.Stray.Effect, p.Stray.Instead)
		case p.Host.IsSettingsFile() && p.Misplaced != nil:
			reportUnread(p, p.Host.On.BadServer, host.FilesOf(host.ByID(p.Host.ID))[0].String()+" in the project root, or "+UsualUserFile(p.Host))
		case hiddenBy != "" && len(p.Servers) > 0 && p.Files.Exists(path.Join(p.Root, hiddenBy)):
			p.Warn(p.Container, "%s reads %s instead of this file while the project has both", p.Host.Name, hiddenBy)
		case needs != "" && !p.IsSyncSource() && !p.Files.Exists(path.Join(p.Root, needs)):
			p.Note(p.Container, "%s does not run without %s", p.Host.Name, needs)
		case p.Host.Layout.Caveat != "" && p.Container != nil:
			p.Note(p.Container, "%s", p.Host.Layout.Caveat)
		}
	},
}

func reportUnread(p *Pass, effect diag.Effect, instead string) {
	if effect.Fatal() {
		p.Error(p.Misplaced, "%s does not look for servers in this file, so it loads none of them", p.Host.Name).
			Advise("move them to %s", instead)
	} else {
		p.Warn(p.Misplaced, "%s is not known to look for servers in this file", p.Host.Name).Advise("move them to %s", instead)
	}
}

// usualPlace names the file that a host reads on this machine, in a project or among the user's.
func usualPlace(p *Pass, h *host.Host, user bool) string {
	place, found := p.Files.Target(h, p.Root, user)
	switch {
	case !found:
		return UsualUserFile(h)
	case user:
		return place.File.String()
	}
	return host.FilesOf(h)[0].String()
}

// UsualUserFile names the first of a host's files in the home folder.
func UsualUserFile(h *host.Host) string {
	files := host.FilesOf(host.ByID(h.ID))
	if i := slices.IndexFunc(files, func(f host.File) bool { return f.Folder.Base == "HOME" }); i >= 0 {
		return files[i].String()
	}
	return "the user's file"
}
