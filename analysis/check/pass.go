package check

import (
	"cmp"
	"iter"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
	"slices"
)

// pass is one run of the rules across files over one file.
type pass struct {
	*rule.Pass
	checker Checker
	// own holds the findings of the file by itself.
	own []diag.Finding
	// ruleIDs lists every rule. It is a field, as a rule cannot refer to the list that holds it.
	ruleIDs func() []string

	// Worked out once, when a rule first asks.
	setups []*layer.Setup
	failed map[string]bool
	faults map[*syntax.Node]diag.Severity
}

// lasting is the view that an editor keeps from one save to the next, for answers that typing in this file does not change.
func (p *pass) lasting() *project.Project { return cmp.Or(p.checker.User, p.Files) }

// hasError reports whether the check of the file by itself has found a server at fault.
func (p *pass) hasError(server string) bool {
	if p.failed == nil {
		p.failed = map[string]bool{}
		for _, f := range rule.CheckAsHost(p.Files, p.Document) {
			if f.Severity == diag.Error {
				p.failed[f.Server] = true
			}
		}
	}
	return p.failed[server]
}

// isAtFault reports whether a value has a warning or an error of its own, or lies in a part of its entry that has an error.
func (p *pass) isAtFault(s *model.Server, value *model.Value) bool {
	if p.faults == nil {
		p.faults = map[*syntax.Node]diag.Severity{}
		for _, f := range p.own {
			p.faults[f.Node] = diag.Worse(p.faults[f.Node], f.Severity)
		}
	}
	for n := value.Node; n != nil && n != s.Node.Parent; n = n.Parent {
		if p.faults[n] == diag.Error {
			return true
		}
	}
	return p.faults[value.Node].Fails()
}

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
