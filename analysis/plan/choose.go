package plan

import (
	"errors"
	"path"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
)

// SyncSettings returns the settings whose "sync" the commands follow in a folder. They are empty when there are none.
// A package with configs of its own is a project of its own, unless the source lies in it.
func (p Planner) SyncSettings(folder string) *project.Settings {
	root := p.Files.ProjectRoot(folder)
	settings := p.Files.Settings(root)
	if settings.Folder != root && !project.Contains(root, settings.Sync().From) {
		return &project.Settings{}
	}
	return settings
}

// readFor is read for a source that some settings may name. Those are then the ones obeyed, wherever the source lies.
func (p Planner) readFor(settings *project.Settings, name string, as *host.Host) (*source, error) {
	from, err := p.read(name, as)
	named := settings.Sync().From
	if err != nil && name == named {
		if empty := p.emptyFolder(settings); empty != nil {
			return empty, nil
		}
	}
	if err != nil || named == "" || !project.Contains(named, name) || from.Host == nil || from.Settings.Path == settings.Path {
		return from, err
	}
	from.Document = p.Files.As(from.Document, from.Host)
	from.Settings = settings
	return from, nil
}

// emptyFolder returns the source of a sync whose folder has lost its last definition, or nil.
func (p Planner) emptyFolder(settings *project.Settings) *source {
	folder := settings.Sync().From
	for _, h := range host.All {
		place, ok := p.Files.Target(h, settings.Folder, false)
		isFolder := ok && h.Layout.Shape == host.Single && project.Contains(folder, place.Path) && folder != settings.Folder
		if isFolder && p.Files.Exists(folder) && len(p.Files.Glob(place.Path)) == 0 {
			return &source{Document: p.Files.Parse(place.Path, "", h), whole: true}
		}
	}
	return nil
}

// Candidates are the configs that could be a project's source. Those with servers leave no room for those without.
type Candidates struct {
	// Top are those of the project itself, and Nested those in its folders, such as a plugin's or an example.
	Top, Nested []string
}

// Candidates searches a project for its configs. It can return both some and an error.
func (p Planner) Candidates(root string) (Candidates, error) {
	// A host given for the source must not make every file look like that host's.
	names, err := p.Files.Files(root, nil)
	var top, nested []*project.Document
	for _, name := range names {
		d, err := p.Files.Load(name, nil)
		if err != nil || !d.TakesServers() {
			continue
		}
		hasOwnPlace := d.File.Path != "" && !d.File.User()
		isPlaced := hasOwnPlace || d.Stray != nil || d.IsNamed()
		isTop := isPlaced && d.Root == root
		if isTop || path.Dir(d.Source()) == root {
			top = append(top, d)
		} else {
			nested = append(nested, d)
		}
	}
	return Candidates{sourcesOf(top), sourcesOf(nested)}, err
}

func sourcesOf(documents []*project.Document) []string {
	mayHaveServers := func(d *project.Document) bool { return len(d.Servers)+len(d.Unloaded)+len(d.Tree.Problems) > 0 }
	someHave := slices.ContainsFunc(documents, mayHaveServers)
	var sources []string
	for _, d := range documents {
		if mayHaveServers(d) || !someHave {
			sources = append(sources, d.Source())
		}
	}
	return slices.Compact(sources)
}

// SourcesOf returns the files of the source that "sync" generates a document from. There are none if it is no target.
func (p Planner) SourcesOf(d *project.Document, lasting *project.Project) []string {
	if from, _ := p.followedBy(d, lasting); from == nil || from.TargetRoot() != d.Root {
		return nil
	}
	names, _, _ := p.filesOf(d.Settings.Sync().From, nil) // it has been read
	return names
}

// TargetFault says why the "sync" of some settings cannot write a host's config, or returns "".
func (p Planner) TargetFault(settings *project.Settings, h *host.Host) string {
	user := p.Files.AreUsers(settings)
	_, err := p.requestsFor(h, &project.Document{Root: settings.Folder}, Options{User: user})
	noFile, _ := errors.AsType[noFileError](err)
	return noFile.fault
}
