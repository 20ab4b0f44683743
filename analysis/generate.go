package analysis

import (
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/internal/convert"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/rule"
)

// GenerateOptions say what [Project.Generate] writes.
type GenerateOptions struct {
	// To lists host ids. When empty, it is "sync.to" of the settings, or else the main hosts.
	To []string
	// Servers limits the plan to these servers of the source.
	Servers []string
	// Prune removes the servers, variables and headers that only a target has.
	Prune bool
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
	// User writes each host's user-level file.
	User bool
	// Out is the path of the only target. With "-", the target is planned as a new file of that name.
	Out string
}

// overrulesSync reports whether the options name both the hosts and the servers, and so leave the settings nothing to choose.
func (o GenerateOptions) overrulesSync() bool {
	return len(o.Servers) > 0 && (len(o.To) > 0 || o.Out != "")
}

// Plan is what generating would do. Nothing may be written unless Refusal is
// empty and no target is refused.
type Plan struct {
	// Source is the path of the file or folder, Host its host, and Servers the names in it.
	Source, Host string
	Servers      []string
	// Refusal says why the source cannot be used.
	Refusal string
	Targets []Target
}

// Target is the plan for one host.
type Target struct {
	Host string
	// Path is the file, or the folder for a host that keeps one file for each server.
	Path string
	// Action is "create", "update", "unchanged" or "refused".
	Action string
	// Refusal says why a target is refused.
	Refusal string
	// Servers are those of the source that the target holds afterwards.
	Servers []string
	// Added, Updated and Removed are the entries that the changes touch, by their names in the target.
	Added, Updated, Removed []string
	Losses                  []Loss
	// Variables are the environment variables that the user now has to set.
	Variables []string
	Changes   []Change
}

// Loss is something that does not arrive as it left.
type Loss struct {
	Server string
	// Kind is "approximated", "dropped", "manual" or "skipped".
	Kind string
	// Pointer is the JSON pointer of the setting in the source.
	Pointer string
	Message string
}

// Generate plans other hosts' configs from a file, or from an Agenstra folder.
// The error is for wrong options and unreadable files.
func (p *Project) Generate(source string, options GenerateOptions) (Plan, error) {
	chosen, err := p.chosenHost()
	if err != nil {
		return Plan{}, err
	}
	from, err := p.planner().Read(source, chosen)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Source: source, Host: host.Generic.ID, Servers: from.Names(), Refusal: from.Refusal}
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
		planned, err := p.planner().Plan(from, request.Request)
		if err != nil {
			return Plan{}, err
		}
		target := exportTarget(request, planned)
		if len(target.Servers) > 0 {
			target.Losses = append(target.Losses, p.reasonsUnread(request, from.Document.Root, requests)...)
		}
		plan.Targets = append(plan.Targets, target)
	}
	return plan, nil
}

func (p *Project) planner() convert.Planner {
	return convert.Planner{Files: p.files, Check: func(d *project.Document) []diag.Finding { return rule.Check(p.files, d, rule.Options{}) }}
}

// reasonsUnread tells of the files whose presence or absence keeps the host from reading the target.
func (p *Project) reasonsUnread(r request, root string, all []request) []Loss {
	var losses []Loss
	if name := r.file.HiddenBy; name != "" {
		hider := path.Join(root, name)
		if p.files.Exists(hider) || slices.ContainsFunc(all, func(other request) bool { return other.Path == hider }) {
			losses = append(losses, Loss{Kind: "manual", Message: fmt.Sprintf("%s reads %s instead of this file, as long as that exists; keep only one of the two", r.Host.Name, name)})
		}
	}
	if name := r.file.Needs; name != "" && !p.files.Exists(path.Join(root, name)) {
		losses = append(losses, Loss{Kind: "manual", Message: fmt.Sprintf("%s reads nothing without %s; add that file", r.Host.Name, name)})
	}
	return losses
}

func exportTarget(r request, planned convert.Target) Target {
	target := Target{Host: r.id, Path: r.Path, Action: "unchanged", Refusal: planned.Refusal, Servers: planned.Servers, Variables: planned.Variables}
	target.Added, target.Updated, target.Removed = planned.Added, planned.Updated, planned.Removed
	if r.isFolder() {
		target.Path = path.Dir(r.Path)
	}
	for _, loss := range planned.Losses {
		target.Losses = append(target.Losses, Loss{loss.Server, string(loss.Kind), loss.Node.Pointer(), loss.Message})
	}
	for _, c := range planned.Changes {
		target.Changes = append(target.Changes, Change{c.Path, c.Create, c.Delete, c.Before, c.After, exportEdits(c.Edits)})
	}
	switch {
	case planned.Refusal != "":
		target.Action = "refused"
	case len(planned.Changes) > 0 && planned.IsNew:
		target.Action = "create"
	case len(planned.Changes) > 0:
		target.Action = "update"
	}
	return target
}
