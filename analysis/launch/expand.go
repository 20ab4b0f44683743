package launch

import (
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// expand returns what the host makes of a value, which may be nil.
func (r *resolver) expand(value *model.Value) string {
	if value == nil {
		return ""
	}
	text := r.substitute(value.Text, value.Vars, value.Role)
	if r.Host.Vars.Twice.Has(value.Role) && text != value.Text {
		text = r.expandText(text, value.Role)
	}
	return text
}

func (r *resolver) expandKey(value *model.Value) string {
	return r.substitute(value.Name, value.NameVars, value.Role)
}

func (r *resolver) expandText(text string, role model.Role) string {
	return r.substitute(text, r.Host.Vars.Scan(text), role)
}

func (r *resolver) substitute(text string, vars []model.Var, role model.Role) string {
	var out strings.Builder
	at := 0
	for _, v := range vars {
		out.WriteString(r.Host.Vars.Unescape(text[at:v.Start]))
		out.WriteString(r.replacement(v, text[v.Start:v.End], role))
		at = v.End
	}
	return out.String() + r.Host.Vars.Unescape(text[at:])
}

// presumed are the forms that are given their values where a host may or may not expand them.
const presumed = model.EnvColon | model.Prompt | model.Workspace | model.UserHome | model.PathPart

func (r *resolver) replacement(v model.Var, written string, role model.Role) string {
	vars := &r.Host.Vars
	isWindowsForm := v.Form == model.Percent && runtime.GOOS == "windows"
	likely := v.Form.Has(presumed) || isWindowsForm
	fate := vars.Fate(v, role)
	switch {
	case fate == host.Delegated:
		return written
	case fate == host.Withheld:
		return ""
	case vars.Supplier(r.server, v, role) != nil:
		value := r.expand(vars.Supplier(r.server, v, role))
		r.conceal(value)
		return value
	case fate == host.Expanded, fate == host.Tolerated && likely:
		return r.valueOf(v, written, role)
	case fate == host.CutShort:
		// The host's default ends at the first brace, and the rest is text.
		end := strings.IndexByte(written, '}')
		v.Form = model.BracedDefault
		v.Default = written[len("${"+v.Name+":-"):end]
		return r.fromEnvironment(v, written, role) + written[end+1:]
	case written == "${"+v.Name+"}" && model.IsName(v.Name) && vars.Expands(model.Braced, role):
		// Another host's built-in is an ordinary variable here.
		v.Form = model.Braced
		return r.fromEnvironment(v, written, role)
	}
	switch fate {
	case host.Empty:
		return ""
	case host.DollarAndValue:
		return "$" + r.expandText(written[1:], role)
	case host.Fails:
		r.reject("%s cannot be expanded", quoted(written))
	}
	// A host that substitutes in the file's text also finds its own form inside another.
	if at := strings.Index(written, "{env:"); at > 0 && r.Host.Syntax.Substitutes {
		return written[:at] + r.expandCurly(written[at:], role)
	}
	return written
}

func (r *resolver) expandCurly(text string, role model.Role) string {
	return r.substitute(text, slices.DeleteFunc(model.Scan(text), func(v model.Var) bool { return v.Form != model.Curly }), role)
}

// valueOf returns the value of a variable in a form that the host expands.
func (r *resolver) valueOf(v model.Var, written string, role model.Role) string {
	if r.Host.Vars.IsOwnFolder(v) {
		return r.pluginFolder()
	}
	switch v.Source {
	case model.FromEnv:
		return r.fromEnvironment(v, written, role)
	case model.FromInput:
		return r.fromInput(v.Name)
	case model.FromFile:
		return r.fromFile(v, written, role)
	case model.ProjectFolder:
		if v.HasDefault && !r.Host.Vars.Expands(model.Plugin, role) {
			return r.fromEnvironment(v, written, role)
		}
		return r.around.Root
	case model.ProjectName:
		return filepath.Base(r.around.Root)
	case model.HomeFolder:
		return r.around.Home
	case model.Separator:
		return string(filepath.Separator)
	}
	value, ok := r.variable(v.Name)
	if !ok && r.Skip == "" {
		r.Skip = "only the host itself knows the value of " + quoted(written)
	}
	return value
}

// variable looks a name up, and keeps its value out of every output.
func (r *resolver) variable(name string) (string, bool) {
	value, ok := r.variables.lookup(name)
	r.noteUse(name)
	r.conceal(value)
	return value, ok
}

func (r *resolver) conceal(value string) {
	if value != "" && !slices.Contains(r.Secrets, value) {
		r.Secrets = append(r.Secrets, value)
	}
}

func (r *resolver) fromEnvironment(v model.Var, written string, role model.Role) string {
	vars := &r.Host.Vars
	value, ok := r.variable(v.Name)
	countsAsUnset := value == "" && vars.DefaultIfEmpty
	switch {
	case v.HasDefault && !ok, v.HasDefault && countsAsUnset:
		return v.Default
	case !ok:
		return r.unset(v, written, role, "the variable "+quoted(v.Name)+" is not set")
	case vars.Slashes:
		value = model.Slashed(value)
	case r.Host.Syntax.Substitutes:
		// The value lands in the file's text unescaped.
		if json.Unmarshal([]byte(`"`+value+`"`), &value) != nil {
			r.reject("the value of %s holds a quote, a backslash or a line break", quoted(v.Name))
		}
	}
	r.conceal(value)
	return value
}

func (r *resolver) unset(v model.Var, written string, role model.Role, fault string) string {
	switch r.Host.Vars.Unset(v.Form, role) {
	case host.Empty:
		return ""
	case host.Fails:
		r.reject("%s", fault)
	}
	return written
}

func (r *resolver) fromInput(id string) string {
	value, ok := r.around.Inputs[id]
	if fallback := r.Inputs[id].Get("default"); !ok && fallback != nil {
		value, ok = fallback.Text, true
	}
	if !ok {
		r.fail("the input %s has no value", quoted(id))
	}
	r.conceal(value)
	return value
}

func (r *resolver) fromFile(v model.Var, written string, role model.Role) string {
	name := r.expandCurly(v.Name, role)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = filepath.Join(r.around.Home, rest)
	}
	text, err := r.read(within(r.ownFolder(), name))
	if err != nil {
		return r.unset(v, written, role, "the file "+quoted(v.Name)+" cannot be read")
	}
	text = strings.TrimSpace(text)
	r.conceal(text)
	return text
}
