package analysis

import (
	"mcpconf/analysis/plan"
	"mcpconf/analysis/secret"
)

// GenerateOptions say what [Project.Generate] writes.
type GenerateOptions struct {
	// To lists host ids. When empty, it is "sync.to" of the settings, or else the main hosts.
	// "existing" stands for the hosts that have a file.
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
	// AtDestinations writes each host where [Project.AllDestinations] says, which may be a user-level file.
	AtDestinations bool
}

// Plan is what a command would write. Nothing may be written unless Refusal is
// empty and no target is refused.
type Plan struct {
	// Source is the path of the file or folder, Host its host, and Servers the names in it.
	Source, Host string
	Servers      []string
	// Refusal says why the source, or a name, cannot be used.
	Refusal string
	// Root is the folder that no change leads out of, or "" when a target was chosen outside the project.
	Root    string
	Targets []Target
	// LeftOut are the configs that exist and are no target. For a removal or a renaming, they are those that have the server.
	LeftOut []Destination
	// Mentions are the places that still name a server after its removal or renaming.
	Mentions []Mention
	// Conflicts are the servers whose copies [Project.Init] found to differ.
	Conflicts []Conflict
}

// Target is the plan for one host.
type Target struct {
	// Host is the id of the host, and Name its name for a person.
	Host, Name string
	// Path is the file, or the folder for a host that keeps one file for each server.
	Path string
	// Label is Path for a person, and User is set for a host's user-level file, as in a [Destination].
	Label string
	User  bool
	// Action is "create", "update", "unchanged" or "refused".
	Action string
	// Refusal says why a target is refused.
	Refusal string
	// Servers are those of the source that the target holds afterwards.
	Servers []string
	// Added, Updated and Removed are the entries that the changes touch, by their names in the target.
	Added, Updated, Removed []string
	// OwnServers are those that only the target has, and StillStarted those that it starts though the source disables them.
	OwnServers, StillStarted []string
	Losses                   []Loss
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
	// Variable is one that the user now has to set.
	Variable string
	// Label is set for a description or a label, on which no server depends.
	Label bool
}

// Generate plans other hosts' configs from a file, or from an Agenstra folder.
// The error is for wrong options and unreadable files.
func (p *Project) Generate(source string, options GenerateOptions) (Plan, error) {
	chosen, err := p.chosenHost()
	if err != nil {
		return Plan{}, err
	}
	return exportPlan(p.planner().Generate(source, chosen, plan.Options(options)))
}

func exportPlan(planned plan.Plan, err error) (Plan, error) {
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Source: planned.Source, Host: planned.Host, Servers: planned.Servers, Refusal: planned.Refusal, Root: planned.Root}
	for _, target := range planned.Targets {
		plan.Targets = append(plan.Targets, exportTarget(target))
	}
	for _, left := range planned.LeftOut {
		plan.LeftOut = append(plan.LeftOut, Destination(left))
	}
	for _, mention := range planned.Mentions {
		plan.Mentions = append(plan.Mentions, Mention(mention))
	}
	for _, conflict := range planned.Conflicts {
		plan.Conflicts = append(plan.Conflicts, Conflict(conflict))
	}
	return plan, nil
}

func (p *Project) planner() plan.Planner { return plan.Planner{Files: p.files} }

func exportTarget(planned plan.Target) Target {
	target := Target{
		Host: planned.Host, Name: planned.Name, Path: planned.Path, Label: planned.Label, User: planned.User,
		Action: "unchanged", Refusal: planned.Refusal, Servers: planned.Servers,
		Added: planned.Added, Updated: planned.Updated, Removed: planned.Removed, Variables: planned.Variables,
		OwnServers: planned.OwnServers, StillStarted: planned.StillStarted,
	}
	for _, loss := range planned.Losses {
		target.Losses = append(target.Losses, Loss{loss.Server, string(loss.Kind), secret.Pointer(loss.Node), loss.Message, loss.Variable, loss.Label})
	}
	for _, c := range planned.Changes {
		target.Changes = append(target.Changes, exportChange(c))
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

func exportChange(c plan.Change) Change {
	return Change{
		Path: c.Path, Create: c.Create, Delete: c.Delete, Private: c.Private,
		Before: c.Before, After: c.After, Edits: exportEdits(c.Edits),
	}
}
