package plan

import (
	"path"

	"mcpconf/analysis/project"
)

// guard refuses the targets that may not be written.
func (p Planner) guard(plan *Plan) {
	root := plan.Root
	refusals := make([]string, len(plan.Targets))
	for i, t := range plan.Targets {
		// A clone's links are a stranger's, but a place outside the project is the user's own choice.
		within := root
		if t.User || !project.Contains(root, t.Path) {
			within, plan.Root = "", ""
		}
		for _, change := range t.Changes {
			if refusal := p.writeRefusal(change, within); refusal != "" {
				refusals[i] = inFile(t.Path, change.Path, refusal)
			}
		}
		for j, other := range plan.Targets {
			if i != j && len(t.Changes) > 0 && p.Files.SameFile(t.Path, other.Path) {
				refusals[i] = "it is the same file as " + other.Label + "; remove the link, or leave one of them out"
			}
		}
	}
	for i, refusal := range refusals {
		if refusal != "" {
			plan.Targets[i] = Target{Destination: plan.Targets[i].Destination, Refusal: refusal}
		}
	}
}

// writeRefusal says why a file may not be changed, or returns "". It has to lie within root, unless that is "".
func (p Planner) writeRefusal(change Change, root string) string {
	written := change.Path
	if change.Delete {
		written = path.Dir(written) // a link is removed itself, not what it points to
	}
	switch isReadOnly := p.Files.Machine.IsReadOnly; {
	case change.Path == standardOutput:
	case root != "" && !project.Contains(p.Files.RealPath(root), p.Files.RealPath(written)):
		return "a link leads out of the project; replace the link, or edit the file that it points to"
	case isReadOnly != nil && isReadOnly(change.Path):
		return "it is read-only"
	}
	return ""
}

// inFile names the file that a message is about, when the target is a folder of them.
func inFile(target, file, message string) string {
	if file == target {
		return message
	}
	return path.Base(file) + ": " + message
}
