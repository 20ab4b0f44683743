package codec

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

const pathRoles = model.Command | model.Args | model.Env

// rebasePaths keeps each relative path on the same file, in a target that starts outside the project or has no working folder.
func (e *encoder) rebasePaths() {
	var base Template
	if e.options.Folder != "" {
		base = Text(e.options.Folder)
		e.rebase(model.Cwd|model.EnvFile, base)
	}
	cwd := e.spec.Setting(model.Cwd)
	_, keepsCwd := e.binding(model.Cwd)
	switch {
	case cwd != nil && keepsCwd:
	case cwd != nil && !cwd.Ignored && len(cwd.Items) > 0 && e.inProject(cwd.Items[0].Value) != ".":
		isBound := e.isFoundByFolder()
		e.rebase(pathRoles, cwd.Items[0].Value)
		if isBound || !e.namesFolder(cwd.Items[0]) {
			e.skip(cwd.Items[0].Node, "%s has no counterpart in %s, which would start the server in another folder; name the folder in its arguments%s, "+
				"or start it through a script that goes there", e.spec.label(cwd.Items[0].Node), e.host.Name, e.inSource())
		}
	case base != nil:
		e.rebase(pathRoles, base)
	}
}

func (e *encoder) rebase(roles model.Role, base Template) {
	e.rewrite(roles, func(item Item, role model.Role) Template {
		option, name, ok := e.relativePath(item, role)
		if !ok {
			return item.Value
		}
		if model.IsAbsolute(e.options.Folder) {
			e.reportAbsolute(item)
		}
		below := "/" + strings.TrimPrefix(model.Slashed(name), "./")
		if below == "/." || strings.HasPrefix(below, "/.:") { // the folder itself, or a mount of it
			below = below[len("/."):]
		}
		if role == model.Args && e.line.Container() != nil && startsWithName(base) {
			option += "./" // or else a mount would name a volume
		}
		joined := slices.Concat(Text(option), base, Text(below), item.Value[1:])
		return slices.DeleteFunc(joined, func(part Part) bool { return part.Text == "" })
	})
}

// startsWithName reports whether a path is relative, and has no dot to show it.
func startsWithName(name Template) bool {
	text := name.String()
	if text == "" || name[0].Var != nil {
		return false
	}
	return !model.IsAbsolute(text) && !isDotted(text) && !strings.ContainsAny(text[:1], "~<")
}

func (e *encoder) reportAbsolute(item Item) {
	e.lose(Approximated, item.Node, "the path in %s is made absolute, as this file serves every project", e.spec.label(item.Node))
}

var (
	// folderOptions move a launcher to another folder, where its later paths start.
	folderOptions  = []string{"--directory", "--prefix", "--cwd", "-C"}
	mountOptions   = []string{"-v", "--volume", "--env-file"}
	dataExtensions = []string{".json", ".jsonc", ".toml", ".yaml", ".yml", ".ini", ".conf", ".env", ".log", ".txt"}
	codeExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".py", ".rb", ".php", ".jar", ".dll"}
	// projectTools run a part of the project in their working folder, unless they are given a release, as in "go run x@v1".
	projectTools = []string{"go", "cargo", "make", "npm", "pnpm", "yarn"}
)

// StartFolder returns where the relative paths of a server's program start, as written. It may be empty.
func (s *Spec) StartFolder() string {
	for _, item := range s.Items(model.Args) {
		if slices.Contains(folderOptions, item.Option) {
			return item.Value.String()
		}
	}
	if cwd := s.Items(model.Cwd); len(cwd) > 0 {
		return cwd[0].Value.String()
	}
	return ""
}

func movesLauncher(arg Item) bool { return slices.Contains(folderOptions, arg.Option) }

// isFoundByFolder reports whether the program is looked for in the working folder, in a way that rebasing does not mend.
func (e *encoder) isFoundByFolder() bool {
	args := e.spec.Items(model.Args)
	if e.line.Container() != nil || slices.ContainsFunc(args, movesLauncher) {
		return false
	}
	pkg := e.line.Package()
	if pkg.Name == "" && slices.Contains(projectTools, e.line.Last().Program) {
		return !slices.ContainsFunc(args, func(arg Item) bool { return strings.Contains(arg.Value.String(), "@") })
	}
	return slices.ContainsFunc(args, func(arg Item) bool {
		name := arg.Value.String()
		isPackage := pkg.Word != nil && pkg.Word.Node == arg.Node
		isCode := slices.Contains(codeExtensions, path.Ext(name)) && !strings.ContainsAny(name, " :=")
		_, _, isRebased := e.relativePath(arg, model.Args)
		return isCode && startsWithName(arg.Value) && !isPackage && !isRebased
	})
}

// relativePath cuts a value that starts with a relative path into the option before that, as in "--root=", and the rest.
func (e *encoder) relativePath(item Item, role model.Role) (option, name string, ok bool) {
	if len(item.Value) == 0 || item.Value[0].Var != nil || item.Value[0].Secret != "" {
		return "", "", false
	}
	name = item.Value[0].Text
	given := item.Option
	if before, after, hasValue := strings.Cut(name, "="); role == model.Args && hasValue && strings.HasPrefix(name, "-") {
		given = before
		option = before + "="
		name = after
	}
	if name == "" || model.IsAbsolute(name) || strings.ContainsAny(name[:1], "-~<") {
		return "", "", false
	}
	switch {
	case !role.Has(model.Args | model.Env):
		ok = e.isPath(item, role)
	case e.line.Container() != nil: // any other path is the container's own
		ok = slices.Contains(mountOptions, given) && name[0] == '.'
	case slices.ContainsFunc(e.spec.Items(model.Args), movesLauncher):
		ok = slices.Contains(folderOptions, given)
	case name == ".":
		ok = !e.options.Typed
	default:
		ok = isDotted(name) || e.isPath(item, role) || e.namesFile(item, name)
	}
	return option, name, ok
}

func isDotted(name string) bool {
	name = model.Slashed(name) + "/"
	return strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

// namesFile reports whether a plain word is a path all the same: a well-known server takes it for one, or the project has that file.
func (e *encoder) namesFile(item Item, name string) bool {
	pkg := e.line.Package()
	if pkg.Word != nil && pkg.Word.Node == item.Node {
		return false
	}
	isArgument := slices.ContainsFunc(pkg.Args, func(arg model.Value) bool { return arg.Node == item.Node })
	if server := known.Launched(pkg); isArgument && server != nil && len(server.Positionals) > 0 && server.Positionals[0].Name == "directory" {
		return true
	}
	// A shared target must not depend on the files that one machine happens to have.
	canLook := e.options.Folder != "" && e.spec.server != nil && e.spec.server.HasFile != nil && e.spec.Setting(model.Cwd) == nil
	return canLook && strings.ContainsAny(name, "./") && e.spec.server.HasFile(name)
}

// inProject spells a path so that those which name one file of the project are equal.
func (e *encoder) inProject(value Template) string {
	name := model.Slashed(value.Meaning())
	project := Part{Var: &model.Var{Source: model.ProjectFolder}}
	for _, root := range []string{project.Meaning(), Variable("PWD").Meaning(), e.options.Folder} {
		if root != "" && strings.HasPrefix(name+"/", root+"/") {
			name = "." + name[len(root):]
		}
	}
	return path.Clean(name)
}

// namesFolder reports whether a server knows what it works on without its working folder. That is so if the program lives there,
// or is told of that folder or one in it. A file there, as in "--config ./app.json", says nothing of the rest.
func (e *encoder) namesFolder(cwd Item) bool {
	folder := e.inProject(cwd.Value)
	for _, item := range slices.Concat(e.spec.Items(model.Command), e.spec.Items(model.Args)) {
		name := e.inProject(item.Value)
		isInFolder := strings.HasPrefix(name+"/", folder+"/") || strings.Contains(item.Value.Meaning(), "="+cwd.Value.Meaning())
		isDataFile := name != folder && slices.Contains(dataExtensions, path.Ext(name))
		if isInFolder && !isDataFile {
			return true
		}
	}
	return false
}
