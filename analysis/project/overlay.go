package project

import (
	"io/fs"
	"maps"
	"path"
	"slices"
)

// With returns a view in which some files have other texts, and others are gone.
func (p *Project) With(texts map[string]string, deleted []string) *Project {
	buffers := map[string]string{}
	maps.Copy(buffers, p.Buffers)
	maps.Copy(buffers, texts)
	for _, name := range deleted {
		delete(buffers, name)
	}
	view := &Project{FS: p.FS, Buffers: buffers, Host: p.Host, Machine: p.Machine, Local: p.Local, WorkingFolder: p.WorkingFolder, InEditor: p.InEditor}
	if len(deleted) > 0 {
		view.FS = without{p.FS, deleted}
	}
	return view
}

// without is a file system less some of its files.
type without struct {
	fs.FS
	deleted []string
}

func (w without) Open(name string) (fs.File, error) {
	if slices.Contains(w.deleted, name) {
		return nil, fs.ErrNotExist
	}
	return w.FS.Open(name)
}

func (w without) ReadDir(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, folder)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(w.deleted, path.Join(folder, entry.Name())) }), err
}

// IsUsers reports whether a path is that of a user-level file of any host.
func (p *Project) IsUsers(name string) bool {
	type key string
	return Remember(p.lasting(), key(name), func() bool {
		owner := p.Owner(name)
		return owner != nil && p.IsUserFile(name, owner)
	})
}

// IsPrivate reports whether a file is one of the user's own, or git ignores it and does not track it. Any other is shared.
func (p *Project) IsPrivate(name string) bool {
	if p.IsUsers(name) {
		return true
	}
	// The user's own ignore file always counts here, or "check" and "generate" would disagree about a file that it covers.
	type key struct{}
	git := Remember(p.lasting(), key{}, func() *Project {
		return &Project{FS: p.FS, Buffers: p.lasting().Buffers, Machine: p.Machine, Local: true}
	})
	return git.GitIgnored(name) && !git.Tracked(name)
}
