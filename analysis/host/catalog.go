package host

import "slices"

// NameOf returns a host's name for a person. For a reader that is no host, such as "generic", it is the id itself.
func NameOf(id string) string {
	if h := ByID(id); h != nil && h != Generic {
		return h.Name
	}
	return id
}

// Paths returns the paths or globs of the host's files as a person would read them: those in a project, and the user's.
func (h *Host) Paths() (project, user []string) {
	files := slices.Clone(FilesOf(h))
	for _, other := range h.OtherFiles() {
		if !other.IsSettingsFile() && !other.IsManifest() {
			files = append(files, FilesOf(other)...)
		}
	}
	for _, file := range files {
		if file.User() {
			user = append(user, file.String())
		} else {
			project = append(project, file.String())
		}
	}
	return project, user
}

// Patterns returns globs, starting with "**/", that match every file that is this host's by its path.
func (h *Host) Patterns() []string {
	var patterns []string
	for _, owner := range append([]*Host{h}, h.OtherFiles()...) {
		for _, file := range FilesOf(owner) {
			if file.Known != "" {
				patterns = append(patterns, "**/"+file.Known)
			}
		}
	}
	for _, stray := range h.Strays {
		patterns = append(patterns, "**/"+stray.Path)
	}
	return patterns
}
