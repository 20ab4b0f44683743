package lsp

import (
	"cmp"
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
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// workspace holds the open documents, and one view of them and the disk that lasts until the next change.
// Here and throughout the package, a path is a name in [disk.FS].
type workspace struct {
	fsys    fs.FS
	machine project.Machine
	// documents are by path.
	documents map[string]*document
	// view is nil until it is needed. The syncPlans, by source, last as long as it does.
	view      *project.Project
	syncPlans map[string]plan.Plan
	// userFiles is the view for the user's own files, which can be large, and userMappers map them by path.
	// Both outlast an edit, but not a save.
	userFiles   *project.Project
	userMappers map[string]*mapper
	// tests are by path and server name.
	tests map[string]map[string]testResult
}

// document is a file that is open in the editor. One that stands for a closed file or a folder has only a path and a uri.
type document struct {
	*mapper
	// uri is spelled as the client spelled it.
	uri     uri.URI
	version int32
	path    string

	// checked are the findings about the text, and local those about this machine as of the last save.
	checked, local []diag.Finding
	// staleTargets are those of a sync's source, as of the last look at the other files.
	staleTargets []string
	// findings are all these and the test results, and published is the same as the client has it.
	findings  []diag.Finding
	published []protocol.Diagnostic
	// isDue is set from an edit of another file in the project until this one is checked again.
	isDue bool
	// tools are by server name. Unlike a test's result they outlast an edit, since completing one is an edit.
	tools map[string][]string
}

// pathOf is empty for a document that is no file.
func pathOf(u uri.URI) string {
	// VS Code opens its user-level mcp.json under a scheme of its own, with the real path.
	if u.Scheme() == "vscode-userdata" {
		u, _ = u.With(uri.Change{Scheme: new("file")})
	}
	if !u.IsFile() {
		return ""
	}
	return disk.Name(u.FsPath())
}

// at returns the open document, or else one that stands for the closed file or the folder. It is nil for the path "".
func (w *workspace) at(path string) *document {
	if open := w.documents[path]; open != nil || path == "" {
		return open
	}
	return &document{uri: w.uriOf(path), path: path, tools: map[string][]string{}}
}

func (w *workspace) all() []*document {
	return slices.SortedFunc(maps.Values(w.documents), func(a, b *document) int { return cmp.Compare(a.path, b.path) })
}

// invalidate follows a change on the disk, and invalidateBuffers one to an open document.
func (w *workspace) invalidate() {
	w.userFiles = &project.Project{FS: w.fsys, Machine: w.machine, InEditor: true}
	w.userMappers = map[string]*mapper{}
	w.invalidateBuffers()
}

func (w *workspace) invalidateBuffers() {
	w.view = nil
	w.syncPlans = map[string]plan.Plan{}
}

// snapshot is a workspace for use beside the read loop, with the texts as they are now.
func (w *workspace) snapshot() *workspace {
	copied := &workspace{
		fsys: w.fsys, machine: w.machine, userFiles: w.userFiles,
		documents: map[string]*document{}, userMappers: map[string]*mapper{}, tests: map[string]map[string]testResult{},
	}
	for path, tests := range w.tests {
		copied.tests[path] = maps.Clone(tests)
	}
	for path, d := range w.documents {
		copied.documents[path] = &document{path: path, uri: d.uri, mapper: &mapper{text: d.text, lineStarts: d.lineStarts}}
	}
	return copied
}

// files is the view of the disk and the open documents, as they are now.
func (w *workspace) files() *project.Project {
	if w.view == nil {
		w.view = w.newView()
	}
	return w.view
}

func (w *workspace) newView() *project.Project {
	buffers := make(map[string]string, len(w.documents))
	for path, open := range w.documents {
		buffers[path] = open.text
	}
	return &project.Project{FS: w.fsys, Buffers: buffers, Lasting: w.userFiles, Machine: w.machine, Local: true, InEditor: true}
}

func (w *workspace) checker() check.Checker {
	return check.Checker{Files: w.files(), User: w.userFiles}
}

func (w *workspace) planner() plan.Planner { return plan.Planner{Files: w.files()} }

func (w *workspace) loader() layer.Loader {
	return layer.Loader{Files: w.files(), User: w.userFiles}
}

// assistant is nil for a file that no host reads.
func (w *workspace) assistant(d *document) *assist.File {
	return assist.Open(w.files(), w.userFiles, d.path, check.Summaries)
}

// config reads a document as its host does. It is nil for one that is no MCP config.
func (w *workspace) config(d *document) *project.Document {
	file, err := w.files().Open(d.path)
	if err != nil || file.Silent() {
		return nil
	}
	return file
}

// folder is the document's own path if that is a folder, or else the folder that holds it.
func (w *workspace) folder(d *document) string {
	if info, err := fs.Stat(w.fsys, d.path); err == nil && info.IsDir() {
		return d.path
	}
	return path.Dir(d.path)
}

// root is the project of a config, or else the nearest folder.
func (w *workspace) root(d *document) string {
	if file := w.config(d); file != nil && file.Root != "" {
		return file.Root
	}
	return w.folder(d)
}

// isUnsaved passes over what editors change unasked: a byte order mark, and line ends.
func (w *workspace) isUnsaved(path string) bool {
	open := w.documents[path]
	if open == nil {
		return false
	}
	saved, _ := w.userFiles.Read(path)
	return !slices.Equal(strings.Fields(strings.TrimPrefix(open.text, "\uFEFF")), strings.Fields(strings.TrimPrefix(saved, "\uFEFF")))
}

// mapperOf maps a file that is seen from a document's project. One that cannot be read maps to its start.
func (w *workspace) mapperOf(d *document, path string) *mapper {
	if open := w.documents[path]; open != nil {
		return open.mapper
	}
	if isWithin(w.root(d), path) {
		text, _ := w.files().Read(path)
		return newDiskMapper(text)
	}
	if w.userMappers[path] == nil {
		text, _ := w.userFiles.Read(path)
		w.userMappers[path] = newDiskMapper(text)
	}
	return w.userMappers[path]
}

// locator returns a function that maps spans of any such files.
func (w *workspace) locator(d *document) func(path string, span syntax.Span) protocol.Location {
	mappers := map[string]*mapper{}
	return func(path string, span syntax.Span) protocol.Location {
		if mappers[path] == nil {
			mappers[path] = w.mapperOf(d, path)
		}
		return protocol.Location{URI: w.uriOf(path), Range: mappers[path].rangeOf(span)}
	}
}

// uriOf prefers the client's own spelling.
func (w *workspace) uriOf(path string) uri.URI {
	if open := w.documents[path]; open != nil {
		return open.uri
	}
	return uri.File(disk.OSPath(path))
}

// isWithin compares paths as the system does, which on Windows is without regard to case.
func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(disk.OSPath(folder), disk.OSPath(path))
	return err == nil && filepath.IsLocal(relative)
}
