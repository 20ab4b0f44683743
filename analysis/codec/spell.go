package codec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// spell writes one string in the host's syntax for that field.
func (e *encoder) spell(item Item, role model.Role) string {
	item.Value = e.anchor(item, role)
	var text strings.Builder
	var ours []int // where the variables that were meant start
	for _, part := range item.Value {
		if part.Var == nil && !e.withholds(part) {
			text.WriteString(e.host.Vars.Escape(part.Text))
			continue
		}
		before := text.String()
		ours = append(ours, len(before))
		if role == model.URL {
			text.WriteString(e.spellInURL(item, part, before))
		} else {
			text.WriteString(e.spellPart(item, part, role, before == ""))
		}
	}
	e.reportExpansion(item, text.String(), role, ours)
	e.reportSuspect(item, text.String(), role)
	return text.String()
}

// reportSuspect tells of a value that is copied for want of proof that it is a secret.
func (e *encoder) reportSuspect(item Item, written string, role model.Role) {
	isRepeat := item.Node == e.suspect // a command line that was split
	copiesText := slices.ContainsFunc(item.Value, func(part Part) bool { return part.Secret == "" })
	if role.Has(model.Launching|model.ClientSecret) && !e.options.CopySecrets && copiesText && !isRepeat && secret.Suspected(item.Node) {
		e.suspect = item.Node
		e.lose(Approximated, item.Node, "a value in %s is copied, and could be a credential; if it is one, use a variable in the source",
			e.spec.label(item.Node)).Written = written
	}
}

// spellInURL minds the hosts that parse a URL before they expand it.
func (e *encoder) spellInURL(item Item, part Part, before string) string {
	urls := e.host.URLs
	_, authority, hasScheme := strings.Cut(before, "://")
	inHost := !strings.ContainsAny(authority, "/?#") && part.Secret == ""
	inPort := inHost && strings.HasSuffix(authority, ":") && !strings.Contains(item.Value.String(), "@")
	_, expands := e.host.Vars.Spell(model.Var{Source: model.FromEnv, Name: "X"}, model.URL)
	checksURL := urls.Validated || urls.Strict
	unparsable := inHost && checksURL // with a placeholder there
	if expands {
		breaksPort := inPort && urls.PortVariable
		breaksURL := !hasScheme || breaksPort
		unparsable = urls.ParsedFirst.Fatal() && breaksURL
	}
	switch {
	case !unparsable:
		return e.spellPart(item, part, model.URL, false)
	case e.usableDefault(part) && part.Var.Default != "":
		return e.useDefault(item, part)
	}
	e.skip(item.Node, "%s needs a URL that is valid as written, and cannot take %s in it; write that part out%s", e.host.Name, shown(part), e.inSource())
	return ""
}

func (e *encoder) spellPart(item Item, part Part, role model.Role, leading bool) string {
	vars := &e.host.Vars
	if text, ok := e.spellExactly(part, role); ok {
		e.reportNuance(item, part, role, text)
		return text
	}
	if name := e.variableOf(Template{part}); name != "" {
		name = vars.Unwithheld(name, role)
		if text, ok := vars.Spell(model.Var{Source: model.FromEnv, Name: name}, role); ok {
			if part.Var != nil && part.Var.Source == model.FromEnv && part.Var.Name == name {
				e.reportForeign(item, part, text)
				e.reportDefault(item, part, text)
			} else {
				e.reportStandIn(item, part, name, text)
			}
			return text
		}
		if e.usableDefault(part) {
			return e.useDefault(item, part)
		}
		return e.placeholder(item, part, name)
	}

	switch v := part.Var; v.Source {
	case model.Separator:
		return "/"
	case model.HomeFolder:
		hostExpands := leading && vars.Expands(model.Tilde, role)
		leftForServer := v.Form == model.Tilde && !e.sourceExpands(v, item.Role)
		if hostExpands || leftForServer {
			return "~"
		}
		return e.placeholder(item, part, "HOME")
	case model.ProjectFolder:
		if !e.startsInProject(role) {
			return e.placeholder(item, part, "PROJECT_FOLDER")
		}
		if v.Default != "." {
			e.lose(Approximated, item.Node, `%s in %s becomes "."; start %s in the project folder`, shown(part), e.spec.label(item.Node), e.host.Name)
		}
		return "."
	case model.ProjectName:
		return e.placeholder(item, part, "PROJECT_NAME")
	default:
		return e.placeholder(item, part, model.NameFor(cmp.Or(v.Name, "output")))
	}
}

// spellExactly writes a variable if the host has one that means the same.
func (e *encoder) spellExactly(part Part, role model.Role) (string, bool) {
	v := part.Var
	vars := &e.host.Vars
	switch {
	case v == nil, e.withholds(part), v.Source == model.FromEnv && vars.Withholds(v.Name, role):
		return "", false
	case v.Source == model.Opaque:
		return part.Text, vars.Expands(v.Form, role)
	case v.Source == model.FromFile && !path.IsAbs(v.Name):
		// Each host has its own idea of where a relative path starts.
		isSame := !e.options.User
		if strings.HasPrefix(v.Name, "~/") {
			isSame = !vars.OwnFilesOnly
		}
		return part.Text, v.Form == model.CurlyFile && vars.Expands(v.Form, role) && isSame
	case v.Source == model.ProjectFolder && vars.Project != "" && !e.startsInProject(role):
		return "", false
	}
	return vars.Spell(*v, role)
}

// withholds reports whether a part is a secret that is not to be copied.
func (e *encoder) withholds(part Part) bool { return part.Secret != "" && !e.options.CopySecrets }

func (e *encoder) sourceExpands(v *model.Var, role model.Role) bool {
	return e.spec.From != nil && e.spec.From.Vars.Expands(v.Form, role)
}

func (e *encoder) usableDefault(part Part) bool {
	v := part.Var
	return v != nil && v.Source == model.FromEnv && v.HasDefault && v.Form != model.Nested && !e.withholds(part)
}

func (e *encoder) useDefault(item Item, part Part) string {
	e.lose(Approximated, item.Node, "%s in %s is written as its default, so %s has no effect there",
		shown(part), e.spec.label(item.Node), part.Var.Name).Written = part.Var.Default
	return part.Var.Default
}

func (e *encoder) placeholder(item Item, part Part, name string) string {
	text := "<" + name + ">"
	cause, remedy := "%s cannot take %s in %s; ", "replace %s with the value"
	if part.Var == nil {
		cause, remedy = "%s has no variable to stand for %s in %s; ", "replace %s with it"
		if !e.options.InEditor {
			remedy += ", or use --copy-secrets"
		}
		e.withhold(part, text)
	}
	isSecret := part.Secret != "" || secret.IsName(name) || secret.IsName(item.Name) || secret.IsName(item.Option)
	if isSecret && !e.options.User && !e.options.Private {
		remedy = "a secret does not belong in a shared file, so have git ignore this one before you fill in %s"
		if slices.ContainsFunc(host.FilesOf(e.host), host.File.User) {
			remedy += ", or put the server in your user-level file"
		}
		if _, passes := e.binding(model.EnvNames); passes && item.Role == model.Args {
			remedy += ", or give the secret in the server's environment if it reads it there"
		}
	}
	e.lose(Manual, item.Node, cause+remedy, e.host.Name, shown(part), e.spec.label(item.Node), text).Written = text
	return text
}

func (e *encoder) withhold(part Part, written string) {
	if e.Withheld == nil {
		e.Withheld = map[string]string{}
	}
	e.Withheld[written] = part.Text
}

// shown names a part in a message, without any value.
func shown(part Part) string {
	switch v := part.Var; {
	case v == nil:
		return "the secret"
	case v.HasDefault:
		return "${" + v.Name + ":-…}"
	case v.Form == model.Shell && v.Name == "":
		return "the output of a command"
	case v.Source == model.FromEnv && v.Doubtful, len(part.Text) > 80, secret.Hide("", v.Name) != v.Name:
		return "a variable"
	}
	return part.Text
}

// reportNuance covers a variable that has its counterpart, and still may not behave the same.
func (e *encoder) reportNuance(item Item, part Part, role model.Role, text string) {
	v := part.Var
	if v.Source == model.FromInput && !slices.Contains(e.Inputs, v.Name) {
		e.Inputs = append(e.Inputs, v.Name)
	}
	if e.hasSaidEnough(item.Node) {
		return
	}
	label := e.spec.label(item.Node)
	switch {
	case v.Foreign:
		e.reportForeign(item, part, shown(Part{Text: text, Var: &model.Var{Name: v.Name, HasDefault: v.HasDefault}}))
	case v.Source == model.ProjectFolder && text == e.host.Vars.Project && v.Default != ".":
		e.lose(Approximated, item.Node, `%s in %s becomes %s, which gives "."; start %s in the project folder`, shown(part), label, text, e.host.Name)
	case v.Source == model.HomeFolder && !e.host.Vars.Expands(model.UserHome, role):
		e.lose(Approximated, item.Node, "%s in %s becomes %s; on Windows, set HOME", shown(part), label, text)
	case e.spec.From != nil && e.spec.From.Vars.Fate(*v, item.Role) == host.Withheld:
		e.lose(Approximated, item.Node, "%s keeps %s out of %s, but %s will send it; check that the server may have it",
			e.spec.From.Name, v.Name, label, e.host.Name)
	}
}

func (e *encoder) reportForeign(item Item, part Part, written string) {
	if part.Var.Foreign {
		e.lose(Approximated, item.Node, "%s in %s is not a variable of %s, and is translated as meant, to %s; correct the source",
			shown(part), e.spec.label(item.Node), e.spec.sourceName(), written)
	}
}

func (e *encoder) reportDefault(item Item, part Part, written string) {
	v := part.Var
	switch {
	case !v.HasDefault:
	case v.Default == "" && e.host.Vars.Unset(model.EnvColon|model.Curly, cmp.Or(item.Role, model.Env)) == host.Empty:
		// An unset variable is empty there anyway.
	default:
		loss := e.lose(Approximated, item.Node, "%s in %s loses its default; set %s", shown(part), e.spec.label(item.Node), v.Name)
		loss.Written = written
		loss.Variable = v.Name
	}
}

func (e *encoder) reportStandIn(item Item, part Part, name, written string) {
	label := e.spec.label(item.Node)
	var loss *Loss
	switch v := part.Var; {
	case v == nil:
		e.withhold(part, written)
		loss = e.lose(Approximated, item.Node, "the secret in %s is not copied; set %s to it", label, name)
	case v.Source == model.FromEnv:
		loss = e.lose(Approximated, item.Node, "%s cannot give %s the value of %s; set %s to the same", e.host.Name, label, shown(part), name)
	default:
		loss = e.lose(Approximated, item.Node, "%s in %s becomes a variable; set %s", shown(part), label, name)
	}
	loss.Written = written
	loss.Variable = name
	if part.Var == nil || part.Var.Source != model.FromEnv {
		e.StandIns = append(e.StandIns, name)
	}
}

// reportExpansion finds the text that the source passes on as it is, and that the host would not, for want of an escape.
func (e *encoder) reportExpansion(item Item, text string, role model.Role, ours []int) {
	vars := &e.host.Vars
	if e.host == host.Generic {
		return
	}
	for _, v := range vars.Scan(text) {
		fate := vars.Fate(v, role)
		_, meant := slices.BinarySearch(ours, v.Start)
		if meant || fate == host.AsWritten || fate == host.Unknown || fate == host.Tolerated {
			continue
		}
		what := shown(Part{Text: text[v.Start:v.End], Var: &v})
		if v.Doubtful || secret.IsName(item.Name) {
			what = "some of the text"
		}
		// The started program gets a variable that is meant for it all the same: as its value, or unset and as it stands.
		isForProgram := item.Delegates && vars.Unset(v.Form, role) == host.AsWritten
		if isForProgram || e.options.Inexact {
			e.lose(Approximated, item.Node, "%s expands %s in %s, which %s passes on as written; check what the server gets",
				e.host.Name, what, e.spec.label(item.Node), e.spec.sourceName())
		} else {
			e.skip(item.Node, "%s would expand %s in %s, which %s passes on as written; keep the value in a variable or a script",
				e.host.Name, what, e.spec.label(item.Node), e.spec.sourceName())
		}
		return
	}
	isName := model.IsName(text) && text == strings.ToUpper(text) && strings.Contains(text, "_")
	sourceDoesToo := e.spec.From != nil && e.spec.From.Vars.WholeName.Has(role)
	switch {
	case !vars.WholeName.Has(role), sourceDoesToo:
	case slices.Contains(systemVariables, text):
		e.skip(item.Node, "%s would replace %s with the variable that is named like its value; keep the value in a variable", e.host.Name, diag.Quote(item.Name))
	case isName:
		e.lose(Approximated, item.Node, "%s replaces %s if a variable is named like its value; check that none is", e.host.Name, diag.Quote(item.Name))
	}
}
