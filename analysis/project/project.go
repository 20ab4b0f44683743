// Package project finds configs, decides which host reads each, and loads them with their settings.
package project

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// Machine answers questions about the computer. Any function may be nil.
type Machine struct {
	// OS is "linux", "darwin" or "windows".
	OS string
	// Folder returns the path in the file system of the folder that an
	// environment variable names, or "". "HOME" is the home folder on every system.
	Folder func(variable string) string
	// HasProgram reports whether a bare program name is on the search path.
	HasProgram func(name string) bool
	// HasFile reports whether an absolute path, as the system spells it, exists.
	HasFile func(name string) bool
	// HasVariable reports whether an environment variable is set.
	HasVariable func(name string) bool
	// Variable returns the value of an environment variable. Some decide what a host loads; none is ever shown.
	Variable func(name string) string
	// IsReadOnly reports whether the file at a path of the file system exists and may not be changed.
	IsReadOnly func(path string) bool
	// SameFile reports whether two paths of the file system name one file, as hard links do.
	SameFile func(a, b string) bool
}

// Project is one view of a file system. It reads each file once, so make a new one after any change.
// It is safe for concurrent use.
type Project struct {
	// FS is rooted at the top of the disk, so that settings in parent folders and the user's own files can be found.
	// On Windows that is the top of one drive or, to reach them all, a folder above them: paths then start as "C:/Users" does.
	FS fs.FS
	// Buffers hold unsaved text by path. Each takes the place of the file, which need not exist.
	Buffers map[string]string
	// Host reads the files that the user names. When it is nil, each file's host is told from its path and content.
	Host    *host.Host
	Machine Machine
	// Local is set when the user's own files count too, such as git's global ignore file.
	Local bool
	// WorkingFolder is where the commands that messages advise would be run. It may be empty.
	WorkingFolder string
	// InEditor is set when messages are for an editor's user, who has actions instead of commands and flags.
	InEditor bool
	// Lasting, if set, is a view of the same machine that outlives this one. It keeps the answers that no edit of a config changes.
	Lasting *Project
	// OnParse, if set, is told of each text that is parsed.
	OnParse func(name, text string)

	texts     memo[string, fileText]
	trees     memo[treeKey, *syntax.Document]
	roots     memo[string, string]
	results   memo[any, any]
	documents memo[documentKey, *Document]
	settings  memo[string, *Settings]
	ignores   memo[string, *ignoreFile]
	indexes   memo[string, []string]
	folders   memo[string, []string]
	links     memo[string, string]
	present   memo[string, bool]
	lookups   atomic.Uint64
}

// Document is a file as its host reads it.
type Document struct {
	Path string
	// Root is the project folder, under which other hosts' files belong.
	Root string
	// PluginFolder is that of the plugin that the file belongs to, when it is not Root.
	PluginFolder string
	// Host is nil for a file that is no MCP config. Only Path, Root, Tree and Settings are then set.
	Host *host.Host
	// Why says how the host was chosen: "its path", "the settings".
	Why string
	// File is the host's declaration of this place, when the path is one of its own.
	File host.File
	// User is set for one of the user's own files, which is not shared with a team.
	User bool
	// Stray is set when the host does not read this file at all.
	Stray *host.Stray

	Tree   *syntax.Document
	Schema *shape.Schema
	codec.Config
	// Pasted is the text that Tree leaves out, as it is no part of the config yet.
	Pasted   paste.Found
	Settings *Settings

	checked  sync.Once
	findings []diag.Finding
}

// Findings returns what check does, which is called only the first time. The result must not be changed.
func (d *Document) Findings(check func() []diag.Finding) []diag.Finding {
	d.checked.Do(func() { d.findings = check() })
	return d.findings
}

// Silent reports whether nothing is to be said about the file, as it shows no sign of holding servers.
func (d *Document) Silent() bool {
	switch {
	case d.Host == nil:
		return true
	case d.Tree.PastLimit():
		return false
	case d.Host.Layout.Under != nil && d.Top == nil && d.Outside == nil:
		return true
	}
	mayHaveNone := d.Host == host.Generic || d.Host.IsManifest()
	return mayHaveNone && d.Container == nil && len(d.Servers) == 0 && d.Misplaced == nil && !mentionsServers(d.Tree)
}

// RootKey is the span of the key that holds the servers, or else of the file's first character.
func (d *Document) RootKey() syntax.Span {
	for _, n := range []*syntax.Node{d.Container, d.Misplaced} {
		if n.IsMember() {
			return n.KeySpan
		}
	}
	if root := d.Tree.Root; root != nil && !d.Tree.TOML {
		return syntax.Span{Start: root.Span.Start, End: min(root.Span.Start+1, root.Span.End)}
	}
	return syntax.Span{}
}

type fileText struct {
	text string
	err  error
}

// Read returns a file's text. Of a file over the size limit it returns just enough to show that.
func (p *Project) Read(name string) (string, error) {
	p.lookups.Add(1)
	if text, ok := p.Buffers[name]; ok {
		return text, nil
	}
	read := p.texts.get(name, func() fileText {
		file, err := p.FS.Open(name)
		if err != nil {
			return fileText{err: err}
		}
		var text strings.Builder
		if info, err := file.Stat(); err == nil {
			text.Grow(int(min(info.Size(), syntax.MaxSize)) + 1)
		}
		_, err = io.CopyBuffer(&text, io.LimitReader(file, syntax.MaxSize+1), make([]byte, 4096))
		return fileText{text.String(), errors.Join(err, file.Close())}
	})
	return read.text, read.err
}

// Lookups counts the questions about files so far, so that a caller can tell whether some work depended on any.
func (p *Project) Lookups() uint64 { return p.lookups.Load() }

// Exists reports whether there is a buffer, file or folder at that path.
func (p *Project) Exists(name string) bool {
	p.lookups.Add(1)
	if _, ok := p.Buffers[name]; ok {
		return true
	}
	// Most hosts' folders are not there, and one look answers for all their files.
	if at := strings.LastIndex(name, "/."); at >= 0 {
		if end := strings.IndexByte(name[at+1:], '/'); end >= 0 && !p.onDisk(name[:at+1+end]) {
			return false
		}
	}
	return p.onDisk(name)
}

func (p *Project) onDisk(name string) bool {
	return p.present.get(name, func() bool {
		_, err := fs.Stat(p.FS, name)
		return err == nil
	})
}

// MayExist is Exists for a path as a config writes it, starting from a folder. It gives the benefit of any doubt.
func (p *Project) MayExist(folder, name string) bool {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return p.Machine.Folder == nil || p.Exists(path.Join(p.Machine.Folder("HOME"), rest))
	}
	if model.IsAbsolute(name) {
		return p.Machine.HasFile == nil || p.Machine.HasFile(name)
	}
	return p.Exists(path.Join(folder, model.Slashed(name)))
}

type documentKey struct {
	path string
	host *host.Host
}

// Load reads a file as the host does, or, when that is nil, as the host that its path and content tell.
func (p *Project) Load(name string, as *host.Host) (*Document, error) {
	text, err := p.Read(name)
	if err != nil {
		return nil, err
	}
	return p.documents.get(documentKey{name, as}, func() *Document {
		return p.decode(name, as, func(toml bool) *syntax.Document { return p.tree(name, text, toml) })
	}), nil
}

// As returns a document as another host, or one version of its own, reads the same text.
func (p *Project) As(d *Document, h *host.Host) *Document {
	other := p.decode(d.Path, h, func(bool) *syntax.Document { return d.Tree })
	other.Pasted = d.Pasted
	return other
}

// Parse is Load for a text that is not the file's, such as the result of some edits.
func (p *Project) Parse(name, text string, as *host.Host) *Document {
	return p.decode(name, as, func(toml bool) *syntax.Document { return p.parse(name, text, toml) })
}

type treeKey struct {
	path string
	toml bool
}

// tree parses a file once, however many hosts read it.
func (p *Project) tree(name, text string, toml bool) *syntax.Document {
	return p.trees.get(treeKey{name, toml}, func() *syntax.Document { return p.parse(name, text, toml) })
}

func (p *Project) parse(name, text string, toml bool) *syntax.Document {
	if p.OnParse != nil {
		p.OnParse(name, text)
	}
	if toml {
		return syntax.ParseTOML(text)
	}
	return syntax.ParseJSON(text)
}

func (p *Project) decode(name string, as *host.Host, parse func(toml bool) *syntax.Document) *Document {
	d := &Document{Path: name, Root: path.Dir(name), Settings: p.settingsOf(name)}
	p.recognise(d, as, parse)
	if d.Host == nil {
		return d
	}
	if d.Stray == nil {
		d.Tree, d.Pasted = paste.Find(d.Tree, d.Host)
	}
	d.Tree = codec.Recase(d.Tree, d.Host)
	d.Schema = codec.Schema(d.Host)
	if d.Stray != nil || d.Host.IsSettingsFile() {
		p.decodeServers(d, host.Generic)
		d.markUnloaded()
	} else {
		p.decodeServers(d, d.Host)
	}
	d.limitServers()
	return d
}

func (p *Project) decodeServers(d *Document, reader *host.Host) {
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(d.Path), ".json"), ".mcp")
	d.Config = codec.Decode(d.Tree.Root, reader, stem)
	hasFile := func(name string) bool {
		// On any system, since a project with "my tool.cmd" in it is also checked by those who cannot run that.
		return slices.ContainsFunc(programExtensions, func(extension string) bool { return p.Exists(path.Join(d.Root, name+extension)) })
	}
	for _, s := range d.Servers {
		s.HasFile = hasFile
	}
}

// markUnloaded is for a file in which the host looks for no servers. A stray that has none is no config at all.
func (d *Document) markUnloaded() {
	root := d.Tree.Root
	if d.Host.Layout.Shape == host.Single && codec.LooksLikeServer(root) {
		d.Config = codec.Config{Misplaced: root, Unloaded: []*model.Server{codec.DecodeServer(root, host.Generic)}}
		return
	}
	// A settings file has other objects with a "command" in its root, such as Claude Code's "statusLine".
	isOtherSetting := d.Container == root && !strings.Contains(path.Base(d.Path), "mcp")
	if len(d.Servers) > 0 && !isOtherSetting {
		d.Config = codec.Config{Misplaced: d.Container, Unloaded: d.Servers}
		return
	}
	d.Config = codec.Config{}
	if d.Stray != nil {
		d.Host = nil
	}
}

// limitServers refuses a file with too many servers. Misplaced and pasted ones count, since a fix would make entries of them.
func (d *Document) limitServers() {
	count := len(d.Servers) + len(d.Unloaded)
	for _, piece := range d.Pasted.Pieces {
		count += len(piece.Specs)
	}
	d.Tree = d.Tree.LimitServers(count)
	if d.Tree.PastLimit() {
		d.Config = codec.Config{}
		d.Pasted = paste.Found{}
	}
}

// Open loads a file that the user has named, as the chosen [Project.Host] reads it.
func (p *Project) Open(name string) (*Document, error) { return p.Load(name, p.Host) }

// Config is Open for a file that some host reads. It returns nil for any other, and for one that cannot be read.
func (p *Project) Config(name string) *Document {
	d, err := p.Open(name)
	if err != nil || d.Host == nil || d.Stray != nil {
		return nil
	}
	return d
}

// HostID is the id of the reader: a host, "generic", or "mcpconf" for our settings. It is empty for a file that is no MCP config.
func (d *Document) HostID() string {
	if d.Silent() {
		return ""
	}
	return d.Host.ID
}

// TakesServers reports whether a file is a place for servers: an MCP config, and no file of settings, ours or a host's.
func (d *Document) TakesServers() bool {
	return !d.Silent() && d.Host != host.Settings && !d.Host.IsSettingsFile()
}

// Advice returns the words that suit the reader.
func (p *Project) Advice(inTerminal, inEditor string) string {
	if p.InEditor {
		return inEditor
	}
	return inTerminal
}

// SyncSource returns the path that "sync.from" names in the settings for a folder, or "".
func (p *Project) SyncSource(folder string) string { return p.Settings(folder).Sync().From }
