package layer

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/syntax"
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
	personal := map[string]bool{}
	for _, source := range s.Layers.Sources {
		for _, f := range s.filesOf(source) {
			personal[f.Location] = personal[f.Location] || f.Personal
			s.Files = append(s.Files, f)
		}
	}
	// In the home folder, and at the git root, two sources can name one file.
	seen := map[string]bool{}
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool {
		isRepeat := !f.Personal && (personal[f.Location] || seen[f.Location])
		seen[f.Location] = true
		return isRepeat
	})
	return s
}

// InUse reports whether the host has a file of its own here or among the user's.
func (s *Setup) InUse() bool {
	return slices.ContainsFunc(s.Files, func(f *File) bool { return f.Own })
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

func (s *Setup) findRoot() {
	markers := []string{".git"}
	if key := s.Layers.RootMarkers; key != "" {
		if list := s.userValue(s.Layers.Trust.In, key); list.Is(syntax.Array) {
			markers = texts(list)
		}
	}
	if root, ok := RootOf(cmp.Or(s.loader.User, s.loader.Files), s.folder, markers...); ok {
		s.root, s.inRepository = root, true
	}
}

// RootOf returns the nearest folder, from this one up, that holds one of the markers.
func RootOf(files *project.Project, folder string, markers ...string) (string, bool) {
	type key struct{ folder, markers string }
	root := project.Remember(files, key{folder, strings.Join(markers, "/")}, func() string {
		for _, above := range upwards(folder, ".") {
			if slices.ContainsFunc(markers, func(marker string) bool { return files.Exists(path.Join(above, marker)) }) {
				return above
			}
		}
		return ""
	})
	return root, root != ""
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

func (s *Setup) filesOf(source *host.Source) []*File {
	var files []*File
	switch source.In {
	case host.UserFolder, host.UserFiles:
		for _, name := range s.userPaths(source) {
			found := s.open(source, name, "")
			isSought := source.Servers && source.ByProject == "" && project.Contains(s.variableFolder("HOME"), name)
			if files = append(files, found...); len(found) == 0 && isSought && !strings.Contains(name, "*") {
				s.Missing = append(s.Missing, s.nameOf(name))
			}
		}
	case host.Variable:
		if name, text := "$"+source.Paths[0], s.shell(source.Paths[0]); text != "" {
			d := s.loader.Files.Parse(name, text, s.Host)
			files = append(files, &File{Document: d, Location: name, Name: name, Source: source, Personal: true, Own: true, view: s.loader.Files})
		}
	default:
		for _, folder := range s.projectFolders(source.In) {
			for _, name := range s.projectPaths(source, folder) {
				files = append(files, s.open(source, name, folder)...)
			}
		}
	}
	return files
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

func (s *Setup) projectPaths(source *host.Source, folder string) []string {
	if source.In == host.ProjectFiles {
		return byRank(s.loader.Files.Places(s.Host, folder, false))
	}
	return under(folder, source.Paths)
}

func (s *Setup) userPaths(source *host.Source) []string {
	if s.loader.User == nil {
		return nil
	}
	if source.In == host.UserFiles {
		// A file with a "*" is that of a profile, which is not known to be the one in use.
		return slices.DeleteFunc(byRank(s.loader.User.Places(s.Host, "", true)), func(name string) bool { return strings.Contains(name, "*") })
	}
	for _, folder := range source.Folders {
		if base := s.variableFolder(folder.Base); base != "" && folder.On(s.loader.User.Machine.OS) {
			return under(path.Join(base, folder.Path), source.Paths)
		}
	}
	return nil
}

func under(folder string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = path.Join(folder, name)
	}
	return paths
}

func byRank(places []project.Place) []string {
	slices.SortStableFunc(places, func(a, b project.Place) int { return b.File.Rank - a.File.Rank })
	paths := make([]string, len(places))
	for i, place := range places {
		paths[i] = place.Path
	}
	return paths
}

func (s *Setup) variableFolder(variable string) string {
	switch folder := s.loader.Files.Machine.Folder; {
	case variable == host.SystemBase:
		return "."
	case folder != nil:
		return folder(variable)
	}
	return ""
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
		owner := view.Owner(name)
		f.Own = owner == nil || owner.ID == s.Host.ID || err == nil && d.Host != nil && d.Host.ID == s.Host.ID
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
	home, here := s.variableFolder("HOME"), cmp.Or(s.loader.WorkingFolder, s.folder)
	inProject := s.root != "" && project.Contains(s.root, name) && !project.Contains(s.root, home)
	switch {
	case !inProject && home != "" && project.Contains(home, name):
		return "~/" + project.Relative(home, name)
	case !inProject && (s.root == "" || !project.Contains(path.Dir(name), s.root)):
		return "/" + name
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
	case f.Source.ByProject == "":
		return f.Tree.Root
	case s.folder == "":
		return nil
	}
	type key struct {
		d    *project.Document
		root string
	}
	return project.Remember(f.view, key{f.Document, s.root}, func() (found *syntax.Node) {
		root := s.mainCheckout()
		resolved := s.realPath(root)
		for section := range f.Tree.Root.Get(f.Source.ByProject).Members() {
			if folder := s.inFileSystem(section.Key); folder == resolved || folder == root && found == nil {
				found = section
			}
		}
		return found
	})
}

func (s *Setup) realPath(folder string) string {
	type key string
	return project.Remember(s.loader.User, key(folder), func() string { return s.loader.User.RealPath(folder) })
}

// mainCheckout returns the root or, for a worktree, the root of the checkout that it belongs to.
func (s *Setup) mainCheckout() string {
	link, _ := s.loader.User.Read(path.Join(s.root, ".git")) // a folder is no link
	main, _, isWorktree := strings.Cut(strings.TrimPrefix(link, "gitdir: "), "/.git/worktrees/")
	if !isWorktree {
		return s.root
	}
	return cmp.Or(s.inFileSystem(main), path.Join(s.root, main))
}

// inFileSystem returns the path of a folder that is written as the system does, with slashes. It is "" for a relative one.
func (s *Setup) inFileSystem(written string) string {
	if s.loader.Files.Machine.OS == "windows" && len(written) > 1 && written[1] == ':' {
		written = written[2:]
	}
	if rest, ok := strings.CutPrefix(written, "/"); ok {
		return cmp.Or(rest, ".")
	}
	return ""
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

func (s *Setup) findings(f *File) []diag.Finding { return s.loader.Check(f.view, f.Document) }
