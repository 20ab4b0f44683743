package plan

import (
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/record"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Plan is what a command would write. Nothing may be written unless Refusal is
// empty and no target is refused.
type Plan struct {
	// Source is the path of the file or folder, Host its host, and Servers the names in it.
	Source, Host string
	Servers      []string
	// Refusal says why the source, or a name, cannot be used.
	Refusal string
	Code    Code
	// Root is the folder that no change leads out of, or "" when a target was chosen outside the project.
	Root    string
	Targets []Target
	// LeftOut are the configs that exist and are no target. For a removal or a renaming, they are those that have the server.
	LeftOut []Destination
	// Mentions are the places that still name a server after its removal or renaming.
	Mentions []Mention
	// Conflicts are the servers whose copies [Planner.Init] found to differ.
	Conflicts []Conflict
	// Registry is the one that was asked for the server.
	Registry string
	// Deprecated is set when the registry has retired the server. A note says so too.
	Deprecated bool
	// Findings are those on the entries that [Planner.Add] writes.
	Findings []Finding
	// Pins say what [Planner.Pin] makes of each package, and Queries are what it has yet to know.
	Pins    []Pin
	Queries []Query
	// Notes are what else the user has to know, such as the hosts that still start a disabled server.
	Notes []string
	// Unswitched names the hosts in which a server is still on after disabling, or still off after enabling. Notes say why.
	Unswitched []string
	// Record holds the change to the record of a sync, if there is one. RecordFault says why it is neither followed nor kept.
	Record      []Change
	RecordFault string

	// syncSource is set on a plan that follows all of a sync's source, which need then not be read again.
	syncSource *source
	// editRecord makes a change to the record that does not follow from the source.
	editRecord func(record.Record)
	// isRemoval is set when the user has asked for entries to go, with all that they hold.
	isRemoval bool
	// isQuickFix is set on a plan whose edits are offered as the fix of a finding.
	isQuickFix bool
}

// IsRefused reports whether the plan, or one of its targets, is refused.
func (p Plan) IsRefused() bool {
	return p.Refusal != "" || slices.ContainsFunc(p.Targets, func(t Target) bool { return t.Refusal != "" })
}

// Changes returns those of every target, and that of the record.
func (p Plan) Changes() []Change {
	var changes []Change
	for _, target := range p.Targets {
		changes = append(changes, target.Changes...)
	}
	return append(changes, p.Record...)
}

// Target is the plan for one host.
type Target struct {
	Destination
	// Refusal says why nothing may be written. The rest is then empty.
	Refusal string
	Code    Code
	// Servers are those of the source that the target holds afterwards.
	Servers []string
	// Added, Updated and Removed are the entries that the changes touch, by their names in the target.
	Added, Updated, Removed []string
	// OwnServers are those that only the target has, and StillStarted those that it starts though the source disables them.
	OwnServers, StillStarted []string
	// RemovedParts are those that the changes take out of entries that stay, and OwnParts those that only the target has.
	RemovedParts, OwnParts []ServerPart
	// Stale are the entries that stay out of step with the source, as their servers are skipped.
	Stale  []string
	Losses []Loss
	// Variables are those that the user now has to set.
	Variables []string
	Changes   []Change
	// IsNew is set when none of the target's files exists yet.
	IsNew bool

	// merger has the steps, for the judge. It is nil for a file that holds no servers. OwnLosses counts those that it has reported.
	merger      *merger
	ownLosses   int
	stepsByName map[string]*step
	// isFix is set when the changes are those of fixes, which have no steps and may touch any entry.
	isFix bool
}

// Action is what becomes of a target, spelt as in reports.
type Action string

// The actions.
const (
	ActionCreate    Action = "create"
	ActionUpdate    Action = "update"
	ActionUnchanged Action = "unchanged"
	ActionRefused   Action = "refused"
)

// Action says what becomes of the target.
func (t Target) Action() Action {
	switch {
	case t.Refusal != "":
		return ActionRefused
	case len(t.Changes) == 0:
		return ActionUnchanged
	case t.IsNew:
		return ActionCreate
	}
	return ActionUpdate
}

// Change is what is to be done to one file.
type Change struct {
	Path string
	// Create is set when the file does not exist yet, and Delete when it is to be removed.
	Create, Delete bool
	// Before is the text that Edits apply to, and After is the result. The edits are in order and never overlap.
	Before, After string
	Edits         []syntax.Edit
	// Private is set on a new file that gets a secret. Only its owner should be able to read it.
	Private bool
}

// edited returns the change with these edits to a text.
func (c Change) edited(text string, edits []syntax.Edit) Change {
	c.Before = text
	c.Edits = edits
	c.After = syntax.Apply(text, edits)
	return c
}

// creation returns the change that makes a file with that text.
func creation(name, text string) Change {
	return Change{Path: name, Create: true}.edited("", []syntax.Edit{{Text: text}})
}

// Loss is something of one server that does not arrive as it left.
type Loss struct {
	Server string
	codec.Loss
	// Label is set for a description or a label, on which no server depends.
	Label bool
}

// Pointer is the JSON pointer of the setting in the source. It repeats no secret.
func (l Loss) Pointer() string { return secret.Pointer(l.Node) }

// note adds a sentence to the report, once.
func (p *Plan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}
