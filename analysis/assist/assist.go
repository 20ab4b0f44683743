// Package assist answers an editor's questions about a config: what can be
// written here, what does this mean, and where else is it named.
//
// It never sees the value of a variable, and hides the secrets that a file holds.
package assist

import (
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// File is a config that has a host, with what is known around it.
type File struct {
	*project.Document
	Files *project.Project
	// UserFiles is the view that the user's own files are read through.
	UserFiles *project.Project
	// Rules lists what the settings can name. It is called only for them.
	Rules func() []Rule
	// Tools holds the known tool names by server. It may be nil.
	Tools map[string][]string
}

// Rule is the id of a rule, and what it finds.
type Rule struct{ ID, Summary string }

// Open returns nil for a file that no host reads. The arguments are as the fields of [File].
func Open(files, userFiles *project.Project, path string, rules func() []Rule) *File {
	d := files.Config(path)
	if d == nil {
		return nil
	}
	return &File{Document: d, Files: files, UserFiles: userFiles, Rules: rules}
}

// serverOf returns the server that n is, or lies in.
func (f *File) serverOf(n *syntax.Node) *model.Server {
	for _, s := range f.Servers {
		if n.Within(s.Node) {
			return s
		}
	}
	return nil
}

// valueOf returns the value of a server's field that n is.
func valueOf(s *model.Server, n *syntax.Node) *model.Value {
	if s == nil {
		return nil
	}
	for value := range s.Strings(model.AnyRole) {
		if value.Node == n {
			return value
		}
	}
	return nil
}

// roleOf returns the role of the field whose value is n, or zero.
func roleOf(s *model.Server, n *syntax.Node) model.Role {
	if s != nil {
		for _, field := range s.Fields() {
			if field.Node == n {
				return field.Role
			}
		}
	}
	return 0
}

// schemas returns what describes n, which lies in s unless that is nil.
// In an entry that has no transport yet there is one for each that it may get.
func (f *File) schemas(s *model.Server, n *syntax.Node) []*shape.Schema {
	switch {
	case s == nil:
		return compact([]*shape.Schema{f.Schema.At(f.Tree.Root, n)})
	case s.Transport != model.NoTransport:
		return compact([]*shape.Schema{codec.Variant(f.Host, s.Variant).At(s.Node, n)})
	}
	return f.schemasOfAnyTransport(s, n)
}

func (f *File) schemasOfAnyTransport(s *model.Server, n *syntax.Node) []*shape.Schema {
	var all []*shape.Schema
	for _, pick := range f.Host.Picks {
		if pick.Writes {
			all = append(all, codec.Variant(f.Host, codec.VariantIn(f.Host, s.Node.Parent, codec.VariantOf(pick))).At(s.Node, n))
		}
	}
	return compact(append(all, codec.Variant(f.Host, s.Variant).At(s.Node, n)))
}

func compact(schemas []*shape.Schema) []*shape.Schema {
	return slices.Compact(slices.DeleteFunc(schemas, func(s *shape.Schema) bool { return s == nil }))
}

// schema returns the first of [File.schemas] that allows n, or nil.
func (f *File) schema(s *model.Server, n *syntax.Node) *shape.Schema {
	return firstAllowed(f.schemas(s, n))
}

func firstAllowed(schemas []*shape.Schema) *shape.Schema {
	if i := slices.IndexFunc(schemas, func(s *shape.Schema) bool { return !s.Forbidden }); i >= 0 {
		return schemas[i]
	}
	return nil
}

// holdsServers reports whether the host takes the children of n for servers.
func (f *File) holdsServers(n *syntax.Node) bool {
	if entries := f.Host.Layout.Entries; entries != nil {
		return wouldFind(entries, n)
	}
	return n != nil && n == f.Container && f.serverOf(n) == nil
}

// wouldFind reports whether a host's search of a file would find a new member of parent.
func wouldFind(search func(root *syntax.Node) []*syntax.Node, parent *syntax.Node) bool {
	if !parent.Is(syntax.Object) {
		return false
	}
	member := &syntax.Node{Kind: syntax.Object, Key: "new"}
	root := member
	for n := parent; n != nil; n = n.Parent {
		root.Parent = &syntax.Node{Kind: n.Kind, Key: n.Key, Children: []*syntax.Node{root}}
		root = root.Parent
	}
	return slices.Contains(search(root), member)
}
