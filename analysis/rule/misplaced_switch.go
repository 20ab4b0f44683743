package rule

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

var misplacedSwitch = &Rule{
	ID:      "misplaced-switch",
	Summary: "A setting that switches servers is in a file where the host does not look for it.",
	File: func(p *Pass) {
		layers := host.LayersOf(p.Host)
		hasOnlyServers := p.Container.IsMember() && p.Container.Parent == p.Tree.Root && len(p.Tree.Root.Children) == 1
		if layers.Trust == nil || p.File.Path == "" || hasOnlyServers {
			return
		}
		obeyed := map[string]*host.Switch{}
		elsewhere := map[string]string{} // by key, the file in which it counts
		if !isOf(p, layers.Trust.In) && layers.Trust.Key != "" && p.Host.IsSettingsFile() {
			elsewhere[layers.Trust.Key] = layers.Trust.In.String()
		}
		for _, source := range slices.Backward(layers.Sources) {
			for _, setting := range source.Switches {
				switch {
				case isOf(p, source) && source.ByProject == "":
					obeyed[setting.Key] = setting
				case limitsOnlyPlugins(setting): // the user's file lists its plugins under the same key
				case elsewhere[setting.Key] == "" || source.In == host.StartFolder:
					elsewhere[setting.Key] = source.String()
				}
			}
		}
		for n := range p.Tree.Root.Members() {
			place := elsewhere[n.Key]
			if place == "" || obeyed[n.Key] != nil || n == p.Container || n.IsEmpty() || codec.LooksLikeServer(n) || !p.Claim(n) {
				continue
			}
			r := p.Warn(n, "%s ignores %s here", p.Host.Name, diag.Label(n)).OnKey().Advise("it counts in %s", place)
			for key, setting := range obeyed {
				if setting.Does == host.Rejects && strings.HasPrefix(n.Key, "disabled") && n.Is(syntax.Array) && n.Parent.Get(key) == nil {
					r.Advise("to reject the project's servers, use %s", diag.Quote(key)).Rename(Unsafe, key)
				}
			}
		}
	},
}

func limitsOnlyPlugins(setting *host.Switch) bool {
	return setting.Does == host.Allows && setting.Spares != nil && setting.Spares(host.Subject{})
}

// isOf reports whether the file is of the kind that a source names, wherever it lies.
func isOf(p *Pass, source *host.Source) bool {
	if source.In != host.UserFolder {
		return slices.Contains(source.Paths, p.File.Path)
	}
	isManaged := source.Folders[len(source.Folders)-1].Base == host.SystemBase
	return p.User && !isManaged && slices.Contains(source.Paths, path.Base(p.Path))
}
