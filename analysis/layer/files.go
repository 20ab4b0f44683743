package layer

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// File is one file of a source.
type File struct {
	// Document is nil when the file cannot be opened.
	*project.Document
	// Location is the path, and Name is how a person would write that.
	Location, Name string
	Source         *host.Source
	// Personal is set for a file of the user or the machine, which no project brings along.
	Personal bool
	// Own is unset for a file that is another host's in the first place.
	Own bool
	// Fault says why nothing in the file counts. Unreadable is set when the trouble is ours, and may not be the host's.
	Fault      string
	Unreadable bool
	// Untrusted is set when the file waits for trust in its folder.
	Untrusted bool

	// WaitsForTrust is set when its servers do, as in some hosts the user's own do too.
	WaitsForTrust bool

	// waits is WaitsForTrust, unless trust is taken as given.
	waits bool
	view  *project.Project
	// folder is the one of the search in which a project's file was found.
	folder string
}

// Find lists a host's files, and judges none of them yet.
func (l Loader) Find(h *host.Host, folder string) *Setup {
	s := &Setup{Host: h, Layers: host.LayersOf(h), loader: l, folder: folder, root: folder}
	if folder != "" {
		s.findRoot()
	}
	type key struct {
		host     *host.Host
		folder   string
		withUser bool
	}
	for _, at := range project.Remember(cmp.Or(l.User, l.Files), key{h, folder, l.User != nil}, s.places) {
		_, isOpen := l.Files.Buffers[at.path]
		switch {
		case at.source.OnlyFirst && len(s.Files) > 0 && s.Files[len(s.Files)-1].Source == at.source:
		case at.source.In == host.Variable:
			s.Files = append(s.Files, s.fromVariable(at.source)...)
		case !at.isAbsent || isOpen:
			s.Files = append(s.Files, s.open(at.source, at.path, at.folder)...)
		case !l.ForCheck && at.folder == "" && at.source.Servers && at.source.ByProject == "":
			if name := s.nameOf(at.path); strings.HasPrefix(name, "~/") {
				s.Missing = append(s.Missing, name)
			}
		}
	}
	return s
}

// InUse reports whether the host has a file of its own here or among the user's.
func (s *Setup) InUse() bool {
	return slices.ContainsFunc(s.Files, func(f *File) bool { return f.Own && !f.Source.General })
}

// Bears reports whether any other file can change what becomes of the servers at a path.
func (s *Setup) Bears(name string) bool {
	own := slices.IndexFunc(s.Files, func(f *File) bool { return f.Location == name })
	if own != 0 {
		return own > 0
	}
	return slices.ContainsFunc(s.Files, func(f *File) bool {
		mayHoldTrust := f.Personal && s.Layers.Trust != nil
		return f.Location != name && (s.Layers.Merge != host.Whole || f.Source.Switches != nil || mayHoldTrust)
	})
}

func (s *Setup) fromVariable(source *host.Source) []*File {
	name, text := "$"+source.Paths[0], s.shell(source.Paths[0])
	if text == "" {
		return nil
	}
	d := s.loader.Files.Parse(name, text, s.Host)
	return []*File{{Document: d, Location: name, Name: name, Source: source, Personal: true, Own: true, view: s.loader.Files}}
}

// viewOf returns the view to read a path from, or nil when it is left out. Folder is empty for a user's file.
func (s *Setup) viewOf(name, folder string) *project.Project {
	_, isOpen := s.loader.Files.Buffers[name]
	if inProject := folder != "" && project.Contains(s.root, folder); inProject || isOpen && s.loader.User != nil {
		return s.loader.Files
	}
	return s.loader.User
}

// open returns the files at a path, whose part below folder may hold a "*".
func (s *Setup) open(source *host.Source, pattern, folder string) []*File {
	view, names := s.viewOf(pattern, folder), []string{pattern}
	if view == nil {
		return nil
	}
	if strings.Contains(strings.TrimPrefix(pattern, folder), "*") {
		names = view.Glob(pattern)
	}
	var files []*File
	for _, name := range names {
		d, err := s.loader.Open, error(nil)
		if d == nil || d.Path != name {
			d, err = view.Load(name, nil)
		} else {
			view = s.loader.Files
		}
		if isAbsent(view, name, err) {
			continue
		}
		f := &File{Location: name, Name: s.nameOf(name), Source: source, Personal: folder == "", view: view, folder: folder}
		if f.Own = err == nil && d.Host != nil && d.Host.ID == s.Host.ID; !f.Own {
			f.Own = cmp.Or(view.Owner(name), s.Host).ID == s.Host.ID
		}
		if err == nil && !s.isReader(d.Host, source) {
			d = readAs(view, d, cmp.Or(source.Reader, s.Host))
		}
		if f.Document = d; err != nil {
			f.Fault, f.Unreadable = f.Name+": it cannot be read: "+cause(err), true
		}
		files = append(files, f)
	}
	return files
}

func readAs(view *project.Project, d *project.Document, h *host.Host) *project.Document {
	type key struct {
		d *project.Document
		h *host.Host
	}
	return project.Remember(view, key{d, h}, func() *project.Document {
		if d.Tree.TOML != h.Syntax.TOML {
			return view.Parse(d.Path, d.Tree.Text, h)
		}
		return view.As(d, h)
	})
}

// isAbsent also holds where a file stands in the place of a folder on the way.
func isAbsent(view *project.Project, name string, err error) bool {
	if err == nil || errors.Is(err, fs.ErrPermission) {
		return false
	}
	return errors.Is(err, fs.ErrNotExist) || !view.Exists(name)
}

func cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err.Error()
	}
	return err.Error()
}

// isReader reports whether the usual reader of a file is the one that the source wants, so that its findings can be shared.
func (s *Setup) isReader(h *host.Host, source *host.Source) bool {
	if source.Reader != nil {
		return h == source.Reader
	}
	return h != nil && h.ID == s.Host.ID && h.Major == s.Host.Major
}

// nameOf spells a path from the working folder if it is the project's, and else from the home folder or the top.
func (s *Setup) nameOf(name string) string {
	home, here := s.loader.Files.Home(), cmp.Or(s.loader.WorkingFolder, s.folder)
	inProject := s.root != "" && project.Contains(s.root, name) && !project.Contains(s.root, home)
	switch {
	case !inProject && home != "" && project.Contains(home, name):
		return "~/" + project.Relative(home, name)
	case !inProject && (s.root == "" || !project.Contains(path.Dir(name), s.root)):
		return s.loader.Files.Absolute(name)
	}
	up := ""
	for ; !project.Contains(here, name); here = path.Dir(here) {
		up += "../"
	}
	return up + project.Relative(here, name)
}

// section returns the part of a file that its source is about. It is nil when nothing in the file counts.
func (s *Setup) section(f *File) *syntax.Node {
	if f.Fault != "" {
		return nil
	}
	return s.writtenSection(f)
}

func (s *Setup) writtenSection(f *File) *syntax.Node {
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
			if folder := f.view.Locate(section.Key, root); folder == resolved || folder == root && found == nil {
				found = section
			}
		}
		return found
	})
}

func (s *Setup) folderSection(f *File) *syntax.Node {
	for section := range f.Tree.Root.Members() {
		folder := f.view.Locate(model.Slashed(section.Key), s.folder)
		if folder == s.folder || folder == s.realPath(s.folder) || f.view.Machine.OS == "windows" && strings.EqualFold(folder, s.folder) {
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

// FileOf returns the file that holds a node, or nil.
func (s *Setup) FileOf(n *syntax.Node) *File {
	for _, f := range s.Files {
		if f.Document != nil && n.Within(f.Tree.Root) {
			return f
		}
	}
	return nil
}

func (s *Setup) findings(f *File) []diag.Finding { return rule.CheckAsHost(f.view, f.Document) }
