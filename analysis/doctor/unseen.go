package doctor

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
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

// addLoose names the servers that are in a config nearby which no host reads here.
func (r *Report) addLoose(loader layer.Loader, folder string, options Options) {
	files := loader.Files
	_, names := layer.ConfigsAbove(files, folder)
	near := slices.Concat(files.LooseFiles(folder), files.LooseUserFiles())
	// With nothing else to go on, these are the answer, and a search below is worth its time.
	isLastResort := len(r.Servers) == 0 && !r.Has(Fails)
	if isLastResort && !project.Contains(folder, files.Home()) {
		below, _ := files.Files(folder, nil) // what cannot be read is no cause
		names = append(names, below...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, near...)))) {
		d := files.Config(name)
		isPassed := func(s *layer.LoadedServer) bool { // as a proxy is given its config
			return slices.ContainsFunc(s.Merged.Values(model.Args), func(arg model.Value) bool { return path.Base(arg.Text) == path.Base(name) })
		}
		isRead := func(setup *layer.Setup) bool {
			return setup.Knows(name) || slices.ContainsFunc(setup.Servers, isPassed)
		}
		if d == nil || d.IsSyncSource() || slices.ContainsFunc(r.Setups, isRead) || files.IsHandedOver(name, folder) {
			continue
		}
		why, isMisplaced := whyUnread(files, d, options.Host)
		cause := Cause{Level: Note, Message: why, Hits: r.unseenIn(d, options), Places: []Place{{Path: name, Name: loader.NameOf(name, folder)}}}
		if isLastResort && isMisplaced && slices.Contains(near, name) && !isSample(files, d) {
			cause.Level = Fails
		}
		if cause.Hits != nil && why != "" {
			r.add(why, cause)
		}
	}
}

// isSample reports whether a config is there for others to copy: it has a blank to fill in, or starts the package that it lies in.
func isSample(files *project.Project, d *project.Document) bool {
	npm, _ := files.Read(path.Join(path.Dir(d.Path), "package.json"))
	python, _ := files.Read(path.Join(path.Dir(d.Path), "pyproject.toml"))
	own := []string{syntax.ParseJSON(npm).Root.Get("name").Str(), syntax.ParseTOML(python).Root.Get("project", "name").Str()}
	for _, s := range d.Servers {
		if name := s.Line().Package().Name; name != "" && slices.Contains(own, name) {
			return true
		}
		for value := range s.Strings(model.Expandable) {
			if secret.Placeholder(value.Text) != "" {
				return true
			}
		}
	}
	return false
}

// unseenIn returns the servers of a file that its host, or for a file that is no project's any host, has from no other.
func (r *Report) unseenIn(d *project.Document, options Options) []Server {
	isProjectFile := d.File.Path != "" && !d.User && options.Host == nil
	isSeen := map[string]bool{}
	for _, s := range r.Servers {
		if s.Host == d.Host.ID || !isProjectFile {
			isSeen[s.Name] = true
		}
	}
	var unseen []Server
	for _, s := range slices.Concat(d.Servers, d.Unloaded) {
		if name := secret.Redact(s.Name); options.wants(s.Name) && !isSeen[name] {
			unseen = append(unseen, Server{Name: name})
		}
	}
	return unseen
}

// whyUnread also says whether the file is read nowhere. It says nothing of one that a program is handed by name.
func whyUnread(files *project.Project, d *project.Document, asked *host.Host) (why string, isMisplaced bool) {
	meant := cmp.Or(hostOfFolder(d), d.Host)
	own, hasOwn := files.Target(meant, "", true)
	switch {
	case meant != d.Host && hasOwn:
		return meant.Name + " does not read this file; on this machine it reads " + own.File.String(), true
	case d.Host == host.Generic && path.Base(d.Path) == "mcp.json":
		return `no host reads a file of this name here; did you mean ".mcp.json"?`, true
	case d.Host == host.Generic:
		return `no host reads a file of this name; "mcpconf hosts" lists the files that they read`, true
	case d.File.Path == "" || d.Host.IsManifest():
		return "", false
	case asked != nil && asked.ID != d.Host.ID:
		return asked.Name + ` does not read another host's file; "mcpconf generate" copies servers from one to the other`, false
	case d.File.User() && hasOwn:
		return d.Host.Name + " does not read this file; on this machine it reads " + own.File.String(), true
	case d.User && hasOwn:
		return d.Host.Name + " takes this for a project's file; for every folder, use " + own.File.String(), true
	}
	return "such a file counts only when its host is started in the folder that it belongs to", false
}

// hostOfFolder returns the host that a folder in ".config" is named after, for a file that is no host's by itself.
func hostOfFolder(d *project.Document) *host.Host {
	folder := path.Dir(d.Path)
	if d.Host != host.Generic || path.Base(path.Dir(folder)) != ".config" {
		return nil
	}
	for _, h := range host.All {
		if strings.HasPrefix(h.ID+"-", path.Base(folder)+"-") {
			return h
		}
	}
	return nil
}
