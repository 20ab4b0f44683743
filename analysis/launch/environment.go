package launch

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// variables is an environment: NAME=value, by the name as the system compares it.
type variables map[string]string

func fold(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

func variablesOf(list []string) variables {
	v := variables{}
	for _, variable := range list {
		name, value, _ := strings.Cut(variable, "=")
		v.set(name, value)
	}
	return v
}

func (v variables) set(name, value string) {
	if name != "" {
		v[fold(name)] = name + "=" + value
	}
}

func (v variables) lookup(name string) (string, bool) {
	_, value, ok := strings.Cut(v[fold(name)], "=")
	return value, ok
}

func (v variables) list() []string { return slices.Sorted(maps.Values(v)) }

func (v variables) inherited(inheritance host.Inheritance) variables {
	env := maps.Clone(v)
	maps.DeleteFunc(env, func(name, _ string) bool { return !inheritance.Passes(name) })
	return env
}

// scope is what the servers of one file share.
type scope struct {
	*project.Document
	around    Environment
	variables variables
	// fromFiles are those of the variables that have their value from the host's own files.
	fromFiles variables
	// inheritedSecrets are those in the environment, which a server may print although its entry does not name them.
	inheritedSecrets []string
}

func newScope(d *project.Document, around Environment) *scope {
	s := &scope{Document: d, around: around, variables: variablesOf(around.Variables), fromFiles: variablesOf(around.FromFiles)}
	if !around.BeatsShell {
		maps.DeleteFunc(s.fromFiles, func(name, _ string) bool { return s.variables[name] != "" })
	}
	maps.Copy(s.variables, s.fromFiles)
	for _, variable := range s.variables.list() {
		name, value, _ := strings.Cut(variable, "=")
		s.inheritedSecrets = append(s.inheritedSecrets, secret.Suspects(name, value)...)
	}
	return s
}

func (s *scope) read(name string) (string, error) {
	if s.around.ReadFile == nil {
		return "", errors.ErrUnsupported
	}
	content, err := s.around.ReadFile(name)
	return string(content), err
}

// ownFolder is the folder of the config, as the system spells it.
func (s *scope) ownFolder() string { return s.onSystem(path.Dir(s.Path)) }

func (s *scope) pluginFolder() string { return s.onSystem(cmp.Or(s.PluginFolder, s.Root)) }

func (s *scope) onSystem(name string) string {
	relative, _ := filepath.Rel(filepath.FromSlash(s.Root), filepath.FromSlash(name)) // both are paths of one file system
	return filepath.Join(s.around.Root, relative)
}

// setEnv gives the server its environment.
func (r *resolver) setEnv(env variables) {
	r.Env = env.list()
	for name, variable := range r.fromFiles {
		if env[name] == variable {
			r.noteUse(name)
		}
	}
}

// noteUse has a variable named in the summary and its value masked, if it comes from the host's own files.
func (r *resolver) noteUse(name string) {
	if value, ok := r.fromFiles.lookup(name); ok {
		r.usedFromFiles[fold(name)] = r.fromFiles[fold(name)]
		r.conceal(value)
	}
}

func (r *resolver) serverEnvironment() variables {
	process := &r.Host.Process
	env := r.variables.inherited(process.Inherits)
	env.set(process.ProjectVariable, r.around.Root)
	for _, name := range r.server.Values(model.EnvNames) {
		r.passOn(env, name.Text)
	}
	for name, value := range r.envFile() {
		env.set(name, value)
		r.conceal(value)
	}
	for _, entry := range r.server.Values(model.Env) {
		name := r.expandKey(&entry)
		value := r.expand(&entry)
		if r.Host.Vars.WholeName.Has(model.Env) {
			if named, ok := r.variable(entry.Text); ok {
				value = named
			}
		}
		if inherited, ok := r.variables.lookup(name); ok && process.AppendsPath && fold(name) == "PATH" {
			r.noteUse(name)
			value = inherited + string(filepath.ListSeparator) + value
		}
		if !slices.Contains(process.DroppedEnv, strings.ToUpper(name)) {
			env.set(name, value)
		}
	}
	if field := r.server.Field(model.Env); field != nil {
		for entry := range field.Node.Members() {
			if entry.Kind == syntax.Null {
				delete(env, fold(entry.Key))
			}
		}
	}
	return env
}

func (r *resolver) passOn(env variables, name string) {
	if value, ok := r.variable(name); ok {
		env.set(name, value)
	}
}

func (r *resolver) envFile() map[string]string {
	written := r.server.Value(model.EnvFile)
	if written == nil || written.Text == "" {
		return nil
	}
	name := r.expand(written)
	if !filepath.IsAbs(name) && r.Host.Process.Unanchored.Has(model.EnvFile) {
		r.fail("%s does not look for the environment file %s in the project", r.Host.Name, quoted(written.Text))
		return nil
	}
	text, err := r.read(within(r.around.Root, name))
	if err != nil {
		r.fail("its environment file %s cannot be read", quoted(written.Text))
		return nil
	}
	return ParseEnvFile(text, !r.Host.Process.OneLineEnvValues)
}

func (r *resolver) helperEnvironment() variables {
	helper := r.Host.Process.Helper
	inheritance := r.Host.Process.Inherits
	if helper.NoSecrets {
		inheritance = host.InheritsNoSecrets
	}
	env := r.variables.inherited(inheritance)
	env.set(helper.NameVariable, r.Name)
	env.set(helper.URLVariable, r.URL)
	if helper.NamesKey != "" {
		for _, name := range r.server.Node.Get(helper.NamesKey).Items() {
			r.passOn(env, name.Str())
		}
	}
	return env
}

// unsetVariables lists the variables that the server uses and that have neither a value nor a default.
func (r *resolver) unsetVariables() []string {
	needs, _ := Needs(r.server, model.Expandable&^model.OAuth)
	return slices.DeleteFunc(needs, func(name string) bool {
		_, isSet := r.variables.lookup(name)
		return isSet || !model.IsName(name)
	})
}
