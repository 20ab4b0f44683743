package plan

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Remove plans the removal of a server's entries. The error is for wrong options and unreadable files.
func (p Planner) Remove(name string, options Scope) (Plan, error) {
	found, plan, err := p.findServer(name, options)
	if err != nil || plan.IsRefused() {
		return plan, err
	}
	plan = plan.refused(ServerRefused, found.leaveAdjustments())
	if plan.Refusal != "" {
		return plan, nil
	}
	plan.isRemoval = true
	for _, h := range found.holders {
		for _, s := range h.stepsForServer() {
			if s.have.Node.Parent == nil && !h.isFolder() {
				return Plan{Code: CannotMerge, Refusal: path.Base(s.file.before.Path) + " holds nothing but this server; delete the file"}, nil
			}
			s.operations = append(removal(s.have), removeInputs(s.file.before.Document, s.have))
			h.addStep(s)
		}
		if len(h.steps) > 0 {
			plan.Targets = append(plan.Targets, h.finish())
		}
	}
	for _, m := range found.mentions() {
		if !isException(m) { // makeLast sees to those
			plan.Mentions = append(plan.Mentions, p.mentionAt(m.Path, m.Span))
		}
	}
	plan.Mentions = distinct(plan.Mentions)
	plan.LeftOut = found.leftOut
	return p.judge(p.makeLast(plan, found.scope, name)), nil
}

// removeInputs takes out the definitions of the inputs that only one server uses.
func removeInputs(d *project.Document, s *model.Server) operation {
	unused := slices.DeleteFunc(d.DeclaredInputs(), func(input *syntax.Node) bool {
		use := "${input:" + input.Get("id").Str() + "}"
		own := strings.Count(d.Tree.Raw(s.Node), use)
		return own == 0 || own < strings.Count(d.Tree.Text, use)
	})
	// A list that was made for them is the file's last key.
	keys := d.Tree.Root.Children
	if len(unused) > 0 && len(unused) == len(d.InputList.Children) && keys[len(keys)-1] == d.InputList {
		unused = []*syntax.Node{d.InputList}
	}
	return func(p *patch) {
		for _, n := range unused {
			p.remove(n)
		}
	}
}
