package assist

import "mcpconf/analysis/project"

// Open returns nil for a file that no host reads. The arguments are as the fields of [File].
func Open(files, userFiles *project.Project, path string, rules func() []Rule) *File {
	d := files.Config(path)
	if d == nil {
		return nil
	}
	return &File{Document: d, Files: files, UserFiles: userFiles, Rules: rules}
}
