package rule

import (
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var pluginPath = &Rule{
	ID:      "plugin-path",
	Summary: "A path in a plugin does not lead to the plugin's own files.",
	For:     func(h *host.Host) bool { return h.Vars.OwnFolder != "" },
	File: func(p *Pass) {
		if !p.Host.IsManifest() {
			return
		}
		for _, part := range host.ManifestParts(p.Container) {
			name := part.Str()
			isOwnFile := path.Ext(name) == ".json" && !strings.ContainsAny(name, ":$") && !strings.Contains(name, "..")
			if isOwnFile && !p.Files.Exists(path.Join(p.Root, name)) {
				p.Warn(part, "there is no %s in the plugin's folder", diag.Quote(name))
			}
		}
	},
	Server: func(p *Pass, s *model.Server) {
		own := p.Host.Vars.OwnFolder
		spelt := "${" + own + "}"
		for value := range p.values(s, model.Launching) {
			for _, v := range value.Vars {
				var r *Report
				switch {
				case v.Name == own && v.Form == model.BracedDefault:
					r = p.Warn(value.Node, "%s replaces only the exact %s, so the server gets the default", p.Host.Name, spelt)
				case v.Form == model.Braced && strings.HasSuffix(v.Name, "PLUGIN_ROOT"):
					r = p.Warn(value.Node, "%s does not set %s for a plugin", p.Host.Name, written(value, v))
				case v.Name == own && isProjectFileToo(p) && p.IsFirst(own):
					p.Note(value.Node, "started in this folder, %s also loads the file as the project's, where %s stays as written",
						p.Host.Name, spelt).Within(v.Start, v.End)
				}
				if r != nil {
					p.Claim(value.Node)
					r.Within(v.Start, v.End).Advise("use %s", diag.Quote(spelt)).Replace(Unsafe, "Change to "+diag.Quote(spelt), spelt)
				}
			}
			if isRelativeToPlugin(p, value) {
				anchored := spelt + "/" + strings.TrimPrefix(value.Text, "./")
				p.Warn(value.Node, "%s starts a plugin's server in the user's project, where this path leads elsewhere", p.Host.Name).
					Advise("use %s", diag.Quote(anchored)).Set(Unsafe, "Start it with "+diag.Quote(spelt), anchored)
			}
		}
	},
}

// isProjectFileToo reports whether a plugin's file is also in the place of a repository's own config.
func isProjectFileToo(p *Pass) bool {
	return p.File.Path != "" && !p.Host.IsManifest() && p.Files.Exists(path.Join(p.Root, ".git"))
}

// isRelativeToPlugin reports whether a value is a relative path to a file of the plugin. Only a manifest shows for certain that it is one.
func isRelativeToPlugin(p *Pass, value *model.Value) bool {
	if len(value.Vars) > 0 || model.IsAbsolute(value.Text) || !p.launchLine().IsPath(value) || isProjectFileToo(p) {
		return false
	}
	manifest := host.FilesOf(host.ByID(p.Host.ID).Manifest)[0].Path
	return p.Files.Exists(path.Join(p.Root, manifest)) && p.Files.Exists(path.Join(p.Root, value.Text))
}
