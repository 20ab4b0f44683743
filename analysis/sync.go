package analysis

import (
	"errors"
	"path"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/syntax"
)

// SyncSource returns the path that "sync.from" names in the settings for a folder, or "".
func (p *Project) SyncSource(folder string) string { return p.files.Settings(folder).Sync().From }

// SetUpSync returns the change to the settings that makes the file the source of the project's other configs.
func (p *Project) SetUpSync(source string) (Change, error) {
	d, err := p.load(source)
	if err != nil {
		return Change{}, err
	}
	if d.Silent() || d.Host.Layout.Shape == host.None || p.files.AtHome(d) {
		return Change{}, errors.New("only the MCP config of a project can be the source of its others")
	}
	if d.Host.Layout.Shape == host.Single && d.File.Path != "" {
		source = path.Dir(source)
	}
	// Follow the hosts that the project uses, or else the main ones.
	var used, main []string
	for _, to := range p.Destinations(d.Path) {
		if to.Exists && !to.User {
			used = append(used, to.Host)
		}
		if to.Main {
			main = append(main, to.Host)
		}
	}
	if len(used) == 0 {
		used = main
	}
	return p.changeSettings(d, func(e *syntax.Editor, root *syntax.Node, folder string) {
		from, sync := project.Relative(folder, source), root.Get("sync")
		fresh := syntax.Members{{Key: "from", Value: from}, {Key: "to", Value: used}}
		switch {
		case sync == nil:
			e.Add(root, "sync", fresh)
		case sync.Kind != syntax.Object:
			e.Set(sync, fresh)
		default:
			for _, member := range fresh {
				if old := sync.Get(member.Key); old != nil {
					e.Set(old, member.Value)
				} else {
					e.Add(sync, member.Key, member.Value)
				}
			}
		}
	})
}
