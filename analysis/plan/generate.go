// Package plan plans every change to a project's files: which files, the edits, all that is
// lost on the way, and whether they may be written. It writes nothing.
//
// A plan has three stages, and a command that writes adds only its own part of the second:
// choose the target files (targets.go); work out the steps for each and verify their
// result (merge.go, verify.go); refuse what may not be written (guard.go).
package plan

import (
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Planner plans over one view of the files.
type Planner struct {
	Files *project.Project
}

// Options are those of analysis.GenerateOptions, which describes them.
type Options struct {
	To, Servers              []string
	Prune, CopySecrets, User bool
	Out                      string
	AtDestinations           bool
}

// overridesSync reports whether the options name both the hosts and the servers, and so leave the settings nothing to choose.
func (o Options) overridesSync() bool {
	namesHosts := len(o.To) > 0 || o.Out != ""
	return namesHosts && len(o.Servers) > 0
}

// Plan is what a command would write. Nothing may be written if it or any target has a refusal.
type Plan struct {
	// Host reads the Source, and Servers are those that are taken from it.
	Source, Host string
	Servers      []string
	Refusal      string
	// Root is the folder that no change leads out of, or "" if the user has chosen a file outside the project.
	Root    string
	Targets []Target
	// The rest is as in analysis.Plan.
	LeftOut   []Destination
	Mentions  []Mention
	Conflicts []Conflict
}

// Target is the plan for one host.
type Target struct {
	Destination
	// Refusal says why nothing may be written. The rest is then empty.
	Refusal string
	// Servers are those of the source that the target holds afterwards.
	Servers []string
	// Added, Updated and Removed are the entries that the changes touch, by their names in the target.
	Added, Updated, Removed []string
	// OwnServers are those that only the target has, and StillStarted those that it starts though the source disables them.
	OwnServers, StillStarted []string
	Losses                   []Loss
	// Variables are those that the user now has to set.
	Variables []string
	Changes   []Change
	// IsNew is set when none of the target's files exists yet.
	IsNew bool
}

// Change is what is to be done to one file.
type Change struct {
	Path           string
	Create, Delete bool
	Before, After  string
	Edits          []syntax.Edit
	// Private is set on a new file that gets a secret.
	Private bool
}

// Loss is something of one server that does not arrive as it left.
type Loss struct {
	Server string
	codec.Loss
	// Label is set when it is only for people to read.
	Label bool
}

// Generate plans other hosts' configs from a file or a folder of definitions, which is read as [project.Project.Load] reads it.
// The error is for wrong options and unreadable files.
func (p Planner) Generate(name string, as *host.Host, options Options) (Plan, error) {
	from, err := p.read(name, as)
	if err == nil {
		err = from.takeFromFolders(options.Servers)
	}
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Source: name, Host: host.Generic.ID, Servers: from.names(), Refusal: from.refusal(options.Servers), Root: from.Root}
	if from.Host != nil {
		plan.Host = from.Host.ID
	}
	if plan.Refusal != "" {
		return plan, nil
	}
	for _, server := range options.Servers {
		if !slices.Contains(plan.Servers, server) {
			return Plan{}, fmt.Errorf("%s has no server %s", path.Base(name), diag.Quote(server))
		}
	}
	plan.Servers = slices.DeleteFunc(plan.Servers, func(server string) bool { return !isChosen(options.Servers, server) })
	if !options.overridesSync() {
		if err := p.SyncError(from.Settings); err != nil {
			return Plan{}, err
		}
	}
	requests, err := p.requests(from.Document, options)
	if err != nil || len(plan.Servers) == 0 {
		return plan, err
	}
	p.reportRestrictions(from)
	for _, r := range requests {
		m := &merger{Planner: p, request: r, source: from}
		refusal, err := m.planSteps()
		if err != nil {
			return Plan{}, err
		}
		target := m.finish(from.Root, refusal)
		if len(target.Servers) > 0 {
			target.Losses = append(target.Losses, p.reasonsUnread(r, from.Root, requests)...)
		}
		if plan.Targets = append(plan.Targets, target); m.tooLarge {
			break // nothing will be written, and each further target would take as long to say the same
		}
	}
	if options.Out == "" {
		for _, r := range p.leftOut(from.Root, options.User || p.Files.AtHome(from.Document), requests) {
			if !p.isSource(r, from.Document) {
				plan.LeftOut = append(plan.LeftOut, p.destination(r, from.Root))
			}
		}
	}
	p.guard(&plan)
	return plan, nil
}

// isChosen reports whether a server is among those named. To name none is to choose all.
func isChosen(names []string, server string) bool {
	return len(names) == 0 || slices.Contains(names, server)
}

// reasonsUnread tells of the files whose presence or absence keeps the host from reading the target.
func (p Planner) reasonsUnread(r request, root string, all []request) []Loss {
	var losses []Loss
	if name := r.File.HiddenBy; name != "" {
		hider := path.Join(root, name)
		if p.Files.Exists(hider) || slices.ContainsFunc(all, func(other request) bool { return other.Path == hider }) {
			const message = "%s reads %s instead of this file, as long as that exists; keep only one of the two"
			losses = append(losses, fileLoss(message, r.host.Name, name))
		}
	}
	if name := r.File.Needs; name != "" && !p.Files.Exists(path.Join(root, name)) {
		losses = append(losses, fileLoss("%s reads nothing without %s; add that file", r.host.Name, name))
	}
	return losses
}

// fileLoss is something that the user has to do about a whole file.
func fileLoss(format string, args ...any) Loss {
	return Loss{Loss: codec.NewLoss(codec.Manual, nil, format, args...)}
}
