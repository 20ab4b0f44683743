package rule

import (
	"cmp"
	"strconv"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/secret"
	"mcpconf/analysis/internal/syntax"
)

var literalSecret = &Rule{
	ID:       "literal-secret",
	Summary:  "A credential is written out in the file.",
	Unloaded: true,
	File: func(p *Pass) {
		for _, input := range p.InputList.Items() {
			if fallback := input.Get("default"); len(secret.Find(input.Get("id").Str(), fallback.Str())) > 0 {
				p.reportSecret(fallback, "a credential").Remove(Unsafe)
			}
		}
	},
	Server: func(p *Pass, s *model.Server) { p.findSecrets(s, s.Node, s.Node.Key) },
}

// findSecrets looks at every string, as a key that the host ignores leaks as well as one that it reads.
func (p *Pass) findSecrets(s *model.Server, n *syntax.Node, name string) {
	if n.Kind == syntax.String {
		for _, match := range secret.Find(name, n.Text) {
			p.offerVariable(p.reportSecret(n, match.Kind).Within(match.Start, match.End), s, n, match)
		}
	}
	option := ""
	for _, child := range n.Children {
		p.findSecrets(s, child, cmp.Or(child.Key, option))
		if option = child.Str(); !model.IsBareOption(option) {
			option = ""
		}
	}
}

func (p *Pass) reportSecret(n *syntax.Node, kind string) *Report {
	if p.User || p.isGitIgnored() {
		return p.Note(n, "%s holds %s in plain text", label(n), kind)
	}
	return p.Warn(n, "%s holds %s in a shared file (rotate it if it was ever committed)", label(n), kind)
}

func (p *Pass) isGitIgnored() bool {
	if p.gitIgnored == nil {
		p.gitIgnored = new(p.Files.GitIgnored(p.Path))
	}
	return *p.gitIgnored
}

// offerVariable is never safe: the file may hold the only copy of the value.
func (p *Pass) offerVariable(r *Report, s *model.Server, n *syntax.Node, match secret.Match) {
	var value *model.Value
	for candidate := range s.Strings(model.Expandable &^ model.Naming) {
		if candidate.Node == n {
			value = candidate
		}
	}
	if value == nil || r.pass == nil || p.entry.explained {
		return
	}
	name := p.distinct(variableFor(s, value, match), n.Text[match.Start:match.End])
	for _, v := range value.Vars {
		if v.Start <= match.Start && match.End <= v.End { // written as a variable's name or default
			match.Start, match.End = v.Start, v.End
			if v.HasDefault {
				name = v.Name
			}
		}
	}
	text, ok := p.Host.Vars.Spell(model.Var{Source: model.FromEnv, Name: name}, value.Role)
	if !ok {
		p.offerByName(r, s, value, syntax.Span{Start: match.Start, End: match.End}, name)
		return
	}
	span := p.Tree.Inner(n, match.Start, match.End)
	r.Advise("use %s", diag.Quote(text)).Edits(Unsafe, "Replace with "+diag.Quote(text), syntax.Edit{Span: span, Text: text})
	if id := strings.ReplaceAll(strings.ToLower(name), "_", "-"); p.canDeclareInputs() {
		r.Fix(Unsafe, "Ask for it with a password input", func(e *syntax.Editor) {
			e.Splice(span, "${input:"+id+"}")
			if p.Inputs[id] == nil {
				p.declareInput(e, id, true)
			}
		})
	}
}

// variableFor names the variable for a secret. A name that is not the entry's own starts with the server's, so that two servers do not share one.
func variableFor(s *model.Server, value *model.Value, match secret.Match) string {
	if value.Role == model.Env && model.IsName(value.Name) && match.Name == value.Name {
		return value.Name
	}
	if value.Role == model.Args && model.IsName(match.Name) && match.Name == strings.ToUpper(match.Name) {
		return match.Name
	}
	what := strings.TrimPrefix(model.NameFor(match.Name), "X_")
	if match.Name == "" || what == "AUTHORIZATION" || !secret.IsName(what) {
		what = "TOKEN"
	}
	server := model.NameFor(s.Name)
	if first, _, _ := strings.Cut(server, "_"); !strings.HasPrefix(what, first+"_") {
		return server + "_" + what
	}
	return what
}

// distinct numbers a name that another secret of the file has been offered, or that an earlier fix has given one.
func (p *Pass) distinct(stem, value string) string {
	if p.secretsByName == nil {
		p.secretsByName = map[string]string{}
		for _, s := range p.Servers {
			for value := range s.Strings(model.Expandable) {
				for _, v := range value.Vars {
					p.secretsByName[v.Name] = ""
				}
			}
		}
	}
	for name, number := stem, 2; ; name, number = stem+"_"+strconv.Itoa(number), number+1 {
		if other, taken := p.secretsByName[name]; !taken || other == value {
			p.secretsByName[name] = value
			return name
		}
	}
}
