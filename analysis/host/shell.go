package host

import (
	"slices"
	"strings"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
)

var (
	escapesBlanked = strings.NewReplacer(`\\`, "  ", `\$`, "  ", "\\`", "  ")
	escapesRemoved = strings.NewReplacer(`\\`, `\`, `\$`, "$", "\\`", "`")
	escapesAdded   = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`")
	backticks      = lazy.Regexp("`[^`]*`")
)

// Scan is [model.Scan] for a value that this host reads.
func (v *Vars) Scan(text string) []model.Var {
	if !v.Shell {
		return v.markOwn(model.Scan(text))
	}
	var vars []model.Var
	text = backticks().ReplaceAllStringFunc(escapesBlanked.Replace(text), func(command string) string {
		return "`" + strings.Repeat(" ", len(command)-2) + "`"
	})
	for _, command := range backticks().FindAllStringIndex(text, -1) {
		vars = append(vars, model.Var{Form: model.Shell, Start: command[0], End: command[1]})
	}
	for _, variable := range model.Scan(text) {
		// The older way to write a variable.
		echoed := strings.TrimPrefix(text[variable.Start:variable.End], "$(echo $")
		if name := strings.TrimSuffix(echoed, ")"); model.IsName(name) {
			variable.Source = model.FromEnv
			variable.Name = name
		}
		vars = append(vars, variable)
	}
	slices.SortFunc(vars, func(a, b model.Var) int { return a.Start - b.Start })
	end := 0
	return slices.DeleteFunc(vars, func(variable model.Var) bool {
		isInner := variable.Start < end
		end = max(end, variable.End)
		return isInner
	})
}

// markOwn tells a plugin's variables from those of the environment, which are written in the same way.
func (v *Vars) markOwn(vars []model.Var) []model.Var {
	for i, variable := range vars {
		if variable.Form == model.Braced && v.SetsForPlugin(variable.Name) {
			vars[i].Form = model.Plugin
			vars[i].Source = model.Opaque
		}
	}
	return vars
}

// Escape returns what has to be written for the host to pass some text on as it is, where it has a way.
func (v *Vars) Escape(text string) string {
	// A lone backslash stays as it is, unless it comes last.
	isSpecial := strings.ContainsAny(text, "$`") || strings.Contains(text+`\`, `\\`)
	if !v.Shell || !isSpecial {
		return text
	}
	return escapesAdded.Replace(text)
}

// Unescape is the inverse of Escape, for the text between variables.
func (v *Vars) Unescape(text string) string {
	if !v.Shell {
		return text
	}
	return escapesRemoved.Replace(text)
}
