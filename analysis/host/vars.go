package host

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Outcome is what becomes of a variable.
type Outcome uint8

// The outcomes. The zero value makes no claim about the host.
const (
	Unknown Outcome = iota
	AsWritten
	Empty
	DollarAndValue // the host expands what follows the "$"
	Fails
	Expanded
	Tolerated // it may or may not be expanded
	Withheld  // the host expands it to nothing, to keep a credential from the server
	CutShort  // the host ends the default at the first "}"
	Delegated // it is left for the started program to expand
)

// Usage is a set of forms in a set of fields.
type Usage struct {
	Forms model.Form
	In    model.Role
	// Outcome is what an unset variable gives in Vars.Expand, and what the form gives in Vars.Misread.
	Outcome Outcome
}

// Vars says which variables a host expands, and what it does with the rest.
type Vars struct {
	Expand []Usage
	// Tolerate may or may not be expanded: it is neither reported nor written.
	Tolerate []Usage
	// Misread overrides Otherwise, the outcome of a form that is not expanded.
	Misread   []Usage
	Otherwise Outcome
	// Project spells the project folder in a host that lacks ${workspaceFolder}.
	Project string
	// CopiedTo names another host whose file gets each variable untranslated, and cannot read it.
	CopiedTo string
	// Withheld are globs for the names that expand to nothing in a URL or a header.
	Withheld []string
	// WholeName holds the roles in which a value that is just the name of a variable is replaced by it.
	WholeName model.Role
	// WithheldInArgs are the names that expand to nothing in an argument.
	WithheldInArgs []string
	// OwnFolder is the variable that stands for the folder of the plugin that the config belongs to.
	OwnFolder string
	// OwnNames are the other variables that the host sets for a plugin.
	OwnNames []string
	// Asks reports whether a file has the host ask the user for a variable, and keep it. It may be nil.
	Asks func(root *syntax.Node, name string) bool
	// StartsInOwnFolder is set when a plugin's server starts in the plugin's folder, and not in the project.
	StartsInOwnFolder bool
	// InKeys holds the maps whose keys are expanded too, and Twice the fields that are expanded a second time.
	InKeys, Twice model.Role
	// KeysVerified is set when other keys were seen to stay as written.
	KeysVerified bool
	// DefaultIfEmpty is set when a default also replaces an empty value, as in a shell.
	DefaultIfEmpty bool
	// Shell is set when a value is read as a shell reads it: backticks run a command, and a backslash escapes.
	Shell bool
	// OwnEnvIn holds the fields in which the entry's own environment supplies variables too.
	OwnEnvIn model.Role
	// Inherited is set when the way to give a server a variable is to leave it out of the entry.
	Inherited bool
	// OwnFilesOnly is set when the host rejects a config that names a file outside the project.
	OwnFilesOnly bool
	// Refuses returns the effect of a form that the host does not let a file have at all. It may be nil.
	Refuses func(form model.Form, inHeader bool) diag.Effect
	// Slashes is set when the backslashes in a variable's value become slashes.
	Slashes bool
}

func find(usages []Usage, form model.Form, role model.Role) (Usage, bool) {
	for _, usage := range usages {
		if usage.Forms.Has(form) && usage.In.Has(role) {
			return usage, true
		}
	}
	return Usage{}, false
}

// Expands reports whether the host is known to expand one of the forms in that field.
func (v *Vars) Expands(form model.Form, role model.Role) bool {
	_, ok := find(v.Expand, form, role)
	return ok
}

// Reads reports whether the form is expanded or tolerated in that field.
func (v *Vars) Reads(form model.Form, role model.Role) bool {
	_, tolerated := find(v.Tolerate, form, role)
	return tolerated || v.Expands(form, role)
}

// Unset returns what an expanded form gives when its variable is not set.
func (v *Vars) Unset(form model.Form, role model.Role) Outcome {
	usage, _ := find(v.Expand, form, role)
	return usage.Outcome
}

// Fate says what becomes of a variable in that field when it has a value. See [Vars.Unset] for when it has none.
func (v *Vars) Fate(variable model.Var, role model.Role) Outcome {
	form := variable.Form
	misread, isMisread := find(v.Misread, form, role)
	expanded := v.Expands(form, role)
	switch {
	case variable.Delegated:
		return Delegated
	case expanded && variable.Source == model.FromEnv && v.Withholds(variable.Name, role):
		return Withheld
	case expanded:
		return Expanded
	case v.Refuses != nil && v.Refuses(form, role == model.Headers).Fatal():
		return Fails
	case v.Reads(form, role):
		return Tolerated
	case isMisread:
		return misread.Outcome
	case form == model.Nested && v.Expands(model.BracedDefault, role):
		return CutShort
	}
	return v.Otherwise
}

// Supplier returns the member of a server's own environment that gives a variable in that field its value, or nil.
func (v *Vars) Supplier(s *model.Server, variable model.Var, role model.Role) *model.Value {
	if !v.OwnEnvIn.Has(role) || variable.Source != model.FromEnv || !v.Expands(variable.Form, role) {
		return nil
	}
	own := s.Named(model.Env, variable.Name)
	if own != nil && own.Whole() != nil && own.Whole().Name == variable.Name {
		return nil // "TOKEN": "${TOKEN}" only passes the host's own on
	}
	return own
}

// SetsForPlugin reports whether the host itself gives a plugin's variable its value.
func (v *Vars) SetsForPlugin(name string) bool {
	return v.OwnFolder != "" && slices.Contains(append([]string{v.OwnFolder}, v.OwnNames...), name)
}

// IsOwnFolder reports whether a variable stands for the plugin's folder, by any of its names.
func (v *Vars) IsOwnFolder(variable model.Var) bool {
	isFolder := variable.Name == v.OwnFolder || strings.HasSuffix(variable.Name, "PLUGIN_ROOT")
	return variable.Form == model.Plugin && isFolder && v.SetsForPlugin(variable.Name)
}

// Withholds reports whether the host refuses to send that variable in that field.
func (v *Vars) Withholds(name string, role model.Role) bool {
	if len(v.Withheld) == 0 || !role.Has(model.URL|model.Headers) {
		return role == model.Args && slices.Contains(v.WithheldInArgs, name)
	}
	name = strings.TrimPrefix(strings.ToUpper(name), "INPUT_")
	return slices.ContainsFunc(v.Withheld, func(glob string) bool { return Matches(glob, name) })
}

// Spell writes a variable in the host's own syntax for that field. It fails when some of the meaning would be lost.
func (v *Vars) Spell(variable model.Var, role model.Role) (string, bool) {
	name := variable.Name
	first := func(choices ...spelling) (string, bool) {
		for _, choice := range choices {
			if v.Expands(choice.form, role) {
				return choice.text, true
			}
		}
		return "", false
	}
	switch variable.Source {
	case model.FromEnv:
		if !model.IsName(name) || strings.ContainsAny(variable.Default, "{}") {
			return "", false
		}
		if variable.HasDefault {
			return first(spelling{model.BracedDefault, "${" + name + ":-" + variable.Default + "}"})
		}
		return first(spelling{model.Braced, "${" + name + "}"}, spelling{model.EnvColon, "${env:" + name + "}"}, spelling{model.Curly, "{env:" + name + "}"})
	case model.FromInput:
		return first(spelling{model.Prompt, "${input:" + name + "}"})
	case model.FromFile:
		isOutside := strings.HasPrefix(name, "~/") || model.IsAbsolute(name)
		if v.OwnFilesOnly && isOutside {
			return "", false
		}
		return first(spelling{model.CurlyFile, "{file:" + name + "}"}, spelling{model.DollarFile, "${file:" + name + "}"})
	case model.ProjectFolder:
		if v.Project != "" {
			return first(spelling{model.BracedDefault, v.Project})
		}
		return first(spelling{model.Workspace, "${workspaceFolder}"})
	case model.ProjectName:
		return first(spelling{model.PathPart, "${workspaceFolderBasename}"})
	case model.Separator:
		return first(spelling{model.PathPart, "${/}"})
	case model.HomeFolder:
		if text, ok := first(spelling{model.UserHome, "${userHome}"}); ok {
			return text, true
		}
		return v.Spell(model.Var{Source: model.FromEnv, Name: "HOME"}, role)
	}
	return "", false
}

type spelling struct {
	form model.Form
	text string
}

// Unwithheld returns a name like the given one that the host does not withhold in that field.
func (v *Vars) Unwithheld(name string, role model.Role) string {
	for v.Withholds(name, role) {
		name = "MCP_" + name + "_VALUE"
	}
	return name
}

// SecretStore is a file of the project, other than the config, from which a host takes values.
type SecretStore struct {
	Kind StoreKind
	Path string
}

// StoreKind says how a host reads a [SecretStore].
type StoreKind uint8

// The kinds of store. The zero value is none.
const (
	EntryEnvFile  StoreKind = iota + 1 // a dotenv file that an entry names; Path and the server's name make a new one
	SettingsEnv                        // "env" in a JSON file
	ProjectDotEnv                      // one of Layers.EnvFiles, so there is no Path
	FilePerSecret                      // a file for each value, in a folder beside the config
)
