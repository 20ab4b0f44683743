package rule

import (
	"cmp"
	"iter"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Loader loads with the rules as its judge. User may be nil.
func Loader(files, user *project.Project) layer.Loader {
	return layer.Loader{Files: files, User: user, Check: checkAsHost}
}

func checkAsHost(files *project.Project, d *project.Document) []diag.Finding {
	if !d.Settings.ChangesFindings() {
		return CheckFile(files, d, Options{})
	}
	type key struct{ *project.Document }
	return project.Remember(files, key{d}, func() []diag.Finding { return CheckFile(files, d, Options{AsHost: true}) })
}

// userFiles returns the view of the user's files, or nil when they do not count.
func (p *Pass) userFiles() *project.Project {
	if p.options.Local || p.User {
		return cmp.Or(p.options.User, p.Files)
	}
	return p.options.User
}

// foundLayers lists the files that the host reads when it starts in the file's project.
// Where its version is not known there is a setup for each, the newest first.
func (p *Pass) foundLayers() []*layer.Setup {
	if p.setups != nil {
		return p.setups
	}
	loader, folder := p.loader, p.Root
	loader.User, loader.Open, loader.ForCheck = p.userFiles(), p.Document, true
	if p.User {
		folder = ""
	}
	owner := cmp.Or(host.ByID(p.Host.ID), p.Host)
	versions := slices.Clone(owner.Versions)
	if version, isKnown := loader.Version(owner, folder); isKnown {
		versions = []*host.Host{version}
	}
	for _, version := range slices.Backward(versions) {
		p.setups = append(p.setups, loader.Find(version, folder))
	}
	return p.setups
}

// layers is foundLayers with what the host makes of the files.
func (p *Pass) layers() []*layer.Setup {
	for _, setup := range p.foundLayers() {
		setup.Resolve()
	}
	return p.setups
}

// layered yields each entry of the file as the host takes it, when another file can have a say in that. The entry is the server in hand.
func (p *Pass) layered() iter.Seq2[*layer.Setup, *layer.Server] {
	return func(yield func(*layer.Setup, *layer.Server) bool) {
		if len(p.Servers) == 0 || len(p.Tree.Problems) > 0 {
			return
		}
		defer func() { p.entry.server = nil }()
		for _, setup := range p.foundLayers() {
			if !setup.Bears(p.Path) {
				continue
			}
			setup.Resolve()
			for _, p.entry.server = range p.Servers {
				if entry := setup.ServerAt(p.entry.server.Node); entry != nil && !yield(setup, entry) {
					return
				}
			}
		}
	}
}

// hasError reports whether the check of the file by itself has found the server at fault.
func (p *Pass) hasError(s *model.Server) bool {
	if p.failed == nil {
		p.failed = map[string]bool{}
		for _, f := range p.loader.Check(p.Files, p.Document) {
			p.failed[f.Server] = p.failed[f.Server] || f.Severity == diag.Error
		}
	}
	return p.failed[s.Name]
}

// SeeIn links a place in another file.
func (r *Report) SeeIn(place layer.Place, message string) *Report {
	if r.pass != nil && place.File != nil && place.File.Source.In != host.Variable {
		r.finding.Related = append(r.finding.Related, diag.Related{Path: place.File.Path, Span: place.Span(), Message: message})
	}
	return r
}

// offerOwnName offers a name that no other file has, so that the entry is merged with none.
func (r *Report) offerOwnName(entry *layer.Server) {
	if name := entry.Name + "-project"; entry.Entry.Transport != model.NoTransport && entry.Entry.Node.Parent.Get(name) == nil {
		r.Fix(Unsafe, "Rename the server to "+diag.Quote(name), func(e *syntax.Editor) { e.Rename(entry.Entry.Node, name) })
	}
}
