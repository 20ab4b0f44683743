package lsp

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis"
)

// workspace holds the open documents, and one view of them and the disk that lasts until the next change.
type workspace struct {
	disk func(osPath string) (fs.FS, string, analysis.Machine)
	// documents are by path as the system spells it, and projects by volume.
	documents map[string]*document
	projects  map[string]*analysis.Project
	// users are the views for the user's own files, which can be large. They outlast an edit, but not a save.
	users map[string]*analysis.Project
	// userMappers map such files, by path as the system spells it.
	userMappers map[string]*mapper
}

// document is a file that is open in the editor.
type document struct {
	*mapper
	// uri is spelled as the client spelled it.
	uri     uri.URI
	version int32
	// path is the file's path in fsys, which is rooted at volume.
	path    string
	volume  string
	fsys    fs.FS
	machine analysis.Machine

	// checked are the findings about the text, and local those about this machine as of the last save.
	checked, local []analysis.Diagnostic
	// findings are those two and the test results, and published is the same as the client has it.
	findings  []analysis.Diagnostic
	published []protocol.Diagnostic
	// tests and tools are by server name. Tools outlast an edit, since completing one is an edit.
	tests map[string]testResult
	tools map[string][]string
}

// osPath returns a path of the document's file system as the system spells it.
func (d *document) osPath(path string) string {
	return filepath.Join(d.volume, filepath.FromSlash(path))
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
	return filepath.Clean(path), true
}

func (w *workspace) open(osPath string, spelled uri.URI, version int32, text string) *document {
	d := &document{
		mapper:  newMapper(text),
		uri:     spelled,
		version: version,
		volume:  filepath.VolumeName(osPath) + string(filepath.Separator),
		tests:   map[string]testResult{},
		tools:   map[string][]string{},
	}
	d.fsys, d.path, d.machine = w.disk(osPath)
	w.documents[osPath] = d
	w.invalidate()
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
	w.users, w.userMappers = map[string]*analysis.Project{}, map[string]*mapper{}
	w.invalidateBuffers()
}

func (w *workspace) invalidateBuffers() { w.projects = map[string]*analysis.Project{} }

func (w *workspace) project(d *document) *analysis.Project {
	if w.projects[d.volume] == nil {
		w.projects[d.volume] = w.newProject(d, false)
	}
	return w.projects[d.volume]
}

func (w *workspace) newProject(d *document, local bool) *analysis.Project {
	buffers := make(map[string]string, len(w.documents))
	for _, open := range w.documents {
		if open.volume == d.volume {
			buffers[open.path] = open.text
		}
	}
	if w.users[d.volume] == nil {
		w.users[d.volume] = analysis.New(d.fsys, analysis.Options{Machine: d.machine})
	}
	return analysis.New(d.fsys, analysis.Options{Buffers: buffers, Machine: d.machine, User: w.users[d.volume], Local: local})
}

// describe fails for a document that is no MCP config.
func (w *workspace) describe(d *document) (analysis.File, bool) {
	file, err := w.project(d).Describe(d.path)
	return file, err == nil && file.Host != ""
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
