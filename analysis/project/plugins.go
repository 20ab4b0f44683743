package project

import (
	"slices"

	"mcpconf/analysis/host"
)

// Installer returns the host that has installed a file as part of a plugin, or nil. Such a file is not ours to change.
func (p *Project) Installer(name string) *host.Host {
	for _, h := range host.All {
		for _, source := range host.LayersOf(h).Sources {
			holds := func(folder string) bool { return Contains(p.RealPath(folder), p.RealPath(name)) }
			if source.Plugins != nil && source.Plugins.Installs && slices.ContainsFunc(p.PathsOf(source, ""), holds) {
				return h
			}
		}
	}
	return nil
}
