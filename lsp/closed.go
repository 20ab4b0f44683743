package lsp

import (
	"io/fs"
	"maps"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"mcpconf/analysis/project"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// pause is how long the editor has to be quiet before closed files are looked at, so that open ones have the processor.
const pause = 150 * time.Millisecond

// closedFiles keeps the diagnostics of the configs that are in a workspace folder and not open.
type closedFiles struct {
	folders []string
	// configs are those that the last search found, open or not.
	configs   []string
	published map[string]protocol.PublishDiagnosticsParams
	// search asks for a new search and a check of all it finds, and stale for a check of the configs under some folders.
	search bool
	stale  map[string]bool
	timer  *time.Timer
	// running is held through a pass, which holds the server's mutex only to take its work and to publish.
	running sync.Mutex
}

type workspaceFolder struct {
	URI uri.URI `json:"uri"`
}

type foldersParams struct {
	Event struct {
		Added   []workspaceFolder `json:"added"`
		Removed []workspaceFolder `json:"removed"`
	} `json:"event"`
}

func (s *server) didChangeFolders(params *foldersParams) {
	for _, folder := range params.Event.Removed {
		removed := pathOf(folder.URI)
		s.closed.folders = slices.DeleteFunc(s.closed.folders, func(known string) bool { return known == removed })
	}
	s.addFolders(params.Event.Added)
	s.recheckClosed("")
}

// addFolders leaves out the home folder and those above it, which are no project.
func (s *server) addFolders(folders []workspaceFolder) {
	for _, folder := range folders {
		added := pathOf(folder.URI)
		if added != "" && !isWithin(added, s.workspace.userFiles.Home()) {
			s.closed.folders = append(s.closed.folders, added)
		}
	}
}

// recheckClosed schedules a pass over the configs under a folder or, with "", over all that a new search finds.
func (s *server) recheckClosed(folder string) {
	c := &s.closed
	if folder == "" {
		c.search = true
	} else {
		c.stale[folder] = true
	}
	if c.timer == nil {
		c.timer = time.AfterFunc(pause, s.checkClosed)
	}
	c.timer.Reset(pause)
}

// locked runs a step under the mutex, unless the session has ended.
func (s *server) locked(do func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.shutDown.Load() && s.session.Err() == nil {
		do()
	}
}

func (s *server) checkClosed() {
	c := &s.closed
	defer func() {
		if cause := recover(); cause != nil {
			s.logf("checking closed files: panic: %v\n%s", cause, debug.Stack())
		}
	}()
	s.locked(s.checkDue)
	c.running.Lock()
	defer c.running.Unlock()

	var w *workspace
	var search bool
	var folders, configs, stale []string
	s.locked(func() {
		w = s.workspace.snapshot()
		search = c.search
		folders = slices.Clone(c.folders)
		configs = c.configs
		stale = slices.Collect(maps.Keys(c.stale))
		c.search = false
		clear(c.stale)
	})
	if search {
		configs = s.search(folders)
		stale = folders
	}
	for _, name := range configs {
		isStale := slices.ContainsFunc(stale, func(folder string) bool { return isWithin(folder, name) })
		if isStale && w.documents[name] == nil && s.session.Err() == nil {
			d := w.at(name)
			findings, _ := w.checker().Check(d.path) // a file that has gone has no findings
			d.mapper = w.mapperOf(d, d.path)
			diagnostics := s.diagnostics(w, d, joinDrift(name, findings))
			s.locked(func() { s.publishClosed(name, diagnostics) })
		}
	}
	s.locked(func() { s.finishPass(configs) })
}

// finishPass takes back the diagnostics of the configs that have gone, and tells the client what to ask for again.
func (s *server) finishPass(configs []string) {
	s.closed.configs = configs
	for name := range s.closed.published {
		if _, found := slices.BinarySearch(configs, name); !found {
			s.publishClosed(name, nil)
		}
	}
	s.noteStaleTargets()
	if len(s.workspace.documents) > 1 {
		s.refreshLenses() // those of a sync speak of the other files
	}
	if s.client.PlugIn.List {
		s.notify(methodChanged, struct{}{})
	}
}

// yielding is a file system whose readers stand still while a message is handled, since a search can fill every processor.
type yielding struct {
	fs.FS
	busy *sync.Mutex
}

func (y yielding) Open(name string) (fs.File, error) {
	runtime.Gosched()
	y.busy.Lock()
	y.busy.Unlock() //nolint:gocritic,staticcheck // only to wait
	return y.FS.Open(name)
}

func (y yielding) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(y.FS, name) }
func (y yielding) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(y.FS, name) }
func (y yielding) ReadLink(name string) (string, error)   { return fs.ReadLink(y.FS, name) }

func (s *server) search(folders []string) []string {
	var configs []string
	for _, folder := range folders {
		files := &project.Project{FS: yielding{s.options.FS, &s.mutex}, Machine: s.options.Machine}
		found, _ := files.Files(folder, nil) // what cannot be read is no config to speak of
		configs = append(configs, found...)
	}
	slices.Sort(configs)
	return slices.Compact(configs)
}

func (s *server) publishClosed(name string, diagnostics []protocol.Diagnostic) {
	params, known := s.closed.published[name]
	if s.workspace.documents[name] != nil || reflect.DeepEqual(params.Diagnostics, diagnostics) {
		return
	}
	params.Diagnostics = diagnostics
	if !known {
		params.URI = s.workspace.uriOf(name)
	}
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, &params)
	if diagnostics == nil {
		delete(s.closed.published, name)
	} else {
		s.closed.published[name] = params
	}
}
