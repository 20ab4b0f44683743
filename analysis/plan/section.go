package plan

import (
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// inSections returns a server's entries in this project's section of a user's file, such as ~/.claude.json. With no name, it returns all.
func (p Planner) inSections(name string, options Scope) (entries []*layer.LoadedServer) {
	folder := options.Folder
	if options.User {
		folder = p.Files.WorkingFolder
	}
	if options.File != "" || folder == "" {
		return nil
	}
	isSection := func(source *host.Source) bool { return source.ByProject != "" && source.Servers }
	for _, h := range host.All {
		if !isChosen(options.To, h.ID) || !slices.ContainsFunc(host.LayersOf(h).Sources, isSection) {
			continue
		}
		for _, entry := range (layer.Loader{Files: p.Files, User: p.Files, ForCheck: true}).Load(h, folder).Servers {
			if isNamed := entry.Name == name || name == ""; isNamed && isSection(entry.File.Source) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// scopeWithSections is scope, and the entries in the project's sections that go with it. They are the project's,
// so a command for the user's files takes them only if it finds nothing else; the project's own configs then stay out.
func (p Planner) scopeWithSections(name string, options Scope) (scope, []*layer.LoadedServer, error) {
	s, err := p.scope(options)
	entries := p.inSections(name, options)
	if err != nil || entries == nil || !options.User {
		return s, entries, err
	}
	for _, r := range s.requests {
		if from, err := p.read(r.Path, nil); err == nil && slices.Contains(from.names(), name) {
			return s, nil, nil
		}
	}
	root := p.Files.ProjectRoot(p.Files.WorkingFolder)
	return scope{Scope: Scope{Folder: root, To: []string{entries[0].File.Host.ID}}, root: root}, entries, nil
}

// sectionRequest asks for the file that holds an entry.
func sectionRequest(entry *layer.LoadedServer) request {
	h := host.ByID(entry.File.Host.ID)
	return request{Place: project.Place{Path: entry.File.Path, File: entry.File.File}, named: h, host: h, user: true}
}

// renameInSection follows a server's name into the switches beside its section's entries, or a server that is off would start.
func renameInSection(entry *layer.LoadedServer, newName string) operation {
	return func(p *patch) {
		section := entry.Entry.Node.Parent.Parent
		for _, setting := range entry.File.Source.Switches {
			for _, item := range codec.At(section, setting.Key).Items() {
				if item.Is(syntax.String) && item.Text == entry.Name {
					p.Set(item, newName)
				}
			}
		}
	}
}

// sectionList returns the list that switches off a server of a project's section.
func sectionList(entry *layer.LoadedServer, f *targetFile) offList {
	source := entry.File.Source
	i := slices.IndexFunc(source.Switches, func(s *host.Switch) bool { return s.Does == host.Disables })
	if i < 0 {
		return offList{}
	}
	folder := entry.Entry.Node.Parent.Parent.Key
	return offList{file: f, keys: []string{source.ByProject, folder, source.Switches[i].Key}, server: entry.Name}
}
