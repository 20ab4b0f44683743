// Package analysis checks, explains and converts MCP config files.
//
// It only reads: it writes no file, starts no process and uses no network, so
// an editor and the command line get the same answers from it. Paths are those
// of an [io/fs.FS], and positions are byte offsets.
package analysis

import (
	"cmp"
	"fmt"
	"io/fs"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Options say how a [Project] reads its files.
type Options struct {
	// Host is the id of the host that reads the files named in calls.
	// When it is empty, each file's host is told from its path and content.
	Host string
	// Buffers holds unsaved text by path. It takes the place of the file, which need not exist.
	Buffers map[string]string
	// Machine locates the user's own files.
	Machine Machine
	// WorkingFolder is where the commands that messages advise are to be run. When it is empty, that is beside the settings.
	WorkingFolder string
	// Local also reports what depends on this machine: missing programs, files and variables.
	Local bool
	// User makes the user's own files count in a check, as Local does. They are read through this other view,
	// which an editor can keep from one keystroke to the next.
	User *Project
	// Rules limits diagnostics and fixes to those of these rules. A file past a limit is still reported.
	Rules []string
}

// Machine is [project.Machine].
type Machine = project.Machine

// Project is one view of a file system. It reads each file once, so make a new
// one after any change. It is safe for concurrent use.
type Project struct {
	files   *project.Project
	options Options
}

// New returns a view of fsys. Root it at the top of the disk, so that settings
// in parent folders and the user's own files can be found. On Windows that is the top
// of one drive or, to reach them all, a folder above them: paths then start as "C:/Users" does.
func New(fsys fs.FS, options Options) *Project {
	local := options.Local || options.User != nil
	files := &project.Project{FS: fsys, Buffers: options.Buffers, Machine: project.Machine(options.Machine)}
	files.Local, files.WorkingFolder = local, options.WorkingFolder
	files.Host = host.ByID(options.Host)
	return &Project{files, options}
}

// View returns the files.
func (p *Project) View() *project.Project { return p.files }

// Span is [syntax.Span].
type Span = syntax.Span

// Edit is [syntax.Edit].
type Edit = syntax.Edit

// File describes one file.
type File struct {
	Path string
	// Host is the id of the reader: a host, "generic", or "mcpconf" for the
	// settings file. It is empty for a file that is no MCP config.
	Host string
	// Settings is set for a file of settings, ours or a host's, which is no place for servers.
	Settings bool
	// Root is the project folder, under which other hosts' files belong.
	Root string
	// Source is what to generate from: the file or, for a host that keeps a file for each server, its folder.
	Source string
	Text   string
	// RootKey is the key that holds the servers, or else the start of the file.
	RootKey Span
	Servers []Server
}

// Server locates one server in its file.
type Server struct {
	Name string
	// Span covers the whole entry, and NameSpan its name.
	Span, NameSpan Span
}

// Files finds the configs under a folder, in order. An unreadable folder is
// named in the error, and the rest are still returned.
func (p *Project) Files(folder string) ([]string, error) {
	chosen, err := p.chosenHost()
	if err != nil {
		return nil, err
	}
	return p.files.Files(folder, chosen)
}

// Describe reads a file and says what it is.
func (p *Project) Describe(path string) (File, error) {
	d, err := p.load(path)
	if err != nil {
		return File{}, err
	}
	file := File{Path: path, Root: d.Root, Source: d.Source(), Text: d.Tree.Text}
	if d.Silent() {
		return file, nil
	}
	file.Host, file.RootKey = d.Host.ID, Span(d.RootKey())
	file.Settings = d.Host == host.Settings || d.Host.IsSettingsFile()
	file.Servers = make([]Server, len(d.Servers))
	for i, s := range d.Servers {
		file.Servers[i] = Server{Name: s.Name, Span: Span(d.Tree.Extent(s.Node)), NameSpan: Span(s.NameSpan)}
	}
	return file, nil
}

// Load reads a file as the host of [Options] does, or else as its own.
func (p *Project) Load(path string) (*project.Document, error) { return p.load(path) }

// Loader works out what a host loads from this view and the user's files.
func (p *Project) Loader() layer.Loader {
	return layer.Loader{Files: p.files, User: cmp.Or(p.options.User, p).files}
}

// Planner plans.
func (p *Project) Planner() plan.Planner { return plan.Planner{Files: p.files} }

// config loads a file that some host reads, or returns nil.
func (p *Project) config(path string) *project.Document {
	d, err := p.load(path)
	if err != nil || d.Host == nil || d.Stray != nil {
		return nil
	}
	return d
}

// load reads a file that is named in a call.
func (p *Project) load(path string) (*project.Document, error) {
	chosen, err := p.chosenHost()
	if err != nil {
		return nil, err
	}
	return p.files.Load(path, chosen)
}

func (p *Project) chosenHost() (*host.Host, error) { return hostByID(p.options.Host) }

// hostByID returns nil for "".
func hostByID(id string) (*host.Host, error) {
	chosen := host.ByID(id)
	if chosen == nil && id != "" {
		return nil, fmt.Errorf("unknown host %q", id)
	}
	return chosen, nil
}

func exportEdits(edits []syntax.Edit) []Edit {
	exported := make([]Edit, len(edits))
	for i, edit := range edits {
		exported[i] = edit
	}
	return exported
}
