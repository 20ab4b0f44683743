package lsp

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/assist"
	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// workspace holds the open documents, and one view of them and the disk that lasts until the next change.
type workspace struct {
	disk func(osPath string) (fs.FS, string, project.Machine)
	// documents are by path as the system spells it, and projects by volume.
	documents map[string]*document
	projects  map[string]*project.Project
	// users are the views for the user's own files, which can be large. They outlast an edit, but not a save.
	users map[string]*project.Project
	// userMappers map such files, by path as the system spells it.
	userMappers map[string]*mapper
	// syncPlans are by source, and last as long as projects.
	syncPlans map[string]plan.Plan
	// tests are by file and server name.
	tests map[string]map[string]testResult
}

// location is a path in fsys, which is rooted at volume or, if that is "", above all volumes.
type location struct {
	path    string
	volume  string
	fsys    fs.FS
	machine project.Machine
}

// document is a file that is open in the editor. One that stands for a closed file or a folder has only a location and a uri.
type document struct {
	*mapper
	// uri is spelled as the client spelled it.
	uri     uri.URI
	version int32
	location

	// checked are the findings about the text, and local those about this machine as of the last save.
	checked, local []diag.Finding
	// findings are those two and the test results, and published is the same as the client has it.
	findings  []diag.Finding
	published []protocol.Diagnostic
	// tools are by server name. Unlike a test's result they outlast an edit, since completing one is an edit.
	tools map[string][]string
}

// osPath returns a path of the file system as the system spells it.
func (l location) osPath(path string) string {
	return filepath.Join(l.volume, path+"/") // "C:" alone is the drive's working folder
}

func (l location) name() string { return l.osPath(l.path) }

// folder is the location itself, or the folder that holds the file.
func (l location) folder() string {
	if info, err := fs.Stat(l.fsys, l.path); err == nil && info.IsDir() {
		return l.path
	}
	return path.Dir(l.path)
}

// osPathOf fails for a document that is no file.
func osPathOf(u uri.URI) (string, bool) {
	// VS Code opens its user-level mcp.json under a scheme of its own, with the real path.
	if u.Scheme() == "vscode-userdata" {
		u, _ = u.With(uri.Change{Scheme: new("file")})
	}
	if !u.IsFile() {
		return "", false
	}
	path := u.FsPath()
	if !filepath.IsAbs(path) {
		path = string(filepath.Separator) + path // a drive letter, on a system that has none
	}
	if drive := filepath.VolumeName(path); strings.HasSuffix(drive, ":") {
		path = strings.ToUpper(drive) + path[len(drive):] // as the environment has it
	}
	return filepath.Clean(path), true
}

// at returns the open document, or else one that stands for the closed file or the folder. It is nil for any other URI.
func (w *workspace) at(u uri.URI) *document {
	osPath, ok := osPathOf(u)
	if open := w.documents[osPath]; open != nil || !ok {
		return open
	}
	d := &document{uri: u, tools: map[string][]string{}}
	d.fsys, d.path, d.machine = w.disk(osPath)
	if filepath.VolumeName(d.path) == "" {
		d.volume = filepath.VolumeName(osPath) + string(filepath.Separator)
	}
	return d
}

// find returns nil for a document that is not open.
func (w *workspace) find(u uri.URI) *document {
	osPath, _ := osPathOf(u)
	return w.documents[osPath]
}

func (w *workspace) all() []*document {
	var documents []*document
	for _, osPath := range slices.Sorted(maps.Keys(w.documents)) {
		documents = append(documents, w.documents[osPath])
	}
	return documents
}

// invalidate follows a change on the disk, and invalidateBuffers one to an open document.
func (w *workspace) invalidate() {
	w.users = map[string]*project.Project{}
	w.userMappers = map[string]*mapper{}
	w.invalidateBuffers()
}

func (w *workspace) invalidateBuffers() {
	w.projects = map[string]*project.Project{}
	w.syncPlans = map[string]plan.Plan{}
}

// snapshot is a workspace for use beside the read loop, with the texts as they are now.
func (w *workspace) snapshot() *workspace {
	copied := &workspace{disk: w.disk, documents: map[string]*document{}}
	copied.invalidate()
	maps.Copy(copied.users, w.users)
	for name, d := range w.documents {
		copied.documents[name] = &document{location: d.location, uri: d.uri, mapper: &mapper{text: d.text, lineStarts: d.lineStarts}}
	}
	return copied
}

// files is the view of the disk and the open documents, as they are now.
func (w *workspace) files(d *document) *project.Project {
	if w.projects[d.volume] == nil {
		w.projects[d.volume] = w.newView(d)
	}
	return w.projects[d.volume]
}

func (w *workspace) newView(d *document) *project.Project {
	buffers := make(map[string]string, len(w.documents))
	for _, open := range w.documents {
		if open.volume == d.volume {
			buffers[open.path] = open.text
		}
	}
	return &project.Project{FS: d.fsys, Buffers: buffers, Machine: d.machine, Local: true}
}

func (w *workspace) userFiles(d *document) *project.Project {
	if w.users[d.volume] == nil {
		w.users[d.volume] = &project.Project{FS: d.fsys, Machine: d.machine}
	}
	return w.users[d.volume]
}

func (w *workspace) checker(d *document) check.Checker {
	return check.Checker{Files: w.files(d), User: w.userFiles(d)}
}

func (w *workspace) planner(d *document) plan.Planner { return plan.Planner{Files: w.files(d)} }

func (w *workspace) loader(d *document) layer.Loader {
	return layer.Loader{Files: w.files(d), User: w.userFiles(d)}
}

// assistant is nil for a file that no host reads.
func (w *workspace) assistant(d *document) *assist.File {
	return assist.Open(w.files(d), w.userFiles(d), d.path, check.Summaries)
}

// config reads a document as its host does. It is nil for one that is no MCP config.
func (w *workspace) config(d *document) *project.Document {
	file, err := w.files(d).Open(d.path)
	if err != nil || file.Silent() {
		return nil
	}
	return file
}

// root is the project of a config, or else the nearest folder.
func (w *workspace) root(d *document) string {
	if file := w.config(d); file != nil && file.Root != "" {
		return file.Root
	}
	return d.folder()
}

// mapperOf maps a file that is seen from a document's project. One that cannot be read maps to its start.
func (w *workspace) mapperOf(d *document, path string) *mapper {
	osPath := d.osPath(path)
	if open := w.documents[osPath]; open != nil {
		return open.mapper
	}
	if isWithin(d.osPath(w.root(d)), osPath) {
		text, _ := w.files(d).Read(path)
		return newDiskMapper(text)
	}
	if w.userMappers[osPath] == nil {
		text, _ := w.userFiles(d).Read(path)
		w.userMappers[osPath] = newDiskMapper(text)
	}
	return w.userMappers[osPath]
}

// locator returns a function that maps spans of any such files.
func (w *workspace) locator(d *document) func(path string, span syntax.Span) protocol.Location {
	mappers := map[string]*mapper{}
	return func(path string, span syntax.Span) protocol.Location {
		if mappers[path] == nil {
			mappers[path] = w.mapperOf(d, path)
		}
		return protocol.Location{URI: w.uriOf(d.osPath(path)), Range: mappers[path].rangeOf(span)}
	}
}

// uriOf prefers the client's own spelling.
func (w *workspace) uriOf(osPath string) uri.URI {
	if open := w.documents[osPath]; open != nil {
		return open.uri
	}
	return uri.File(osPath)
}

func isWithin(folder, osPath string) bool {
	relative, err := filepath.Rel(folder, osPath)
	return err == nil && filepath.IsLocal(relative)
}
