package plan

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"mcpconf/analysis/project"
)

// judge is the last step of every command and editor action that writes. It has the whole plan in hand,
// with each file's text before and after, and returns it less what would do harm (rules.go), or with a refusal.
func (p Planner) judge(plan Plan) Plan {
	if plan.isQuickFix {
		return plan // it only edits the text in hand, and whoever saves that answers for the file
	}
	plan = p.preventHarm(plan)
	p.tellOfOwnClashes(&plan)
	p.closeUserFiles(&plan)
	root := plan.Root
	targets := slices.Clone(plan.Targets)
	for i, t := range plan.Targets {
		// A cloned project may hold a link to any file of the user's, so no write follows one out of it.
		// A user-level file, or one that --out names, is outside by the user's own choice.
		within := root
		if t.User || !project.Contains(root, t.Path) {
			within = ""
			plan.Root = ""
		}
		if refusal := cmp.Or(p.twinRefusal(plan.Targets, i), p.targetRefusal(t, within)); refusal != "" {
			targets[i] = Refused(t.Destination, NotWritable, refusal)
		}
	}
	plan.Targets = targets
	return p.keepRecord(plan, root)
}

// judgeChanges judges changes that are for no host's config, such as one to the settings. They must stay within a folder.
func (p Planner) judgeChanges(folder string, changes ...Change) error {
	plan := p.judge(Plan{Root: folder, Targets: []Target{{Destination: Destination{Path: folder}, Changes: changes}}})
	if plan.IsRefused() {
		return errors.New("nothing was changed, because of " + cmp.Or(plan.Refusal, plan.Targets[0].Refusal))
	}
	return nil
}

// twinRefusal refuses to change a target that is another one's file too.
func (p Planner) twinRefusal(targets []Target, i int) string {
	for j, other := range targets {
		if i != j && len(targets[i].Changes) > 0 && p.Files.SameFile(targets[i].Path, other.Path) {
			return "it is the same file as " + other.Label + "; remove the link, or leave one of them out"
		}
	}
	return ""
}

func (p Planner) targetRefusal(t Target, root string) string {
	for _, change := range t.Changes {
		if refusal := p.writeRefusal(change, root); refusal != "" {
			return inFile(t.Path, change.Path, refusal)
		}
	}
	return ""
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
	case p.Files.Installer(change.Path) != nil:
		return "it is part of a plugin that " + p.Files.Installer(change.Path).Name + " has installed, and an update would replace it"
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
