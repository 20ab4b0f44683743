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
	"mcpconf/analysis/syntax"
)

// variables completes a variable that is begun in any host's syntax, or an empty value, in this host's syntax.
func (f *File) variables(at *site, server *model.Server) []Completion {
	value := valueOf(server, at.node)
	if value == nil || !value.Role.Has(model.Expandable) {
		return nil
	}
	if value.Role.Has(model.Naming) {
		return at.fit(absent(f.bareNames(server), at))
	}
	span, begun := f.begunVariable(at)
	awaitsValue := value.Text == "" && value.Role.Has(model.Env|model.Headers)
	if !begun && !awaitsValue {
		return nil
	}
	typed := f.Tree.Text[span.Start:at.offset]
	opener := typed[:strings.LastIndexAny(typed, "${:")+1]
	var completions []Completion
	for _, o := range f.variableOffers(server, value, opener) {
		// An editor keeps only what starts as the typed text does, and that may be in another syntax.
		filter := o.label
		if !strings.HasPrefix(filter, typed) {
			filter = opener + o.key
		}
		if c, ok := at.splice(o, span, filter, o.value.(string)); ok {
			completions = append(completions, c)
		}
	}
	return completions
}

// bareNames offers variables for a field that takes their names.
func (f *File) bareNames(server *model.Server) []offer {
	var offers []offer
	for _, name := range f.variableNames(server, "") {
		offers = append(offers, offer{label: name.text, kind: "variable", detail: name.origin, value: name.text})
	}
	return offers
}

// begunVariable returns the variable that the cursor is in, or else the empty span there.
func (f *File) begunVariable(at *site) (syntax.Span, bool) {
	inBody := func(r rune) bool { return isNameRune(r) || r == ':' }
	before, after := at.around()
	span := syntax.Span{Start: at.offset, End: at.offset}
	lead := strings.TrimRightFunc(before, inBody)
	body := before[len(lead):]
	mayBeCurly := strings.HasPrefix(body, "env:") || f.Host.Vars.Expands(model.Curly, model.AnyRole)
	mayBeName := body == "" || model.IsName(body)
	switch {
	case strings.Contains(body, ":-"):
		return span, false
	case strings.HasSuffix(lead, "${"):
		span.Start -= len("${" + body)
	case strings.HasSuffix(lead, "{") && mayBeCurly:
		span.Start -= len("{" + body)
	case strings.HasSuffix(lead, "$") && !strings.HasPrefix(after, "{") && mayBeName:
		span.Start -= len("$" + body)
		return span, true
	default:
		return span, false
	}
	if rest := strings.TrimLeftFunc(after, inBody); strings.HasPrefix(rest, "}") {
		span.End += len(after) - len(rest) + 1
	}
	return span, true
}

// sourceKinds holds the words that say where a variable comes from, as in "${env:".
var sourceKinds = map[model.Source]string{model.FromEnv: "env:", model.FromInput: "input:", model.FromFile: "file:"}

// variableOffers returns the variables that can follow an opener such as "${env:". Each has its bare name as its key.
func (f *File) variableOffers(server *model.Server, value *model.Value, opener string) []offer {
	vars := &f.Host.Vars
	kind, _, hasKind := strings.Cut(strings.TrimLeft(opener, "${"), ":")
	var offers []offer
	seen := map[string]bool{}
	add := func(source model.Source, name, spelt, detail string) {
		fits := !hasKind || sourceKinds[source] == kind+":"
		if label := unmarked(spelt); fits && !seen[label] {
			seen[label] = true
			offers = append(offers, offer{label: label, kind: "variable", detail: detail, key: name, value: spelt})
		}
	}
	spell := func(source model.Source, name, detail string) {
		if spelt, ok := vars.Spell(model.Var{Source: source, Name: name}, value.Role); ok && !vars.Withholds(name, value.Role) {
			add(source, name, spelt, detail)
		}
	}
	template := func(source model.Source, name, detail string) {
		if spelt, ok := vars.Spell(model.Var{Source: source, Name: name}, value.Role); ok {
			add(source, name, strings.Replace(spelt, name+"}", stop(name)+"}", 1), detail)
		}
	}
	for _, input := range f.DeclaredInputs() {
		spell(model.FromInput, input.Get("id").Text, secret.Redact(input.Get("description").Str()))
	}
	if value.Role == model.Env {
		spell(model.FromEnv, value.Name, "the variable of the same name")
	}
	for _, name := range f.variableNames(server, value.Text) {
		spell(model.FromEnv, name.text, name.origin)
	}
	template(model.FromEnv, "NAME", "an environment variable")
	template(model.FromFile, "path", "the contents of a file")
	spell(model.ProjectFolder, "workspaceFolder", "the project folder")
	spell(model.HomeFolder, "userHome", "the home folder")
	spell(model.ProjectName, "workspaceFolderBasename", "the name of the project folder")
	spell(model.Separator, "pathSeparator", "the system's path separator")
	if own := vars.OwnFolder; own != "" && vars.Expands(model.Plugin, value.Role) {
		add(model.Opaque, own, "${"+own+"}", "the folder of this file")
	}
	return offers
}

// variableKeys offers entries for a server's environment, each passing on the variable of its name, and the usual header.
func (f *File) variableKeys(server *model.Server, role model.Role) []offer {
	spell := func(name string) string {
		spelt, _ := f.Host.Vars.Spell(model.Var{Source: model.FromEnv, Name: name}, role)
		return spelt
	}
	var offers []offer
	switch role {
	case model.Env:
		for _, name := range f.variableNames(server, "") {
			offers = append(offers, offer{label: name.text, kind: "key", detail: name.origin, key: name.text, value: stop(spell(name.text))})
		}
	case model.Headers:
		token := stop()
		if spelt := spell("TOKEN"); spelt != "" {
			token = strings.Replace(spelt, "TOKEN", stop(model.NameFor(server.Name+" token")), 1)
		}
		offers = append(offers, offer{label: "Authorization", kind: "key", detail: "a bearer token", key: "Authorization", value: "Bearer " + token})
		if described := known.Of(server); described != nil {
			for _, header := range described.Headers {
				offers = append(offers, offer{label: header.Name, kind: "key", detail: header.Description, key: header.Name, value: stop()})
			}
		}
	}
	return offers
}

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
