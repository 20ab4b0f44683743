package layer

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// candidate is a path where a source may have a file. Its folder is the one of the search, and is empty for a user's file.
type candidate struct {
	source       *host.Source
	path, folder string
	// isAbsent is known only of a file outside the project.
	isAbsent bool
}

// candidates lists where the host looks, the strongest first. An editor keeps the result between keystrokes.
func (s *Setup) candidates() []candidate {
	var candidates []candidate
	personal := map[string]bool{}
	for _, source := range s.Layers.Sources {
		if source.Unlisted {
			continue
		}
		for _, at := range s.candidatesOf(source) {
			personal[at.path] = personal[at.path] || at.folder == ""
			candidates = append(candidates, at)
		}
	}
	// In the home folder, and at the git root, two sources can name one file.
	seen := map[string]bool{}
	return slices.DeleteFunc(candidates, func(at candidate) bool {
		isKnown := personal[at.path] || seen[at.path]
		seen[at.path] = true
		return at.folder != "" && isKnown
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
		s.root = root
		s.inRepository = true
	}
}

func (s *Setup) searched() []string {
	lacksRoot := s.Layers.Reach == host.RepositoryOrTop && !s.inRepository
	if s.Layers.Reach == host.Top || lacksRoot {
		return project.Upwards(s.folder, ".")
	}
	return project.Upwards(s.folder, s.root)
}

func (s *Setup) candidatesOf(source *host.Source) []candidate {
	var candidates []candidate
	add := func(names []string, folder string) {
		isOutside := folder == "" || !project.Contains(s.root, folder)
		for _, name := range names {
			if isOutside && s.loader.User == nil {
				return
			}
			isAbsent := isOutside && !strings.Contains(name, "*") && s.isAbsent(name)
			candidates = append(candidates, candidate{source, name, folder, isAbsent})
		}
	}
	switch source.In {
	case host.Variable:
		candidates = []candidate{{source: source}}
	case host.UserFolder:
		add(s.userPaths(source), "")
	default:
		for _, folder := range s.projectFolders(source.In) {
			add(s.loader.Files.PathsOf(source, folder), folder)
		}
	}
	return candidates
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
