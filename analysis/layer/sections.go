package layer

import (
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// section returns the part of a file that its source is about. It is nil when nothing in the file counts.
func (s *Setup) section(f *LoadedFile) *syntax.Node {
	if f.Fault != "" {
		return nil
	}
	return s.writtenSection(f)
}

func (s *Setup) writtenSection(f *LoadedFile) *syntax.Node {
	switch {
	case f.Document == nil:
		return nil
	case f.Source.ByProject == "" && !f.Source.ByFolder:
		return f.Tree.Root
	case s.folder == "":
		return nil
	case f.Source.ByFolder:
		return s.folderSection(f)
	}
	type key struct {
		d    *project.Document
		root string
	}
	return project.Remember(f.view, key{f.Document, s.root}, func() (found *syntax.Node) {
		root := s.mainCheckout()
		resolved := s.realPath(root)
		for section := range f.Tree.Root.Get(f.Source.ByProject).Members() {
			folder := f.view.Locate(section.Key, root)
			standsIn := folder == root && found == nil // the key with the links followed is the better one
			if folder == resolved || standsIn {
				found = section
			}
		}
		return found
	})
}

func (s *Setup) folderSection(f *LoadedFile) *syntax.Node {
	for section := range f.Tree.Root.Members() {
		folder := f.view.Locate(model.Slashed(section.Key), s.folder)
		differsInCase := f.view.Machine.OS == "windows" && strings.EqualFold(folder, s.folder)
		if folder == s.folder || folder == s.realPath(s.folder) || differsInCase {
			return section
		}
	}
	return nil
}

func (s *Setup) realPath(folder string) string {
	type key string
	return project.Remember(s.loader.User, key(folder), func() string { return s.loader.User.RealPath(folder) })
}

func (s *Setup) mainCheckout() string {
	type key string
	return project.Remember(s.loader.User, key(s.root), func() string { return s.loader.User.MainCheckout(s.root) })
}

// userValue returns a setting from the user's file of a source.
func (s *Setup) userValue(source *host.Source, key string) *syntax.Node {
	for _, name := range s.userPaths(source) {
		for _, f := range s.open(source, name, "") {
			if f.Document != nil && len(f.Tree.Problems) == 0 {
				return valueAt(f.Tree.Root, key)
			}
		}
	}
	return nil
}

func valueAt(n *syntax.Node, key string) *syntax.Node {
	if key == "" {
		return n
	}
	return codec.At(n, key)
}

func texts(list *syntax.Node) []string {
	var all []string
	for _, item := range list.Items() {
		all = append(all, item.Str())
	}
	return all
}
