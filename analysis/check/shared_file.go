package check

import (
	"cmp"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
)

var sharedFile = &projectRule{
	ID:      "shared-file",
	Summary: "Another host that the project uses reads this file too, and loses a server of it.",
	Run: func(p *pass) {
		var faults []diag.Finding
		for _, reader := range p.otherReaders() {
			isHidden, used := p.ownEntries(host.ByID(reader.ID))
			if !used || !slices.ContainsFunc(p.Servers, func(s *model.Server) bool { return !isHidden(s.Name) }) {
				continue
			}
			for _, f := range rule.CheckAsHost(p.Files, p.Files.As(p.Document, reader)) {
				if f.Severity == diag.Error && !isHidden(f.Server) && !p.hasError(f.Server) {
					f.Message = reader.Name + " reads this file too: " + f.Message
					faults = append(faults, f)
				}
			}
		}
		// Of several hosts that fail at one place, the one that loses most is named.
		slices.SortStableFunc(faults, func(a, b diag.Finding) int { return cmp.Compare(b.Effect, a.Effect) })
		for _, f := range faults {
			if p.Claim(f.Node) { // a fix for the other host could harm this one, so none is offered
				p.Keep(&diag.Finding{Severity: diag.Warning, Node: f.Node, Span: f.Span, Server: f.Server, Fault: f.Message})
			}
		}
	},
}

// otherReaders returns the other hosts that read the file, and have a file of their own in the project.
func (p *pass) otherReaders() []*host.Host {
	type key struct {
		host *host.Host
		path string
	}
	return project.Remember(p.lasting(), key{p.Host, p.Path}, func() []*host.Host {
		return slices.DeleteFunc(host.OtherReaders(p.Host, p.File), func(reader *host.Host) bool {
			_, used := p.ownEntries(host.ByID(reader.ID))
			return !used
		})
	})
}

// ownEntries says which names a host takes from its own files instead, and whether the project has any of those.
func (p *pass) ownEntries(h *host.Host) (has func(name string) bool, used bool) {
	fold := host.LayersOf(h).Fold
	if fold == nil {
		fold = func(name string) string { return name }
	}
	names := map[string]bool{}
	used = h.SettingsFile != nil && len(p.Files.Existing(h.SettingsFile, p.Root, false)) > 0
	for _, name := range p.Files.Existing(h, p.Root, false) {
		own, err := p.Files.Load(name, nil)
		if err != nil || name == p.Path || own.Host == nil || own.Host.ID != h.ID {
			continue
		}
		used = true
		for _, s := range own.Servers {
			names[fold(s.Name)] = own.File.HiddenBy != p.File.Path
		}
	}
	return func(name string) bool { return names[fold(name)] && !host.LayersOf(h).Together }, used
}
