package assist

import (
	"sort"

	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// variableAt returns the variable of a string that the cursor is on.
func (f *File) variableAt(n *syntax.Node, vars []model.Var, offset int) (model.Var, syntax.Span, bool) {
	spanOf := func(i int) syntax.Span { return f.Tree.Inner(n, vars[i].Start, vars[i].End) }
	i := sort.Search(len(vars), func(i int) bool { return spanOf(i).Start > offset }) - 1
	if i < 0 || !spanOf(i).Contains(offset) {
		return model.Var{}, syntax.Span{}, false
	}
	return vars[i], spanOf(i), true
}

func (f *File) describeVariable(v model.Var, value *model.Value) string {
	if v.Doubtful {
		return "" // it may be part of a password
	}
	vars, name := &f.Host.Vars, f.Host.Name
	meaning := f.meaningOf(v)
	switch fate := vars.Fate(v, value.Role); {
	case fate == host.Delegated:
		return paragraphs(meaning, "It is left for the started program to expand.")
	case f.Host == host.Generic:
		return paragraphs(meaning, "Whether this form is expanded depends on the host.")
	case v.Foreign:
		advice := ""
		if spelt, ok := vars.Spell(model.Var{Source: v.Source, Name: v.Name}, value.Role); ok {
			advice = " Its own spelling is " + code(secret.Redact(spelt)) + "."
		}
		return paragraphs(meaning, misreadings(name)[fate]+advice, f.docsLink())
	case fate == host.Withheld:
		return paragraphs(meaning, name+" keeps this credential from the server: here it always expands to nothing. Use another name.", f.docsLink())
	case fate == host.Tolerated:
		return paragraphs(meaning, "Whether "+name+" expands this here is not known.", f.docsLink())
	}
	return paragraphs(meaning, f.whenUnset(v, value.Role, value.Name), f.docsLink())
}

func misreadings(name string) map[host.Outcome]string {
	return map[host.Outcome]string{
		host.Unknown:        name + " is not known to expand this form here.",
		host.AsWritten:      name + " does not expand this form here, and passes it on as written.",
		host.Empty:          name + " does not read this form here, and replaces it with nothing.",
		host.DollarAndValue: name + " expands only what follows the `$`, which stays before the value.",
		host.CutShort:       name + " ends this at its first `}`, and adds the rest to the value.",
		host.Fails:          name + " cannot expand this, and the server does not start.",
	}
}

func (f *File) meaningOf(v model.Var) string {
	name := code(secret.Redact(v.Name))
	switch v.Source {
	case model.FromEnv:
		return "The environment variable " + name + "."
	case model.FromFile:
		return "The contents of the file " + name + "."
	case model.FromInput:
		if description := f.Inputs[v.Name].Get("description").Str(); description != "" {
			return "The input " + name + ": " + prose(secret.Redact(description))
		}
		return "The input " + name + "."
	case model.ProjectFolder:
		return "The project folder."
	case model.ProjectName:
		return "The name of the project folder."
	case model.HomeFolder:
		return "The user's home folder."
	case model.Separator:
		return "The system's path separator."
	}
	if own := f.Host.Vars.OwnFolder; v.Form == model.Plugin && v.Name == own {
		return "The folder of this file."
	}
	if v.Form.Has(model.Editor | model.Plugin) {
		return "A value that only the editor or the host has."
	}
	return ""
}

// whenUnset says where the host gets the value of a variable that it expands, and what it does without one.
func (f *File) whenUnset(v model.Var, role model.Role, key string) string {
	vars, name := &f.Host.Vars, f.Host.Name
	switch {
	case v.Source == model.FromInput && f.Inputs[v.Name] == nil:
		return "This file defines no such input."
	case v.Source == model.FromInput:
		return name + " asks for it when the server first starts, and stores the answer."
	case v.Source == model.FromFile:
		return "If it cannot be read, " + f.outcome(vars.Unset(v.Form, role))
	case v.Source != model.FromEnv && !v.HasDefault:
		return ""
	}
	source := name + " takes it from its own environment"
	if files := host.LayersOf(f.Host).EnvFiles; len(files) > 0 {
		source += " or from " + code(files[0].String())
	}
	fallback := code(secret.Hide(key, secret.Hide(v.Name, v.Default)))
	switch {
	case v.HasDefault && vars.DefaultIfEmpty:
		return source + ". If it is not set or is empty, " + fallback + " is used."
	case v.HasDefault:
		return source + ". If it is not set, " + fallback + " is used; an empty value stays empty."
	}
	return source + ". If it is not set, " + f.outcome(vars.Unset(v.Form, role))
}

func (f *File) outcome(outcome host.Outcome) string {
	switch outcome {
	case host.AsWritten:
		return "it is not expanded, and the server gets the reference as text."
	case host.Empty:
		return "it becomes an empty string."
	case host.Fails:
		return "that is an error" + f.Host.On.BadServer.Consequence(f.Host.Name, "the server") + "."
	}
	return "what happens is not documented."
}

// describeName explains a field that holds the name of a variable.
func (f *File) describeName(value *model.Value) string {
	unset := "it is left out."
	if value.Role == model.TokenName {
		unset = "the server does not start."
	}
	meaning := f.meaningOf(model.Var{Source: model.FromEnv, Name: launch.NameIn(value)})
	return paragraphs(meaning, f.Host.Name+" takes it from its own environment. If it is not set, "+unset, f.docsLink())
}
