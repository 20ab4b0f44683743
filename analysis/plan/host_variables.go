package plan

import (
	"fmt"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
)

// hostOnlyVariables tells of the variables that the source's host takes from files of its own, such as a secret
// that was moved to its local settings. The servers work there, and would get nothing in a target.
func (p Planner) hostOnlyVariables(from *source, plan Plan) []string {
	if len(plan.Changes()) == 0 || from.Host == nil {
		return nil
	}
	var needed []string
	for _, s := range from.Servers {
		if slices.Contains(plan.Servers, s.Name) {
			needs, _ := launch.Needs(s, model.Expandable)
			needed = append(needed, needs...)
		}
	}
	if len(needed) == 0 {
		return nil
	}
	own := layer.Loader{Files: p.Files, User: p.Files, Open: from.Document, ForCheck: true}.Find(from.Host, from.Root).Variables()
	needed = slices.DeleteFunc(sortedSet(needed), func(name string) bool { return own[name] == "" })
	if len(needed) == 0 {
		return nil
	}
	const note = "%s gets %s from its own files, which the other hosts do not read; set that in their environment too."
	return []string{fmt.Sprintf(note, from.Host.Name, diag.List(needed, "and"))}
}
