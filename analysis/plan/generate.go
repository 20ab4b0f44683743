// Package plan plans every change to a project's files: which files, the edits, all that is
// lost on the way, and whether they may be written. It writes nothing.
//
// A plan has three stages, and a command that writes adds only its own part of the second:
// choose the target files (targets.go); work out the steps for each and verify their
// result (merge.go, verify.go); judge the whole, and refuse what may not be written (judge.go).
// Pasted text goes the same way, as a source that is no file (pasted.go, convert.go).
package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
)

// Planner plans over one view of the files.
type Planner struct {
	Files *project.Project
	// User is the view that the user's own files are read from, when that is not Files. It may be older.
	User *project.Project
	// Without switches rules off, so that a test can show what each is for.
	Without Rule
}

// Options say what [Planner.Generate] writes.
type Options struct {
	// To lists host ids. When empty, it is "sync.to" of the settings, or else the main hosts.
	// "existing" stands for the hosts that have a file.
	To []string
	// Servers limits the plan to these servers of the source.
	Servers []string
	// Prune removes the servers, variables, headers and settings that only a target has.
	Prune bool
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
	// Unfiltered are the servers to write even where their tool filters cannot arrive.
	Unfiltered []string
	// User writes each host's user-level file.
	User bool
	// Out is the path of the only target. With "-", the target is planned as a new file of that name.
	Out string
	// AtDestinations writes each host where [Planner.Destinations] says, which may be a user-level file.
	AtDestinations bool
	// Folder is where the command is run. If its settings name the source, they are the ones obeyed.
	Folder string

	// named is the only file to look at, of those that the settings give to a host. It spares a search for the others.
	named string
}

// overridesSync reports whether the options name both the hosts and the servers, and so leave the settings nothing to choose.
func (o Options) overridesSync() bool {
	namesHosts := len(o.To) > 0 || o.Out != ""
	return namesHosts && len(o.Servers) > 0
}

// Generate plans other hosts' configs from a file or a folder of definitions.
// The error is for wrong options and unreadable files.
func (p Planner) Generate(name string, options Options) (Plan, error) {
	from, err := p.readFor(p.Files.Settings(cmp.Or(options.Folder, path.Dir(name))), name, p.Files.Host)
	if err == nil {
		err = from.takeFromFolders(options.Servers)
	}
	if err != nil {
		return Plan{}, err
	}
	root := from.TargetRoot()
	plan := Plan{Source: name, Host: host.Generic.ID, Servers: from.names(), Root: root}.refused(InvalidSource, from.refusal(options.Servers))
	plan.Notes = from.notes
	if from.Host != nil {
		plan.Host = from.Host.ID
	}
	if plan.Refusal != "" {
		return plan, nil
	}
	for _, server := range slices.Concat(options.Servers, options.Unfiltered) {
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
	if from.IsSyncSource() && name == from.Settings.Sync().From && len(options.Servers) == 0 {
		plan.syncSource = from
	}
	requests, err := p.requests(from.Document, options)
	hasNothing := len(plan.Servers) == 0 && !p.hasHadServers(from)
	if err != nil || hasNothing {
		return plan, err
	}
	p.nameOwnLimits(from)
	for _, r := range requests {
		m := p.newMerger(r, from, root)
		m.unfiltered = options.Unfiltered
		if err := m.planSteps(); err != nil {
			return Plan{}, err
		}
		target := m.finish()
		if len(target.Servers) > 0 {
			target.Losses = append(target.Losses, p.reasonsUnread(r, root, requests)...)
		}
		plan.Targets = append(plan.Targets, target)
		if m.tooLarge {
			break // nothing will be written, and each further target would take as long to say the same
		}
	}
	if options.Out == "" {
		for _, r := range p.leftOut(root, options.User || p.Files.AtHome(from.Document), requests) {
			if !p.isSource(r, from.Document) {
				plan.LeftOut = append(plan.LeftOut, p.destination(r, root))
			}
		}
	}
	plan.Notes = append(plan.Notes, p.hostOnlyVariables(from, plan)...)
	return p.judge(plan), nil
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
