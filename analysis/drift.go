package analysis

import (
	"path"
	"slices"

	"mcpconf/analysis/internal/convert"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
)

// drift returns one finding for each server of d that generating from the source in the settings would change.
// A source that is missing or wrong gives none: it has its own findings.
func (p *Project) drift(d *project.Document) []diag.Finding {
	sync := d.Settings.Sync()
	if sync.From == d.Path {
		return p.missingTargets(d)
	}
	if sync.From == "" || d.File.Path == "" || len(d.Tree.Problems) > 0 {
		return nil
	}
	hosts, _ := p.targetHosts(d, GenerateOptions{})
	i := slices.IndexFunc(hosts, func(h *host.Host) bool {
		return h.ID == d.Host.ID || h.GeneratedAs != nil && h.GeneratedAs.ID == d.Host.ID
	})
	if i < 0 {
		return nil
	}
	from, err := p.planner().Read(sync.From, nil)
	if err != nil || from.Refusal != "" || len(from.Names()) == 0 {
		return nil
	}
	requests, _ := p.requests(from, GenerateOptions{To: []string{hosts[i].ID}})
	for _, r := range requests {
		if r.Path != d.Path && (!r.isFolder() || path.Dir(r.Path) != path.Dir(d.Path)) {
			continue
		}
		r.Open = d
		if target, err := p.planner().Plan(from, r.Request); err == nil {
			return target.Drift(d, project.Relative(d.Settings.Folder, sync.From))
		}
	}
	return nil
}

// missingTargets is only advice, as a project may keep its generated files out of git.
func (p *Project) missingTargets(source *project.Document) []diag.Finding {
	hosts, _ := p.targetHosts(source, GenerateOptions{}) // the settings have their own findings
	var missing []string
	for _, h := range hosts {
		if r, err := p.place(h, source.Root, GenerateOptions{}); err == nil && len(p.files.Glob(r.Path)) == 0 {
			missing = append(missing, r.file.String())
		}
	}
	if len(missing) == 0 || len(source.Servers) == 0 {
		return nil
	}
	return []diag.Finding{{
		Rule: "out-of-sync", Severity: diag.Info, Node: source.Container, Span: source.RootKey(),
		Message: "there is no " + diag.List(missing, "or") + ` yet; run "mcpconf generate"`,
	}}
}

// offerConversion adds "Convert from <Host> syntax" to the findings in what was pasted from another host's config.
func (p *Project) offerConversion(d *project.Document, findings []diag.Finding) {
	convert.OfferConversion(d, findings)
}
