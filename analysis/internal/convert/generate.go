package convert

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
)

// Plan is what generating would do.
type Plan struct {
	Host    string
	Servers []string
	Refusal string
	Targets []Target
}

// Generate plans other hosts' configs from a file, or from an Agenstra folder.
// The error is for wrong options and unreadable files.
func (p Planner) Generate(source string, as *host.Host, options Options) (Plan, error) {
	from, err := p.Read(source, as)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Host: host.Generic.ID, Servers: from.Names(), Refusal: from.Refusal}
	if h := from.Document.Host; h != nil {
		plan.Host = h.ID
	}
	if plan.Refusal != "" {
		return plan, nil
	}
	for _, name := range options.Servers {
		if !slices.Contains(plan.Servers, name) {
			return Plan{}, fmt.Errorf("%s has no server %s", path.Base(source), diag.Quote(name))
		}
	}
	if len(options.Servers) > 0 {
		plan.Servers = slices.DeleteFunc(plan.Servers, func(name string) bool { return !slices.Contains(options.Servers, name) })
	}
	if !options.overrulesSync() {
		if err := p.syncFault(from.Document.Settings); err != nil {
			return Plan{}, err
		}
	}
	requests, err := p.requests(from, options)
	if err != nil || len(plan.Servers) == 0 {
		return plan, err
	}
	for _, request := range requests {
		target, err := p.Plan(from, request.Request)
		if err != nil {
			return Plan{}, err
		}
		target.Host, target.Path = request.id, request.Path
		if request.isFolder() {
			target.Path = path.Dir(request.Path)
		}
		if len(target.Servers) > 0 {
			target.Losses = append(target.Losses, p.reasonsUnread(request, from.Document.Root, requests)...)
		}
		plan.Targets = append(plan.Targets, target)
	}
	return plan, nil
}

// reasonsUnread tells of the files whose presence or absence keeps the host from reading the target.
func (p Planner) reasonsUnread(r request, root string, all []request) []Loss {
	var losses []Loss
	if name := r.file.HiddenBy; name != "" {
		hider := path.Join(root, name)
		if p.Files.Exists(hider) || slices.ContainsFunc(all, func(other request) bool { return other.Path == hider }) {
			losses = append(losses, Loss{Loss: codec.NewLoss(codec.Manual, nil, "%s reads %s instead of this file, as long as that exists; keep only one of the two", r.Host.Name, name)})
		}
	}
	if name := r.file.Needs; name != "" && !p.Files.Exists(path.Join(root, name)) {
		losses = append(losses, Loss{Loss: codec.NewLoss(codec.Manual, nil, "%s reads nothing without %s; add that file", r.Host.Name, name)})
	}
	return losses
}

// syncFault describes a mistake in the settings that leaves in doubt what "sync" asks for, or returns nil.
// Read past, a misspelt "except" would hand a host the servers that were to be kept from it.
func (p Planner) syncFault(settings *project.Settings) error {
	if settings.Path == "" {
		return nil
	}
	d, err := p.Files.Load(settings.Path, nil)
	if err != nil {
		return err
	}
	fault := SyntaxFault(d.Tree)
	for _, f := range p.Check(d) {
		serious := f.Severity == diag.Error || f.Severity == diag.Warning
		if fault == "" && serious && strings.HasPrefix(f.Node.Pointer()+"/", "/sync/") {
			fault = AtLine(d.Tree, f.Span, f.Message)
		}
	}
	if fault == "" {
		return nil
	}
	return fmt.Errorf("%s has a mistake, at %s", project.SettingsName, fault)
}
