package layer

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// LoadedFile is one file of a source.
type LoadedFile struct {
	// Document is nil when the file cannot be opened.
	*project.Document
	// Location is the path, and Name is how a person would write that.
	Location, Name string
	Source         *host.Source
	// Plugin is the one that the file belongs to, or nil.
	Plugin *host.Plugin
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
	// only is the one plugin's part of a file that may describe several, or nil.
	only *syntax.Node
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
	for _, at := range slices.Concat(project.Remember(cmp.Or(l.User, l.Files), key{h, folder, l.User != nil}, s.candidates), s.named()) {
		_, isOpen := l.Files.Buffers[at.path]
		switch {
		case at.source.OnlyFirst && len(s.Files) > 0 && s.Files[len(s.Files)-1].Source == at.source:
		case at.source.Plugins != nil:
			s.pluginFolders = append(s.pluginFolders, at)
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
	hasPlugins := slices.ContainsFunc(s.pluginFolders, func(at candidate) bool { return at.source.Plugins.Installs && !at.isAbsent })
	return hasPlugins || slices.ContainsFunc(s.Files, func(f *LoadedFile) bool { return f.Own && !f.Source.General })
}

// OthersAffect reports whether any other file can change what becomes of the servers at a path.
func (s *Setup) OthersAffect(name string) bool {
	own := slices.IndexFunc(s.Files, func(f *LoadedFile) bool { return f.Location == name })
	if own != 0 { // it is not read at all, or a stronger file is
		return own > 0
	}
	return slices.ContainsFunc(s.Files, func(f *LoadedFile) bool {
		mayHoldTrust := f.Personal && s.Layers.Trust != nil
		hasSay := s.Layers.Merge != host.Whole || f.Source.Switches != nil || mayHoldTrust
		return f.Location != name && hasSay
	})
}

func (s *Setup) fromVariable(source *host.Source) []*LoadedFile {
	name := "$" + source.Paths[0]
	text := s.shell(source.Paths[0])
	if text == "" {
		return nil
	}
	d := s.loader.Files.Parse(name, text, s.Host)
	return []*LoadedFile{{Document: d, Location: name, Name: name, Source: source, Personal: true, Own: true, view: s.loader.Files}}
}

// viewOf returns the view to read a path from, or nil when it is left out. Folder is empty for a user's file.
func (s *Setup) viewOf(name, folder string) *project.Project {
	_, isOpen := s.loader.Files.Buffers[name]
	inProject := folder != "" && project.Contains(s.root, folder)
	isEdited := isOpen && s.loader.User != nil
	if inProject || isEdited {
		return s.loader.Files
	}
	return s.loader.User
}

// open returns the files at a path, whose part below folder may hold a "*".
func (s *Setup) open(source *host.Source, pattern, folder string) []*LoadedFile {
	view := s.viewOf(pattern, folder)
	names := []string{pattern}
	if view == nil {
		return nil
	}
	if strings.Contains(strings.TrimPrefix(pattern, folder), "*") {
		names = view.Glob(pattern)
	}
	var files []*LoadedFile
	for _, name := range names {
		if f := s.openFile(source, name, folder, view); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// openFile returns nil when there is no such file.
func (s *Setup) openFile(source *host.Source, name, folder string, view *project.Project) *LoadedFile {
	var err error
	d := s.loader.Open
	if d != nil && d.Path == name {
		view = s.loader.Files
	} else {
		d, err = view.Load(name, nil)
	}
	if isAbsent(view, name, err) {
		return nil
	}
	f := &LoadedFile{Document: d, Location: name, Name: s.nameOf(name), Source: source, Personal: folder == "", view: view, folder: folder}
	isRecognised := err == nil && d.Host != nil && d.Host.ID == s.Host.ID
	f.Own = isRecognised || cmp.Or(view.Owner(name), s.Host).ID == s.Host.ID
	if err != nil {
		f.Fault = f.Name + ": it cannot be read: " + cause(err)
		f.Unreadable = true
	} else if !s.isReader(d.Host, source) {
		f.Document = readAs(view, d, cmp.Or(source.Reader, s.Host))
	}
	return f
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
	home := s.loader.Files.Home()
	here := cmp.Or(s.loader.WorkingFolder, s.folder)
	inProject := s.root != "" && project.Contains(s.root, name) && !project.Contains(s.root, home)
	isAboveRoot := s.root != "" && project.Contains(path.Dir(name), s.root)
	switch {
	case !inProject && home != "" && project.Contains(home, name):
		return "~/" + project.Relative(home, name)
	case !inProject && !isAboveRoot:
		return s.loader.Files.Absolute(name)
	}
	up := ""
	for ; !project.Contains(here, name); here = path.Dir(here) {
		up += "../"
	}
	return up + project.Relative(here, name)
}

// FileOf returns the file that holds a node, or nil.
func (s *Setup) FileOf(n *syntax.Node) *LoadedFile {
	for _, f := range slices.Concat(s.Files, s.consulted) {
		if f.Document != nil && n.Within(f.Tree.Root) {
			return f
		}
	}
	return nil
}

func (s *Setup) findings(f *LoadedFile) []diag.Finding { return rule.CheckAsHost(f.view, f.Document) }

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

// named lists the files that the settings give to a host with no fixed ones. A check needs none, as each is read alone.
func (s *Setup) named() (candidates []candidate) {
	if s.loader.ForCheck || s.folder == "" {
		return nil
	}
	root := s.loader.Files.Settings(s.folder).Folder
	for _, place := range s.loader.Files.Named(s.Host, root) {
		candidates = append(candidates, candidate{source: project.NamedSource, path: place.Path, folder: s.root})
	}
	return candidates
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
