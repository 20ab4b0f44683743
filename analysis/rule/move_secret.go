package rule

import (
	"cmp"
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// secretMove takes a secret out of a config, and puts it into a file that the host reads and git ignores.
type secretMove struct {
	*Pass
	server *model.Server
	value  *model.Value
	// place is the part of the value that gives way to the variable.
	place          syntax.Span
	variable, text string
	config         *syntax.Editor
}

// moveSecret plans the move, if the host has such a file for this field and it can take the value.
func (p *Pass) moveSecret(s *model.Server, value *model.Value, place syntax.Span, variable, text string) (diag.ProjectFix, bool) {
	isOwnFile := p.File.Path != "" && !p.User && len(p.Tree.Problems) == 0 && len(p.Files.Linked(p.Document)) == 0
	if !isOwnFile {
		return diag.ProjectFix{}, false
	}
	m := secretMove{p, s, value, place, variable, text, p.Tree.Edit()}
	var store diag.FileEdit
	switch p.Host.Secrets.Kind {
	case host.EntryEnvFile:
		store = m.toEnvFile()
	case host.SettingsEnv:
		store = m.toSettings()
	case host.ProjectDotEnv:
		store = m.toDotEnv()
	case host.FilePerSecret:
		store = m.toOwnFile()
	}
	edits, err := m.config.Edits()
	label := project.Relative(p.Root, store.Path)
	isLink := p.Files.RealPath(store.Path) != path.Join(p.Files.RealPath(p.Root), label)
	if store.Path == "" || err != nil || len(edits) == 0 || losesComment(p.Tree, edits) || isLink || p.Files.Tracked(store.Path) {
		return diag.ProjectFix{}, false
	}
	store.Private = true
	fix := diag.ProjectFix{Title: "Move the secret to " + label, Files: []diag.FileEdit{store, {Path: p.Path, Edits: edits}}}
	if !p.Files.GitIgnored(store.Path) {
		fix.Title += ", and have git ignore that"
		fix.Files = append([]diag.FileEdit{m.ignore(store.Path)}, fix.Files...)
	}
	return fix, true
}

// toEnvFile gives each server a file of its own, since it gets all that the file holds.
func (m secretMove) toEnvFile() diag.FileEdit {
	key, _ := m.Host.Key(model.EnvFile)
	isWhole := strings.TrimSpace(m.value.Text) == m.text
	if m.value.Role != model.Env || !isWhole || !model.IsName(m.value.Name) || m.server.Transport != model.Stdio {
		return diag.FileEdit{}
	}
	folder, _ := m.Host.Vars.Spell(model.Var{Source: model.ProjectFolder}, model.EnvFile)
	name := m.Host.Secrets.Path + host.Replace(m.server.Name, "_-", '-')
	if field := m.server.Node.Get(key.Path); field == nil {
		m.config.Add(m.server.Node, key.Path, folder+"/"+name)
	} else if name = strings.TrimPrefix(field.Str(), folder+"/"); name == field.Str() || len(model.Scan(name)) > 0 {
		return diag.FileEdit{}
	}
	if env := m.value.Node.Parent; len(env.Children) == 1 {
		m.config.Remove(env)
	} else {
		m.config.Remove(m.value.Node)
	}
	return m.define(path.Join(m.Root, name), m.value.Name)
}

func (m secretMove) toSettings() diag.FileEdit {
	// The host takes these settings for itself too, and would sign in with a variable of one of its own names.
	m.variable = m.Host.Vars.Unwithheld(m.variable, model.Headers)
	m.refer(model.Var{Source: model.FromEnv, Name: m.variable})
	name := path.Join(m.Root, m.Host.Secrets.Path)
	text, _ := m.Files.Read(name)
	tree := syntax.ParseJSON(text)
	env := tree.Root.Get("env")
	isSound := len(tree.Problems)+len(tree.Comments)+len(tree.TrailingCommas) == 0 && (tree.Root == nil || tree.Root.Is(syntax.Object))
	if old := env.Get(m.variable); !isSound || env != nil && !env.Is(syntax.Object) || old != nil && old.Text != m.text {
		return diag.FileEdit{}
	} else if old != nil {
		return diag.FileEdit{Path: name}
	}
	e := tree.Edit()
	put(e, tree.Root, []string{"env", m.variable}, m.text)
	edits, err := e.Edits()
	if err != nil {
		return diag.FileEdit{}
	}
	return diag.FileEdit{Path: name, Edits: edits}
}

// toDotEnv minds that the host reads only the first such file on the way up, which a new one must not hide.
func (m secretMove) toDotEnv() diag.FileEdit {
	m.refer(model.Var{Source: model.FromEnv, Name: m.variable})
	name := m.Files.Nearest(m.Root, m.Host.Secrets.Path, m.Host.Vars.DotEnv)
	if name = cmp.Or(name, path.Join(m.Root, m.Host.Vars.DotEnv)); !project.Contains(m.Root, name) {
		return diag.FileEdit{}
	}
	return m.define(name, m.variable)
}

func (m secretMove) toOwnFile() diag.FileEdit {
	relative := path.Join(m.Host.Secrets.Path, m.variable)
	m.refer(model.Var{Source: model.FromFile, Name: relative})
	name := path.Join(path.Dir(m.Path), relative)
	if old, err := m.Files.Read(name); err != nil {
		return diag.FileEdit{Path: name, Edits: []syntax.Edit{{Text: m.text + "\n"}}}
	} else if strings.TrimSpace(old) == m.text {
		return diag.FileEdit{Path: name}
	}
	return diag.FileEdit{}
}

// refer writes a variable in the place of the secret.
func (m secretMove) refer(v model.Var) {
	if text, ok := m.Host.Vars.Spell(v, m.value.Role); ok {
		m.config.Splice(m.Tree.Inner(m.value.Node, m.place.Start, m.place.End), text)
	}
}

// define adds the secret to a dotenv file. Parsers differ on escapes, so it takes only a value that needs none.
func (m secretMove) define(name, variable string) diag.FileEdit {
	line := variable + "=" + m.text
	if strings.ContainsAny(m.text, " \t#\"`\\$") {
		line = variable + "='" + m.text + "'"
	}
	if strings.ContainsAny(m.text, "'\r\n") {
		return diag.FileEdit{}
	}
	text, _ := m.Files.Read(name)
	for old := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(old), "export "), "=")
		if strings.TrimSpace(key) != variable {
			continue
		}
		if strings.Trim(value, ` "'`) != m.text {
			return diag.FileEdit{}
		}
		return diag.FileEdit{Path: name}
	}
	return m.appendLine(name, line)
}

// ignore adds a file to the nearest .gitignore, which has the last word on it.
func (m secretMove) ignore(name string) diag.FileEdit {
	folder := path.Dir(name)
	for folder != m.Root && !m.Files.Exists(path.Join(folder, ".gitignore")) {
		folder = path.Dir(folder)
	}
	return m.appendLine(path.Join(folder, ".gitignore"), "/"+project.EscapeGlob(project.Relative(folder, name)))
}

func (m secretMove) appendLine(name, line string) diag.FileEdit {
	text, _ := m.Files.Read(name)
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		line = newline + line
	}
	return diag.FileEdit{Path: name, Edits: []syntax.Edit{{Span: syntax.Span{Start: len(text), End: len(text)}, Text: line + newline}}}
}
