package check

import (
	"cmp"
	"iter"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// userFiles returns the view of the user's files, or nil when they do not count.
func (p *pass) userFiles() *project.Project {
	if p.checker.Local || p.User {
		return cmp.Or(p.checker.User, p.Files)
	}
	return p.checker.User
}

// foundLayers lists the files that the host reads when it starts in the file's project.
// Where its version is not known there is a setup for each, the newest first.
func (p *pass) foundLayers() []*layer.Setup {
	if p.setups != nil {
		return p.setups
	}
	loader := layer.Loader{Files: p.Files, User: p.userFiles(), Open: p.Document, ForCheck: true}
	folder := p.Root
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
func (p *pass) layers() []*layer.Setup {
	for _, setup := range p.foundLayers() {
		setup.Resolve()
	}
	return p.setups
}

// layered yields each entry of the file as the host takes it, when another file can have a say in that. The entry is the server in hand.
func (p *pass) layered() iter.Seq2[*layer.Setup, *layer.LoadedServer] {
	return func(yield func(*layer.Setup, *layer.LoadedServer) bool) {
		if len(p.Servers) == 0 || len(p.Tree.Problems) > 0 {
			return
		}
		defer p.SetServer(nil)
		for _, setup := range p.foundLayers() {
			if !setup.OthersAffect(p.Path) {
				continue
			}
			setup.Resolve()
			for _, s := range p.Servers {
				p.SetServer(s)
				if entry := setup.ServerAt(s.Node); entry != nil && !yield(setup, entry) {
					return
				}
			}
		}
	}
}

// seeIn links a place in another file to a finding.
func seeIn(r *rule.Report, spot layer.Spot, message string) {
	if spot.File != nil && spot.File.Source.In != host.Variable {
		r.SeeIn(spot.File.Path, spot.Span(), message)
	}
}

// offerOwnName offers a name that no other file has, so that the entry is merged with none.
func offerOwnName(r *rule.Report, entry *layer.LoadedServer) {
	name := entry.Name + "-project"
	if entry.Entry.Transport != model.NoTransport && entry.Entry.Node.Parent.Get(name) == nil {
		r.Fix(rule.Unsafe, "Rename the server to "+diag.Quote(name), func(e *syntax.Editor) { e.Rename(entry.Entry.Node, name) })
	}
}
