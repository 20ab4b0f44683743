package codec

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/model"
)

// base says where a relative path in that field starts, in the target.
func (e *encoder) base(role model.Role) model.Base {
	_, keepsCwd := e.binding(model.Cwd)
	return model.BaseOf(role, e.host.Process.Unanchored, keepsCwd && e.spec.Setting(model.Cwd) != nil)
}

// startsInProject reports whether "." in that field is the project folder.
func (e *encoder) startsInProject(role model.Role) bool {
	if e.options.User {
		return false
	}
	if base := e.base(role); base != model.CwdBase {
		return base == model.ProjectBase
	}
	folder := e.spec.Items(model.Cwd)[0].Value
	isProjectVariable := len(folder) == 1 && folder[0].Var != nil && folder[0].Var.Source == model.ProjectFolder
	return isProjectVariable || folder.String() == "."
}

// anchor ties a relative path to the project, for a host that would start it somewhere else, or says that it cannot.
func (e *encoder) anchor(item Item, role model.Role) Template {
	text := item.Value.String()
	if text == "" || item.Value[0].Var != nil || model.IsAbsolute(text) {
		return item.Value
	}
	sourceUnanchored := e.spec.From != nil && e.spec.From.Process.Unanchored.Has(role)
	unanchored := e.host.Process.Unanchored.Has(role) && !sourceUnanchored
	project := model.Var{Form: model.Workspace, Source: model.ProjectFolder}
	if _, ok := e.host.Vars.Spell(project, role); ok && unanchored {
		first := Part{Text: "/" + strings.TrimPrefix(item.Value[0].Text, "./")}
		return append(Template{{Text: "${workspaceFolder}", Var: &project}, first}, item.Value[1:]...)
	}
	var why string
	switch {
	case unanchored && text == ".", unanchored && e.isPath(item, role):
		why = e.host.Name + " does not start in the project"
	case e.options.LeavesProject && e.isPath(item, role) && e.base(role) != model.CwdBase:
		why = "this file serves every project"
	default:
		return item.Value
	}
	loss := e.lose(Approximated, item.Node, "%s holds a relative path, and %s; make it absolute", e.spec.label(item.Node), why)
	if len(item.Value) == 1 && item.Value[0].Secret == "" {
		loss.Written = "\n" + text + "\n"
		e.RelativePaths = append(e.RelativePaths, text)
	}
	return item.Value
}

// isPath reports whether a value is certainly the name of a file or folder.
func (e *encoder) isPath(item Item, role model.Role) bool {
	if text := item.Value.String(); text != "." && isDotted(text) && role.Has(model.Args|model.Env) {
		return true
	}
	return e.line.IsPath(&model.Value{Role: role, Text: item.Value.String(), Node: item.Node})
}

// MadeAbsolute reports whether text is what a user would make of one of the entry's relative paths.
func (e Entry) MadeAbsolute(relative, text string) bool {
	if !slices.Contains(e.RelativePaths, relative) || text == "" || !model.IsAbsolute(text) {
		return false
	}
	clean := func(name string) string { return path.Clean("/" + model.Slashed(name)) }
	return clean(relative) == "/" || strings.HasSuffix(clean(text), clean(relative))
}
