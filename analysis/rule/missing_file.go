package rule

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

var missingFile = &Rule{
	ID:      "missing-file",
	Summary: "A script, folder or file that the entry names is not on this machine.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		if s.Disabled() {
			return
		}
		checkExists(p, s, s.Value(model.EnvFile))
		script := p.script()
		mayGetExtension := script != nil && path.Ext(script.Text) == ""
		if checkExists(p, s, p.startFolder(s)) && !mayGetExtension {
			checkExists(p, s, script)
		}
		checkServedFolder(p, s)
		if line := p.launchLine(); len(line) > 0 {
			if option := line[0].Option(pathOptions[line[0].Program]); option != nil && option.ValueWord != option.Word {
				checkExists(p, s, option.ValueWord)
			}
		}
		for value := range p.values(s, model.Expandable) {
			for _, v := range value.Vars {
				if v.Source != model.FromFile || !v.Expanded() || strings.Contains(v.Name, "{") || p.Files.MayExist(path.Dir(p.Path), v.Name) {
					continue
				}
				r := p.Note(value.Node, "the file %s does not exist on this machine", diag.Quote(v.Name)).Within(v.Start, v.End)
				if p.Host.Vars.Unset(v.Form, value.Role) == host.Fails {
					r.Advise("%s rejects the whole config without it", p.Host.Name)
				}
			}
		}
	},
}

// pathOptions holds each launcher's option whose path must exist.
var pathOptions = map[string]string{"docker": "--env-file", "podman": "--env-file", "uv": "--project"}

// checkServedFolder is for a well-known server that is given folders to serve, and has nothing if none is there.
func checkServedFolder(p *Pass, s *model.Server) {
	l := p.entry.launch
	if l == nil || l.Server == nil || p.launchLine().Container() != nil || slices.ContainsFunc(p.launchLine(), isWSL) {
		return
	}
	wanted, given := l.Server.Positionals, l.Arguments.Positionals
	mayExist := func(folder *model.Value) bool {
		return !model.IsAbsolute(folder.Text) || len(folder.Vars) > 0 || p.Files.MayExist(p.Root, folder.Text)
	}
	if len(wanted) > 0 && wanted[0].Name == "directory" && len(given) > 0 && !slices.ContainsFunc(given, mayExist) {
		checkExists(p, s, given[0])
	}
}

// checkExists reports whether a path, which may be nil, is free of findings.
func checkExists(p *Pass, s *model.Server, value *model.Value) bool {
	if value == nil || p.Claimed(value.Node) {
		return value == nil
	}
	name, isKnown := p.pathOf(s, value)
	if !isKnown || p.Files.MayExist(p.Root, name) {
		return true
	}
	p.Note(value.Node, "the path %s does not exist on this machine", quotePath(name)).Advise("correct it, or create or build what it names")
	return false
}

// quotePath does not cut a path short, since its end says most.
func quotePath(name string) string { return strconv.Quote(secret.Hide("", name)) }

// pathOf works out the path that a value stands for, which is absolute or starts from the project. It reports false where it cannot.
func (p *Pass) pathOf(s *model.Server, value *model.Value) (string, bool) {
	// Only a project's file has a folder to start from.
	inProject := !p.User && p.File.Path != ""
	if len(value.Vars) > 0 {
		v := value.Vars[0]
		rest := value.Text[v.End:]
		switch {
		case len(value.Vars) > 1 || v.Start > 0 || !v.Expanded():
		case v.Source == model.ProjectFolder:
			return path.Clean("." + rest), inProject
		case v.Source == model.HomeFolder && strings.HasPrefix(rest, "/"):
			return "~" + rest, true
		}
		return "", false
	}
	if model.IsAbsolute(value.Text) {
		return value.Text, true
	}
	folder := p.startFolder(s)
	if folder == nil || folder.Node == value.Node || value.Role == model.EnvFile {
		return path.Clean(value.Text), inProject && !strings.HasPrefix(value.Text, "~")
	}
	start, isKnown := p.pathOf(s, folder)
	return path.Join(start, value.Text), isKnown && value.Role == model.Args
}

// startFolder returns the value that names where the script is run, or nil.
func (p *Pass) startFolder(s *model.Server) *model.Value {
	if line := p.launchLine(); len(line) > 0 && line[0].Program == "uv" {
		args := s.Values(model.Args)
		args = args[:max(0, len(args)-len(line[0].Args))] // the rest are the server's
		if i := slices.IndexFunc(args, func(arg model.Value) bool { return arg.Text == "--directory" }); i >= 0 && i+1 < len(args) {
			return &args[i+1]
		}
	}
	return s.Value(model.Cwd)
}

var (
	scriptRunners    = strings.Fields("tsx ts-node vite-node deno java dotnet fastmcp mcp")
	scriptExtensions = strings.Fields(".js .mjs .cjs .ts .mts .py .jar .dll")
)

// script returns the file that the line runs on this machine, also behind a runner such as "npx tsx" or "uv run", or nil.
func (p *Pass) script() *model.Value {
	line := p.launchLine()
	mayMove := func(c model.Call) bool { return c.Terminal != 0 || c.Steps != nil || c.Inner || isWSL(c) }
	hasHiddenFolder := func(arg model.Value) bool { return hasAnyPrefix(arg.Text, "--directory=", "--prefix", "--cwd") }
	if script := line.Script(); script != nil || len(line) == 0 || slices.ContainsFunc(line, mayMove) {
		return script
	}
	last := line.Last()
	isRunner := slices.Contains(scriptRunners, cmp.Or(line.Package().Name, last.Program))
	isRunByUV := len(line) > 1 && line[0].Program == "uv"
	runsScript := isRunner || isRunByUV
	if !runsScript || slices.ContainsFunc(p.entry.server.Values(model.Args), hasHiddenFolder) {
		return nil
	}
	words := []*model.Value{last.Word, last.Operand}
	for i := 0; isRunner && i < len(last.Args); i++ {
		words = append(words, &last.Args[i])
	}
	for _, word := range words {
		if word != nil && slices.Contains(scriptExtensions, path.Ext(word.Text)) && !containsAny(word.Text, "://", "=", "npm:", "jsr:") {
			return word
		}
	}
	return nil
}
