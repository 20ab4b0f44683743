package codec

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/model"
)

// startsInProject reports whether "." in that field is the project folder.
func (e *encoder) startsInProject(role model.Role) bool {
	if e.options.User || e.host.Process.Unanchored.Has(role) {
		return false
	}
	cwd := e.spec.Items(model.Cwd)
	if _, kept := e.binding(model.Cwd); !kept || len(cwd) == 0 || role == model.Cwd {
		return true
	}
	folder := cwd[0].Value
	return folder.String() == "." || len(folder) == 1 && folder[0].Var != nil && folder[0].Var.Source == model.ProjectFolder
}

// anchor ties a relative path to the project, for a host that would start it somewhere else, or says that it cannot.
func (e *encoder) anchor(item Item, role model.Role) Template {
	text := item.Value.String()
	if text == "" || item.Value[0].Var != nil || isAbsolute(text) {
		return item.Value
	}
	adrift := e.host.Process.Unanchored.Has(role) && (e.spec.From == nil || !e.spec.From.Process.Unanchored.Has(role))
	project := model.Var{Form: model.Workspace, Source: model.ProjectFolder}
	if _, ok := e.host.Vars.Spell(project, role); ok && adrift {
		first := Part{Text: "/" + strings.TrimPrefix(item.Value[0].Text, "./")}
		return append(Template{{Text: "${workspaceFolder}", Var: &project}, first}, item.Value[1:]...)
	}
	var why string
	switch {
	case adrift && (text == "." || e.isPath(item, role)):
		why = e.host.Name + " does not start in the project"
	case e.options.LeavesProject && e.isPath(item, role) && !e.startsFromCwd(role):
		why = "this file serves every project"
	default:
		return item.Value
	}
	loss := e.lose(Approximated, item.Node, "%s holds a relative path, and %s; make it absolute", e.spec.label(item.Node), why)
	if len(item.Value) == 1 && item.Value[0].Secret == "" {
		loss.Written, e.Adrift = "\n"+text+"\n", append(e.Adrift, text)
	}
	return item.Value
}

// startsFromCwd reports whether a path in that field goes by the server's own folder, which then answers for it.
func (e *encoder) startsFromCwd(role model.Role) bool {
	_, kept := e.binding(model.Cwd)
	return kept && role.Has(model.Command|model.Args) && e.spec.Setting(model.Cwd) != nil
}

// isPath reports whether a value is certainly the name of a file or folder.
func (e *encoder) isPath(item Item, role model.Role) bool {
	text := strings.ReplaceAll(item.Value.String(), `\`, "/")
	switch {
	case role.Has(model.Cwd | model.EnvFile):
		return true
	case role == model.Command:
		return strings.Contains(text, "/")
	case !role.Has(model.Args | model.Env):
		return false
	case strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../"):
		return true
	}
	args, command := e.spec.Items(model.Args), e.spec.Items(model.Command)
	if role != model.Args || len(args) == 0 || len(command) == 0 || args[0].Value.String() != item.Value.String() || text[0] == '-' {
		return false
	}
	// The first argument of an interpreter is its script.
	program := strings.TrimRight(model.ProgramName(command[0].Value.String()), "0123456789.")
	return program == "node" || program == "python" || slices.Contains([]string{"sh", "bash", "bun", "ruby", "php"}, program) && path.Ext(text) != ""
}

// MadeAbsolute reports whether text is what a user would make of one of the entry's paths that are adrift.
func (e Entry) MadeAbsolute(relative, text string) bool {
	if !slices.Contains(e.Adrift, relative) || text == "" || !isAbsolute(text) {
		return false
	}
	clean := func(name string) string { return path.Clean("/" + strings.ReplaceAll(name, `\`, "/")) }
	return clean(relative) == "/" || strings.HasSuffix(clean(text), clean(relative))
}

func isAbsolute(name string) bool {
	return strings.ContainsAny(name[:1], `/\`) || len(name) > 1 && name[1] == ':'
}
