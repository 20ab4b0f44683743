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
		spelt := "${" + p.Host.Vars.OwnFolder + "}"
		for value := range p.values(s, model.Launching|model.Cwd) {
			for _, v := range value.Vars {
				checkPluginVariable(p, value, v)
			}
			if s.Field(model.Cwd) == nil && isRelativeToPlugin(p, value) {
				anchored := spelt + "/" + strings.TrimPrefix(value.Text, "./")
				p.Warn(value.Node, "%s starts a plugin's server in the user's project, where this path leads elsewhere", p.Host.Name).
					Advise("use %s", diag.Quote(anchored)).Set(Unsafe, "Start it with "+diag.Quote(spelt), anchored)
			}
		}
	},
}

func checkPluginVariable(p *Pass, value *model.Value, v model.Var) {
	vars := &p.Host.Vars
	isOwn := vars.SetsForPlugin(v.Name)
	spelt := "${" + vars.OwnFolder + "}"
	var r *Report
	switch {
	case isOwn && v.Form == model.BracedDefault && !vars.StartsInOwnFolder: // such a host may set it in the environment too
		spelt = "${" + v.Name + "}"
		r = p.Warn(value.Node, "%s replaces only the exact %s, so the server gets the default", p.Host.Name, spelt)
	case !isOwn && v.Form.Has(model.Braced|model.Plugin) && strings.HasSuffix(v.Name, "PLUGIN_ROOT"):
		r = p.Warn(value.Node, "%s does not set %s for a plugin", p.Host.Name, written(value, v))
	case vars.IsOwnFolder(v) && isProjectFileToo(p) && p.IsFirst(v.Name):
		p.Note(value.Node, "started in this folder, %s also loads the file as the project's, where %s stays as written",
			p.Host.Name, written(value, v)).Within(v.Start, v.End)
	}
	if r != nil {
		p.Claim(value.Node)
		r.Within(v.Start, v.End).Advise("use %s", diag.Quote(spelt)).Replace(Unsafe, "Change to "+diag.Quote(spelt), spelt)
	}
}

// isProjectFileToo reports whether a plugin's file is also in the place of a repository's own config.
func isProjectFileToo(p *Pass) bool {
	return p.File.Path != "" && !p.Host.IsManifest() && p.Files.Exists(path.Join(p.Root, ".git"))
}

// isRelativeToPlugin reports whether a value is a relative path to a file of the plugin. Only a manifest shows for certain that it is one.
func isRelativeToPlugin(p *Pass, value *model.Value) bool {
	if p.Host.Vars.StartsInOwnFolder || len(value.Vars) > 0 || model.IsAbsolute(value.Text) || !p.launchLine().IsPath(value) || isProjectFileToo(p) {
		return false
	}
	manifest := host.FilesOf(host.ByID(p.Host.ID).Manifest)[0].Path
	return p.Files.Exists(path.Join(p.Root, manifest)) && p.Files.Exists(path.Join(p.Root, value.Text))
}
