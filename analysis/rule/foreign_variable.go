package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// longestPassword keeps a long text from being searched again for each of its variables.
const longestPassword = 256

var foreignVariable = &Rule{
	ID:      "foreign-variable",
	Summary: "A variable is written in a syntax, or in a field, that the host does not expand.",
	Server: eachValue(model.Expandable, func(p *Pass, s *model.Server, value *model.Value) {
		vars := &p.Host.Vars
		keepsKeys := vars.Otherwise == host.AsWritten && !vars.InKeys.Has(value.Role)
		if keepsKeys && value.Role == model.Env && strings.Contains(value.Name, "${") {
			p.Warn(value.Node, "%s does not expand a variable in a key", p.Host.Name).OnKey()
		}
		isDocument := strings.ContainsAny(value.Text, "\"\n") // a config or a prompt for the server, with variables of its own
		for _, v := range value.Vars {
			switch {
			case v.Form == model.Tilde, p.isDone():
			case v.Foreign && len(value.Text) < longestPassword && secret.Covers(value, v.Start, v.End):
			case v.Foreign && s.Disabled() && vars.Fate(v, value.Role) == host.Fails: // not looked up yet
			case v.Foreign && value.Role.Has(model.Naming):
				reportVariableAsName(p, value, v)
			case v.Foreign:
				offerNative(p, reportForeign(p, s, value, v).Within(v.Start, v.End), s, value, v, isDocument)
			case v.Expanded() && vars.CopiedTo != "" && !p.IsSyncSource():
				p.Note(value.Node, "%s is %s; %s copies it to %s's file too, where it does not work; %s translates it",
					written(value, v), syntaxOf(v.Form), p.Host.Name, vars.CopiedTo, p.Files.Advice("mcpconf generate", `"Generate"`)).Within(v.Start, v.End)
			}
		}
	}),
}

func reportForeign(p *Pass, s *model.Server, value *model.Value, v model.Var) *Report {
	vars := &p.Host.Vars
	name := p.Host.Name
	text := written(value, v)
	outcome := vars.Fate(v, value.Role)
	if outcome == host.Unknown {
		return p.Warn(value.Node, "%s is not a variable that %s documents for %s", text, name, diag.Label(s.Field(value.Role).Node))
	}
	if outcome == host.CutShort {
		return p.Warn(value.Node, `%s ends %s at its first "}", so the rest is added to the value`, name, text)
	}
	what := text + " is " + syntaxOf(v.Form)
	if vars.Expands(v.Form, model.AnyRole) {
		what = text + " is not expanded in " + diag.Label(s.Field(value.Role).Node)
	}
	if outcome == host.Fails {
		p.Claim(value.Node)
		return p.Report(value.Node, p.Host.On.BadServer, "%s", what)
	}
	if !p.neverStarts() && isEssential(value, v, outcome) {
		p.Claim(value.Node)
		effect := p.failure()
		if value.Role == model.URL && p.Host.URLs.Validated {
			effect = p.Host.On.BadServer
		}
		return p.Report(value.Node, effect, "%s", what)
	}
	r := p.Warn(value.Node, "%s, so %s %s", what, name, outcomeWords[outcome])
	if script := p.script(); script != nil && script.Node == value.Node && !script.InScript && !p.neverStarts() {
		r.Stops(s.Name)
	}
	return r
}

var outcomeWords = map[host.Outcome]string{
	host.AsWritten:      "passes it on as written",
	host.Empty:          "always makes it empty",
	host.DollarAndValue: `passes on a "$" before the value`,
}

// isEssential reports whether the server cannot be reached without the variable's value.
func isEssential(value *model.Value, v model.Var, outcome host.Outcome) bool {
	switch value.Role {
	case model.Cwd:
		return outcome != host.Empty
	case model.URL:
		spoilsHost := outcome != host.Empty && inHostOrPort(value.Text, v)
		return v.Start == 0 || spoilsHost
	}
	return value.Role == model.Command
}

func inHostOrPort(address string, v model.Var) bool {
	_, before, found := strings.Cut(address[:v.Start], "://")
	after := address[v.End:]
	return found && !strings.ContainsAny(before, "/?#") && !strings.Contains(after[:strings.IndexAny(after+"/", "/?#")], "@")
}

// syntaxOf says whose syntax a form is.
func syntaxOf(form model.Form) string {
	switch form {
	case model.Bare, model.Shell, model.Nested:
		return "a shell's syntax"
	case model.Percent:
		return "the syntax of cmd.exe"
	case model.DevContainer:
		return "the syntax of devcontainer.json"
	case model.Plugin:
		return "set only in a Claude Code plugin's file"
	}
	for _, h := range host.All {
		if h.Vars.Expands(form, model.AnyRole) {
			return h.Name + "'s syntax"
		}
	}
	return "no host's syntax"
}

// offerNative adds the nearest thing that the host has.
func offerNative(p *Pass, r *Report, s *model.Server, value *model.Value, v model.Var, isDocument bool) {
	vars := &p.Host.Vars
	if text, ok := vars.Spell(v, value.Role); ok {
		// Among the arguments, a program further down may be meant to expand a shell's forms.
		isBeyondShell := v.Form == model.Braced && value.Role.Has(model.URL|model.Headers)
		isForHost := isBeyondShell || v.Form.Has(model.EnvColon|model.Curly)
		certain := isForHost && !isDocument
		shown := diag.Quote(text)
		if v.HasDefault {
			shown = written(&model.Value{Name: value.Name, Text: text}, model.Var{Name: v.Name, Default: v.Default, End: len(text)})
		}
		r.Advise("use %s", shown).Replace(Safety(certain), "Change to "+shown, text)
		return
	}
	plain := model.Var{Source: model.FromEnv, Name: v.Name}
	switch {
	case v.Source == model.ProjectFolder && !p.User && !p.Host.Process.Unanchored.Has(value.Role):
		r.Advise("use a relative path").Replace(Unsafe, `Change to "."`, ".")
		return
	case v.Source == model.FromInput:
		plain.Name = model.NameFor(v.Name)
	case v.Source != model.FromEnv:
		return
	}
	if text, ok := vars.Spell(plain, value.Role); ok {
		title := "Change to " + diag.Quote(text)
		if v.HasDefault {
			title += ", without the default"
		}
		r.Advise("use %s", diag.Quote(text)).Replace(Unsafe, title, text)
	} else {
		p.offerByName(r, s, value, syntax.Span{Start: v.Start, End: v.End}, plain.Name)
	}
}

// offerByName is for a host that expands nothing, and takes the names of variables under keys of their own.
func (p *Pass) offerByName(r *Report, s *model.Server, value *model.Value, part syntax.Span, name string) {
	var role model.Role
	switch before := value.Text[:part.Start]; {
	case part.End < len(value.Text):
	case value.Role == model.Env && before == "" && value.Name == name:
		role = model.EnvNames
	case value.Role == model.Headers && before == "":
		role = model.HeaderNames
	case value.Role == model.Headers && before == "Bearer " && strings.EqualFold(value.Name, "Authorization") && s.Field(model.TokenName) == nil:
		role = model.TokenName
	}
	key, ok := p.Host.Key(role)
	if role == model.EnvNames && p.Host.Vars.Inherited {
		r.Advise("leave it out, and the server inherits %s", name).
			Fix(Unsafe, "Let the server inherit "+name, func(e *syntax.Editor) { RemoveFromMap(e, value.Node) })
	}
	if !ok {
		return
	}
	r.Advise("name the variable in %s", diag.Quote(key.Path)).Fix(Unsafe, "Name "+name+" in "+diag.Quote(key.Path), func(e *syntax.Editor) {
		switch list := s.Node.Get(key.Path); {
		case role == model.TokenName:
			e.Add(s.Node, key.Path, name)
		case role == model.HeaderNames:
			put(e, s.Node, []string{key.Path, value.Name}, name)
		case list == nil:
			e.Add(s.Node, key.Path, []string{name})
		case !hasItem(list, name):
			e.Add(list, "", name)
		}
		RemoveFromMap(e, value.Node)
	})
}

func reportVariableAsName(p *Pass, value *model.Value, v model.Var) {
	effect := diag.Ignores
	if value.Role == model.TokenName {
		effect = diag.FailsToStart
	}
	r := p.Report(value.Node, effect, "%s is taken for the very name of a variable, which is not set", written(value, v))
	if value.Whole() != nil && v.Source == model.FromEnv {
		r.Advise("use %s", diag.Quote(v.Name)).ChangeTo(Safety(!v.HasDefault), v.Name)
	}
}
