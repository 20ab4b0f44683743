package mention

import (
	"slices"

	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// ServerName is a place where the name of a server is written: its entry, which is a Definition, or a mention.
type ServerName struct {
	Name, Path string
	Span       syntax.Span
	Definition bool
}

// ServerNames returns every such place in the project of a config, which may be nil. It leaves out a name that holds a secret.
func ServerNames(files *project.Project, d *project.Document) []ServerName {
	if d == nil {
		return nil
	}
	var names []ServerName
	for _, config := range append([]*project.Document{d}, files.Siblings(d)...) {
		for _, s := range config.Servers {
			names = append(names, ServerName{Name: s.Name, Path: config.Path, Span: s.NameSpan, Definition: true})
		}
	}
	for _, m := range All(files, d.Root, files.AtHome(d)) {
		if !m.Slip {
			names = append(names, ServerName{Name: m.Server, Path: m.Path, Span: m.Span})
		}
	}
	return slices.DeleteFunc(names, func(n ServerName) bool { return secret.Redact(n.Name) != n.Name })
}
