package plan

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// targetFile is one file of a target, before and after the steps.
type targetFile struct {
	before, after *snapshot
	isNew         bool
	steps         []*step
	change        Change
	// oldError tells of an error that the file had, and keeps.
	oldError string
}

// snapshot is a file's document at one moment, with what comparing needs to look up in it.
type snapshot struct {
	*project.Document
	servers  map[string]*model.Server
	patterns *patternIndex
}

func newSnapshot(d *project.Document) *snapshot {
	v := &snapshot{Document: d, servers: map[string]*model.Server{}}
	for _, s := range d.Servers {
		isEmptyFile := d.Host.Layout.Shape == host.Single && len(s.Node.Children) == 0
		if s.Node.Within(d.Container) && !isEmptyFile {
			v.servers[s.Name] = s
		}
	}
	return v
}

func (v *snapshot) index(names []string) { v.patterns = indexPatterns(v.Document, names) }

// entryFor returns the server that a step is about, or nil.
func (v *snapshot) entryFor(s *step) *model.Server {
	if s.have == nil || s.have.Node.Within(s.file.before.Container) {
		return v.servers[s.name]
	}
	// An entry for one folder, as in ~/.claude.json, may share its name. It is only ever rewritten, so it keeps its position.
	if before := s.file.before.Servers; len(before) == len(v.Servers) {
		return v.Servers[slices.Index(before, s.have)]
	}
	return nil
}

// open loads the files of the target, up to the first that is refused.
func (m *merger) open() error {
	names := []string{m.Path}
	if m.isFolder() {
		names = m.Files.Glob(m.Path)
	}
	for _, name := range names {
		if info, err := fs.Stat(m.Files.FS, name); err == nil && name != standardOutput && !info.Mode().IsRegular() {
			m.refusal = path.Base(name) + " is not a regular file"
			return nil
		}
		f, err := m.load(name)
		if err != nil || !m.take(f) {
			return err
		}
	}
	return nil
}

// take makes a file a part of the target, or else refuses the target.
func (m *merger) take(f *targetFile) (ok bool) {
	if refusal := m.mergeRefusal(f.before.Document); refusal != "" {
		m.refusal = m.inFile(f, refusal)
		return false
	}
	m.dialect = f.before.Host
	m.addFile(f)
	for name := range f.before.servers {
		m.fileOf[name] = f
	}
	return true
}

func (m *merger) addFile(f *targetFile) {
	m.files = append(m.files, f)
	m.fileNames[strings.ToLower(f.before.Path)] = true
}

func (m *merger) load(name string) (*targetFile, error) {
	if m.unsaved != nil && m.unsaved.Path == name {
		return &targetFile{before: newSnapshot(m.unsaved)}, nil
	}
	if name == standardOutput {
		return m.blank(name), nil
	}
	d, err := m.Files.Load(name, m.host)
	if errors.Is(err, fs.ErrNotExist) {
		return m.blank(name), nil
	}
	if err != nil {
		return nil, err
	}
	return &targetFile{before: newSnapshot(d)}, nil
}

func (m *merger) blank(name string) *targetFile {
	return &targetFile{before: newSnapshot(m.Files.Parse(name, "", m.host)), isNew: true}
}

// mergeRefusal says why servers cannot be put into a document, or returns "".
func (m *merger) mergeRefusal(d *project.Document) string {
	if d.Tree.PastLimit() {
		return syntaxFault(d.Tree) + "; nothing need be wrong with it, so edit it by hand or with " + m.host.Name + " itself"
	}
	if fault := syntaxFault(d.Tree); fault != "" {
		return fault + "; repair the file, or remove it"
	}
	if d.Host == nil || d.Stray != nil || d.Host.Layout.Shape == host.None {
		return m.host.Name + " takes no servers from this file"
	}
	wanted, words := syntax.Object, "an object"
	if d.Host.Layout.Shape == host.List {
		wanted, words = syntax.Array, "a list"
	}
	switch root := d.Tree.Root; {
	case root != nil && root.Kind != syntax.Object:
		return "the file does not hold an object; repair it, or remove it"
	case d.Container != nil && d.Container.Kind != wanted:
		return atLine(d.Tree, d.Container.KeySpan, diag.Quote(d.Container.Key)+" is not "+words+"; repair it first")
	}
	return ""
}

// fileFor returns the file that holds a server, or is to.
func (m *merger) fileFor(server string) *targetFile {
	if !m.isFolder() {
		return m.files[0]
	}
	if f := m.fileOf[server]; f != nil {
		return f
	}
	const longestStem = 100
	stem := strings.Trim(host.Replace(server, "._-", '_'), ".")
	stem = stem[:min(len(stem), longestStem)]
	if stem == "" {
		stem = "server"
	}
	name := m.fileNamed(stem)
	for n := 2; m.fileNames[strings.ToLower(name)]; n++ { // many disks ignore case
		name = m.fileNamed(stem + "-" + strconv.Itoa(n))
	}
	f := m.blank(name)
	m.addFile(f)
	return f
}

func (m *merger) fileNamed(stem string) string {
	return path.Join(path.Dir(m.Path), strings.Replace(path.Base(m.Path), "*", stem, 1))
}

// ambiguousDuplicate describes a repeated key that makes it uncertain which value an edit is meant for.
func (f *targetFile) ambiguousDuplicate() string {
	d := f.before
	touched := map[string]bool{}
	entries := map[*syntax.Node]bool{}
	for _, s := range f.steps {
		if len(s.operations) > 0 {
			touched[s.name] = true
			if s.have != nil {
				entries[s.have.Node] = true
			}
		}
	}
	for _, n := range d.Tree.Duplicates {
		holdsServers := d.Container.Within(n.Parent.Get(n.Key))
		isTouchedName := touched[n.Key] && d.servers[n.Key] != nil && d.servers[n.Key].Node.Parent == n.Parent
		inTheWay := holdsServers || isTouchedName
		for around := n.Parent; around != nil; around = around.Parent {
			inTheWay = inTheWay || entries[around]
		}
		if inTheWay {
			return atLine(d.Tree, n.KeySpan, diag.Quote(n.Key)+" comes twice; remove one of the two")
		}
	}
	return ""
}
