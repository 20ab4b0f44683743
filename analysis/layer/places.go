package layer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// place is where a source may have a file. Its folder is the one of the search, and is empty for a user's file.
type place struct {
	source       *host.Source
	path, folder string
	// isAbsent is known only of a file outside the project.
	isAbsent bool
}

// places lists where the host looks, the strongest first. An editor keeps the result between keystrokes.
func (s *Setup) places() []place {
	var places []place
	personal := map[string]bool{}
	for _, source := range s.Layers.Sources {
		if source.Unlisted {
			continue
		}
		for _, at := range s.placesOf(source) {
			personal[at.path] = personal[at.path] || at.folder == ""
			places = append(places, at)
		}
	}
	// In the home folder, and at the git root, two sources can name one file.
	seen := map[string]bool{}
	return slices.DeleteFunc(places, func(at place) bool {
		isRepeat := at.folder != "" && (personal[at.path] || seen[at.path])
		seen[at.path] = true
		return isRepeat
	})
}

func (s *Setup) findRoot() {
	markers := []string{".git"}
	if key := s.Layers.RootMarkers; key != "" {
		if list := s.userValue(s.Layers.Trust.In, key); list.Is(syntax.Array) {
			markers = texts(list)
		}
	}
	if root, ok := cmp.Or(s.loader.User, s.loader.Files).RootOf(s.folder, markers...); ok {
		s.root, s.inRepository = root, true
	}
}

// upwards lists the folders from one up to another.
func upwards(folder, last string) []string {
	folders := []string{folder}
	for folder != last && folder != "." {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

func (s *Setup) searched() []string {
	switch reach := s.Layers.Reach; {
	case reach == host.Top, reach == host.RepositoryOrTop && !s.inRepository:
		return upwards(s.folder, ".")
	}
	return upwards(s.folder, s.root)
}

func (s *Setup) placesOf(source *host.Source) []place {
	var places []place
	add := func(names []string, folder string) {
		isOutside := folder == "" || !project.Contains(s.root, folder)
		for _, name := range names {
			if isOutside && s.loader.User == nil {
				return
			}
			places = append(places, place{source, name, folder, isOutside && !strings.Contains(name, "*") && s.isAbsent(name)})
		}
	}
	switch source.In {
	case host.Variable:
		places = []place{{source: source}}
	case host.UserFolder:
		add(s.userPaths(source), "")
	default:
		for _, folder := range s.projectFolders(source.In) {
			add(s.loader.Files.PathsOf(source, folder), folder)
		}
	}
	return places
}

func (s *Setup) isAbsent(name string) bool {
	_, err := s.loader.User.Read(name)
	return isAbsent(s.loader.User, name, err)
}

func (s *Setup) projectFolders(where host.Where) []string {
	switch {
	case s.folder == "" || s.isTrue(s.Layers.NoProject):
		return nil
	case where == host.GitRoot:
		return []string{s.root}
	case where == host.NearestFirst:
		return s.searched()
	case where == host.OutermostFirst:
		folders := s.searched()
		slices.Reverse(folders)
		return folders
	}
	return []string{s.folder}
}

func (s *Setup) userPaths(source *host.Source) []string {
	if s.loader.User == nil {
		return nil
	}
	return s.loader.User.PathsOf(source, "")
}
