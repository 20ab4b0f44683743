package check

import (
	"cmp"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
	"path"
	"strings"
)

// ProjectFix is a repair that changes other files too. Only an editor offers one, and [Checker.Fix] never applies it.
type ProjectFix struct {
	Title string
	// Note is what the user should know once it is done.
	Note string
	// Root is the folder that no change leads out of.
	Root    string
	Changes []plan.Change
}

// MayHaveProjectFix reports whether [Checker.ProjectFix] is worth asking about a finding.
func MayHaveProjectFix(f diag.Finding) bool { return f.Secret != nil }

// ProjectFix plans such a repair for the finding that a file has now with the same rule and span as this one.
// It fails when there is none that can be made.
func (c Checker) ProjectFix(path string, finding diag.Finding) (ProjectFix, bool) {
	d, err := c.Files.Open(path)
	if err != nil {
		return ProjectFix{}, false
	}
	for _, f := range rule.CheckFile(c.Files, d, rule.Options{Local: c.Local}) {
		if f.Rule != finding.Rule || f.Span != finding.Span || !MayHaveProjectFix(f) {
			continue
		}
		title, edits := moveSecret(c.Files, d, f)
		changes, err := plan.Planner{Files: c.Files}.Fix(d, edits)
		note := "Only " + d.Host.Name + " reads the value there. Any other host that has this server needs it in its own environment."
		return ProjectFix{Title: title, Note: note, Root: d.Root, Changes: changes}, len(edits) > 0 && err == nil
	}
	return ProjectFix{}, false
}

// secretMove takes a secret out of a config, and puts it into a file that the host reads and git ignores.
type secretMove struct {
	*project.Document
	diag.Secret
	Files  *project.Project
	server *model.Server
	value  *model.Value
	// text is the secret itself.
	text   string
	config *syntax.Editor
}

// moveSecret plans the move, if the host has such a file for this field and it can take the value.
func moveSecret(files *project.Project, d *project.Document, f diag.Finding) (title string, edits []plan.FileEdit) {
	isOwnFile := d.File.Path != "" && !d.User && len(d.Tree.Problems) == 0 && len(files.Linked(d)) == 0
	s, value := valueAt(d, f.Node)
	if !isOwnFile || value == nil {
		return "", nil
	}
	text := value.Text[f.Secret.Match.Start:f.Secret.Match.End]
	m := secretMove{Document: d, Secret: *f.Secret, Files: files, server: s, value: value, text: text, config: d.Tree.Edit()}
	var store plan.FileEdit
	switch d.Host.Secrets.Kind {
	case host.EntryEnvFile:
		store = m.toEnvFile()
	case host.SettingsEnv:
		store = m.toSettings()
	case host.ProjectDotEnv:
		store = m.toDotEnv()
	case host.FilePerSecret:
		store = m.toOwnFile()
	}
	config, err := m.config.Edits()
	label := project.Relative(d.Root, store.Path)
	isLink := files.RealPath(store.Path) != path.Join(files.RealPath(d.Root), label)
	if err != nil || len(config) == 0 || rule.LosesComment(d.Tree, config) {
		return "", nil
	}
	if store.Path == "" || isLink || files.Tracked(store.Path) {
		return "", nil
	}
	store.Private = true
	title = "Move the secret to " + label
	if !files.GitIgnored(store.Path) {
		title += ", and have git ignore that"
		edits = append(edits, m.ignore(store.Path))
	}
	return title, append(edits, store, plan.FileEdit{Path: d.Path, Edits: config})
}

func valueAt(d *project.Document, n *syntax.Node) (*model.Server, *model.Value) {
	for _, s := range d.Servers {
		for value := range s.Strings(model.Expandable) {
			if value.Node == n {
				return s, value
			}
		}
	}
	return nil, nil
}

// toEnvFile gives each server a file of its own, since it gets all that the file holds.
func (m secretMove) toEnvFile() plan.FileEdit {
	key, _ := m.Host.Key(model.EnvFile)
	isWhole := strings.TrimSpace(m.value.Text) == m.text
	if m.value.Role != model.Env || !isWhole || !model.IsName(m.value.Name) || m.server.Transport != model.Stdio {
		return plan.FileEdit{}
	}
	folder, _ := m.Host.Vars.Spell(model.Var{Source: model.ProjectFolder}, model.EnvFile)
	name := m.Host.Secrets.Path + host.Replace(m.server.Name, "_-", '-')
	if field := m.server.Node.Get(key.Path); field == nil {
		m.config.Add(m.server.Node, key.Path, folder+"/"+name)
	} else if named, ok := strings.CutPrefix(field.Str(), folder+"/"); ok && len(model.Scan(named)) == 0 {
		name = named
	} else {
		return plan.FileEdit{}
	}
	rule.RemoveFromMap(m.config, m.value.Node)
	return m.define(path.Join(m.Root, name), m.value.Name)
}

func (m secretMove) toSettings() plan.FileEdit {
	// Claude Code takes these settings for itself too, and would sign in with a variable such as ANTHROPIC_API_KEY.
	m.Variable = m.Host.Vars.Unwithheld(m.Variable, model.Headers)
	m.refer(model.Var{Source: model.FromEnv, Name: m.Variable})
	name := path.Join(m.Root, m.Host.Secrets.Path)
	text, _ := m.Files.Read(name)
	tree := syntax.ParseJSON(text)
	env := tree.Root.Get("env")
	isStrictJSON := len(tree.Problems)+len(tree.Comments)+len(tree.TrailingCommas) == 0
	if !isStrictJSON || !mayTakeMember(tree.Root) || !mayTakeMember(env) {
		return plan.FileEdit{}
	}
	e := tree.Edit()
	switch old := env.Get(m.Variable); {
	case old != nil && old.Text == m.text:
		return plan.FileEdit{Path: name}
	case old != nil:
		return plan.FileEdit{}
	case env == nil:
		e.Add(tree.Root, "env", syntax.Members{{Key: m.Variable, Value: m.text}})
	default:
		e.Add(env, m.Variable, m.text)
	}
	edits, err := e.Edits()
	if err != nil {
		return plan.FileEdit{}
	}
	return plan.FileEdit{Path: name, Edits: edits}
}

func mayTakeMember(n *syntax.Node) bool { return n == nil || n.Is(syntax.Object) }

// toDotEnv minds that the host reads only the first such file on the way up, which a new one must not hide.
func (m secretMove) toDotEnv() plan.FileEdit {
	m.refer(model.Var{Source: model.FromEnv, Name: m.Variable})
	setup := layer.Loader{Files: m.Files, User: m.Files}.Find(m.Host, m.Root)
	existing, _ := setup.EnvFile()
	name := cmp.Or(existing, path.Join(m.Root, setup.Layers.EnvFiles[0].String()))
	if !project.Contains(m.Root, name) {
		return plan.FileEdit{}
	}
	return m.define(name, m.Variable)
}

func (m secretMove) toOwnFile() plan.FileEdit {
	relative := path.Join(m.Host.Secrets.Path, m.Variable)
	m.refer(model.Var{Source: model.FromFile, Name: relative})
	name := path.Join(path.Dir(m.Path), relative)
	if old, err := m.Files.Read(name); err != nil {
		return plan.FileEdit{Path: name, Edits: []syntax.Edit{{Text: m.text + "\n"}}}
	} else if strings.TrimSpace(old) == m.text {
		return plan.FileEdit{Path: name}
	}
	return plan.FileEdit{}
}

// refer writes a variable in the place of the secret.
func (m secretMove) refer(v model.Var) {
	if text, ok := m.Host.Vars.Spell(v, m.value.Role); ok {
		m.config.Splice(m.Tree.Inner(m.value.Node, m.Replaced.Start, m.Replaced.End), text)
	}
}

// define adds the secret to a dotenv file. Parsers differ on escapes, so it takes only a value that needs none.
func (m secretMove) define(name, variable string) plan.FileEdit {
	line := variable + "=" + m.text
	if strings.ContainsAny(m.text, " \t#\"`\\$") {
		line = variable + "='" + m.text + "'"
	}
	if strings.ContainsAny(m.text, "'\r\n") {
		return plan.FileEdit{}
	}
	text, _ := m.Files.Read(name)
	old, isDefined := launch.ParseEnvFile(text, !m.Host.Process.OneLineEnvValues)[variable]
	switch {
	case !isDefined:
		return m.appendLine(name, line)
	case old == m.text:
		return plan.FileEdit{Path: name}
	}
	return plan.FileEdit{}
}

// ignore adds a file to the nearest .gitignore, which has the last word on it.
func (m secretMove) ignore(name string) plan.FileEdit {
	folder := path.Dir(name)
	for folder != m.Root && !m.Files.Exists(path.Join(folder, ".gitignore")) {
		folder = path.Dir(folder)
	}
	return m.appendLine(path.Join(folder, ".gitignore"), "/"+project.EscapeGlob(project.Relative(folder, name)))
}

func (m secretMove) appendLine(name, line string) plan.FileEdit {
	text, _ := m.Files.Read(name)
	return plan.FileEdit{Path: name, Edits: []syntax.Edit{plan.AppendLine(text, line)}}
}
