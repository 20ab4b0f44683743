package rule

import (
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var projectKey = &Rule{
	ID:      "project-key",
	Summary: "The servers are filed under a project's path that the host never looks up.",
	File: func(p *Pass) {
		for _, source := range host.LayersOf(p.Host).Sources {
			if source.ByProject == "" {
				continue
			}
			seen := map[*syntax.Node]bool{}
			for _, s := range p.Servers {
				section := s.Node.Parent.Parent
				if section != nil && !seen[section] && section.Parent != nil && section.Parent == p.Tree.Root.Get(source.ByProject) {
					seen[section] = true
					checkProjectKey(p, section)
				}
			}
		}
	},
}

func checkProjectKey(p *Pass, section *syntax.Node) {
	written := section.Key
	var how, meant string
	switch isWindows := len(written) > 2 && written[1] == ':'; {
	case isWindows && strings.Contains(written, `\`):
		how, meant = "with forward slashes", path.Clean(model.Slashed(written))
	case !model.IsAbsolute(written):
		how = "by its absolute path"
	case path.Clean(written) != written && !strings.HasPrefix(written, "//") && !strings.HasSuffix(written, ":/"):
		how, meant = "by its exact path, with no slash at the end", path.Clean(written)
	case p.options.Local && !isWindows && strings.HasPrefix(written, "/") && written != "/":
		root, _ := p.Files.RootOf(written[1:], ".git")
		if root == "" || root == written[1:] {
			return
		}
		how, meant = "by the root of its repository", path.Join("/", root)
	default:
		checkDriveLetter(p, section)
		return
	}
	r := p.Warn(section, "%s looks a project up %s, so it never loads these servers", p.Host.Name, how).OnKey()
	if other := section.Parent.Get(meant); meant != "" && other != nil {
		r.Advise("move them to %s", diag.Quote(meant)).See(other.KeySpan, "the host reads this one")
	} else if meant != "" {
		r.Advise("write %s", diag.Quote(meant)).Rename(Unsafe, meant)
	}
}

// checkDriveLetter looks for the same project with its drive letter in the other case, and without these servers.
func checkDriveLetter(p *Pass, section *syntax.Node) {
	if !model.HasDrive(section.Key) {
		return
	}
	const caseBit = 'a' - 'A'
	twin := section.Parent.Get(string(section.Key[0]^caseBit) + section.Key[1:])
	if twin == nil {
		return
	}
	for entry := range section.Get(p.Host.Layout.Key).Members() {
		if twin.Get(p.Host.Layout.Key, entry.Key) == nil {
			p.Warn(section, "the project also has the key %s, without server %s", diag.Quote(twin.Key), diag.Quote(entry.Key)).OnKey().
				Advise("a terminal and an editor may spell the drive letter differently, so put the servers under both").See(twin.KeySpan, "the other key")
			return
		}
	}
}
