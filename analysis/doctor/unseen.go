package doctor

import (
	"path"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

// addElsewhere names the servers that a host has for other folders only. In one line, as most people have some.
func (r *Report) addElsewhere(options Options) {
	for _, setup := range r.Setups {
		for _, s := range setup.Elsewhere() {
			if !options.wants(s.Name) {
				continue
			}
			r.add("elsewhere in "+setup.Host.ID, Cause{
				Level: Note, Message: s.Reason, Hits: []Server{serverOf(setup, s.Name)},
				general: `added for other folders only; "mcpconf list --server NAME" says which`,
			})
		}
	}
}

// addLoose names the servers that no host has here, and that are in a config nearby.
func (r *Report) addLoose(loader layer.Loader, folder string, options Options) {
	isKnown := map[string]bool{}
	for _, s := range r.Servers {
		isKnown[s.Name] = true
	}
	// With nothing else to go on, these are the answer.
	isLastResort := len(r.Servers) == 0 && !r.Has(Fails)
	for _, name := range configsNear(loader.Files, folder, isLastResort) {
		d := loader.Files.Config(name)
		isRead := func(setup *layer.Setup) bool { return setup.Knows(name) }
		if d == nil || d.IsSyncSource() || slices.ContainsFunc(r.Setups, isRead) {
			continue
		}
		cause := Cause{Level: Note, Message: whyUnread(loader.Files, d, options.Host), Places: []Place{{Path: name, Name: loader.NameOf(name, folder)}}}
		if isLastResort {
			cause.Level = Fails
		}
		for _, s := range slices.Concat(d.Servers, d.Unloaded) {
			if shown := secret.Redact(s.Name); options.wants(s.Name) && !isKnown[shown] {
				cause.Hits = append(cause.Hits, Server{Name: shown})
			}
		}
		if cause.Hits != nil && cause.Message != "" {
			r.add(cause.Message, cause)
		}
	}
}

// configsNear returns the configs in a folder, in the home folder and in the project above. A search below takes longer.
func configsNear(files *project.Project, folder string, below bool) []string {
	_, names := layer.ConfigsAbove(files, folder)
	names = slices.Concat(names, files.LooseFiles(folder), files.LooseFiles(files.Home()), files.UsualUserFiles())
	if below && !project.Contains(folder, files.Home()) {
		found, _ := files.Files(folder, nil) // what cannot be read is no cause
		names = append(names, found...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// whyUnread is empty for a file that a program is handed by name, so that its place says nothing.
func whyUnread(files *project.Project, d *project.Document, asked *host.Host) string {
	own, hasOwn := files.Target(d.Host, "", true)
	switch {
	case d.Host == host.Generic && path.Base(d.Path) == "mcp.json":
		return `no host reads a file of this name here; did you mean ".mcp.json"?`
	case d.Host == host.Generic:
		return `no host reads a file of this name; "mcpconf hosts" lists the files that they read`
	case d.File.Path == "" || d.Host.IsManifest():
		return ""
	case asked != nil && asked.ID != d.Host.ID:
		return asked.Name + " does not read " + d.Host.Name + `'s file; "mcpconf generate" copies servers from one to the other`
	case d.File.User() && hasOwn:
		return d.Host.Name + " does not read this file; on this machine it reads " + own.File.String()
	case d.User && hasOwn:
		return d.Host.Name + " takes this for a project's file; for every folder, use " + own.File.String()
	}
	return "this file counts only when " + d.Host.Name + " is started in its project, " + path.Base(d.Root)
}
