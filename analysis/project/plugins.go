package project

import (
	"path"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// pluginDepth is how many folders below its plugin a file of servers is looked for.
const pluginDepth = 2

// pluginOf returns the host whose plugin names a file in its manifest, and the plugin's folder.
func (p *Project) pluginOf(name string) (*host.Host, string) {
	folders := Upwards(path.Dir(name), ".")
	for _, folder := range folders[:min(len(folders), pluginDepth+1)] {
		for _, h := range host.All {
			if h.Manifest != nil && p.manifestNames(h.Manifest, folder, name) {
				return h, folder
			}
		}
		if p.Exists(path.Join(folder, ".git")) {
			break
		}
	}
	return nil, ""
}

func (p *Project) manifestNames(manifest *host.Host, folder, name string) bool {
	file := path.Join(folder, host.FilesOf(manifest)[0].Path)
	text, err := p.Read(file)
	if err != nil {
		return false
	}
	parts := host.ManifestParts(p.tree(file, text, false).Root.Get(manifest.Layout.Key))
	return slices.ContainsFunc(parts, func(part *syntax.Node) bool { return path.Join(folder, part.Str()) == name })
}
