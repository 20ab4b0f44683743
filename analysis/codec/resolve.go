package codec

import (
	"slices"

	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// resolve writes out what would mean something else in the target: a default that it has no way to give, and a path that it would start elsewhere.
func (e *encoder) resolve() {
	e.Resolved = map[string]string{}
	e.spec.Settings = slices.Clone(e.spec.Settings)
	e.rewrite(model.Expandable, e.resolveVariables)
	e.rebasePaths()
}

// rewrite gives new values to the items of some roles. The source's own spec stays as it is.
func (e *encoder) rewrite(roles model.Role, value func(Item, model.Role) Template) {
	for i, setting := range e.spec.Settings {
		if !roles.Has(setting.Role) {
			continue
		}
		items := slices.Clone(setting.Items)
		for j, item := range items {
			items[j].Value = value(item, setting.Role)
		}
		e.spec.Settings[i].Items = items
	}
}

func (e *encoder) resolveVariables(item Item, role model.Role) Template {
	if item.Value.Literal() {
		return item.Value
	}
	value := slices.Clone(item.Value)
	if e.options.Folder != "" && !model.IsAbsolute(e.options.Folder) {
		value = upFromPackage(value, e.options.Folder)
	}
	leavesFile := model.IsAbsolute(e.options.Folder) && !e.options.Typed
	for i, part := range value {
		switch v := part.Var; {
		case v == nil:
		case v.Source == model.ProjectFolder && leavesFile:
			value[i] = Part{Text: e.options.Folder}
			e.Resolved[part.Meaning()] = e.options.Folder
			e.reportAbsolute(item)
		case e.needsDefault(item, part, role):
			value[i] = Part{Text: e.useDefault(item, part)}
			e.Resolved[Variable(v.Name).Meaning()] = v.Default
			if role == model.Env && len(value) == 1 { // a host that only passes variables on has it under the key's name
				e.Resolved[Variable(item.Name).Meaning()] = v.Default
			}
		}
	}
	return value
}

// upFromPackage makes the project's folder that of the source, in a target that lies in one of its packages.
func upFromPackage(value Template, up string) (moved Template) {
	for _, part := range value {
		moved = append(moved, part)
		if part.Var != nil && part.Var.Source == model.ProjectFolder {
			moved = append(moved, Part{Text: "/" + up})
		}
	}
	return moved
}

// needsDefault reports whether a variable would lose a default that is worth more than it. A secret's default is only a dummy.
func (e *encoder) needsDefault(item Item, part Part, role model.Role) bool {
	v := part.Var
	if !e.usableDefault(part) || v.Default == "" || secret.Placeholder(v.Default) != "" {
		return false
	}
	_, canSpell := e.host.Vars.Spell(*v, role)
	return !canSpell && part.Secret == "" && !secret.IsName(v.Name) && !secret.IsName(item.Name)
}
