package assist

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

// variableName is the name of an environment variable, and where it was seen.
type variableName struct{ text, origin string }

// variableNames gathers the names that a server needs, and those that the project uses other than in the value being typed.
func (f *File) variableNames(server *model.Server, typing string) []variableName {
	seen := map[string]bool{}
	all := slices.Concat(neededNames(server), f.exampleNames(), f.usedNames(server, typing))
	return slices.DeleteFunc(all, func(name variableName) bool {
		repeated := seen[name.text]
		seen[name.text] = true
		return repeated || !model.IsName(name.text) || secret.Redact(name.text) != name.text
	})
}

// neededNames returns the variables that a well-known server reads.
func neededNames(server *model.Server) (names []variableName) {
	if described := known.Of(server); described != nil {
		for _, variable := range described.Env {
			names = append(names, variableName{variable.Name, cmp.Or(variable.Description, "needed by this server")})
		}
	}
	return names
}

// exampleNames returns the variables in the project's sample .env files.
func (f *File) exampleNames() (names []variableName) {
	for _, example := range []string{".env.example", ".env.sample", ".env.template"} {
		text, _ := f.Files.Read(path.Join(f.Root, example)) // most projects have none
		for line := range strings.Lines(strings.TrimPrefix(text, bom)) {
			line = strings.TrimPrefix(strings.TrimLeft(line, "# \t"), "export ")
			// The last line of a key in base64, such as "dGVzdA==", looks like an assignment, but is not in capitals.
			if name, _, ok := strings.Cut(line, "="); ok && name == strings.ToUpper(name) {
				names = append(names, variableName{strings.TrimSpace(name), example})
			}
		}
	}
	return names
}

// usedNames returns the variables in the project's configs, other than in the value being typed.
func (f *File) usedNames(server *model.Server, typing string) (names []variableName) {
	for _, config := range append([]*project.Document{f.Document}, f.Files.Siblings(f.Document)...) {
		origin := project.Relative(f.Root, config.Path)
		for _, s := range config.Servers {
			for value := range s.Strings(model.Expandable) {
				mayBeTyped := value.Text == typing || value.Role.Has(model.Naming)
				if s != server || !mayBeTyped {
					names = appendNamesIn(names, value, origin)
				}
			}
		}
	}
	return names
}

func appendNamesIn(names []variableName, value *model.Value, origin string) []variableName {
	if value.Role.Has(model.Naming) {
		names = append(names, variableName{value.Text, origin})
	}
	for _, v := range value.Vars {
		if v.Source == model.FromEnv && v.Form != model.Garbled && !v.Doubtful && !v.Delegated {
			names = append(names, variableName{v.Name, origin})
		}
	}
	return names
}
