package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

var literalSecret = &Rule{
	ID:       "literal-secret",
	Summary:  "A credential is written out in the file.",
	Unloaded: true,
	File: func(p *Pass) {
		for _, input := range p.InputList.Items() {
			if fallback := input.Get("default"); len(secret.In(fallback)) > 0 {
				reportSecret(p, fallback, diag.Label(fallback), "a credential").Remove(Unsafe)
			}
		}
		if !p.User {
			reportSecretSettings(p)
		}
		for _, comment := range p.Tree.Comments {
			for _, match := range secret.Find("", p.Tree.Text[comment.Start:comment.End]) {
				span := syntax.Span{Start: comment.Start + match.Start, End: comment.Start + match.End}
				reportSecret(p, p.Tree.At(span.Start), "this comment", match.Kind).At(span).Advise("delete it")
			}
		}
	},
	// Every value counts, as a key that the host ignores leaks as well as one that it reads.
	Server: func(p *Pass, s *model.Server) {
		var values map[*syntax.Node]*model.Value
		for n := range s.Node.All() {
			for _, match := range secret.In(n) {
				if values == nil {
					values = map[*syntax.Node]*model.Value{}
					for value := range s.Strings(model.Expandable &^ model.Naming) {
						values[value.Node] = value
					}
				}
				r := reportSecret(p, n, diag.Label(n), match.Kind).Within(match.Start, match.End)
				if value := values[n]; value != nil && !r.isDropped() && !p.entry.claimed {
					offerVariable(p, r, s, value, match)
				}
			}
		}
	},
}

// reportSecretSettings looks at the rest of a shared file, such as the key of a model's provider.
func reportSecretSettings(p *Pass) {
	isChecked := map[*syntax.Node]bool{p.InputList: true}
	for _, s := range slices.Concat(p.Servers, p.Unloaded) {
		isChecked[s.Node] = true
	}
	var walk func(n *syntax.Node)
	walk = func(n *syntax.Node) {
		if n == nil || isChecked[n] {
			return
		}
		for _, match := range secret.InSetting(n) {
			if p.sharedHow() != personal {
				reportSecret(p, n, diag.Label(n), match.Kind).Within(match.Start, match.End).Advise("move it to a file that is not shared")
			}
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(p.Tree.Root)
}

// sharing says who else gets a file.
type sharing uint8

const (
	shared   sharing = iota + 1
	personal         // one of the user's own, or ignored by git
	trackedAnyway
)

func (p *Pass) sharedHow() sharing {
	switch {
	case p.sharing != 0:
	case !p.User && !p.Files.GitIgnored(p.Path):
		p.sharing = shared
	case p.Files.Tracked(p.Path):
		p.sharing = trackedAnyway
	default:
		p.sharing = personal
	}
	return p.sharing
}

func reportSecret(p *Pass, n *syntax.Node, subject, kind string) *Report {
	where := "a shared file"
	switch p.sharedHow() {
	case personal:
		return p.Note(n, "%s holds %s in plain text", subject, kind)
	case trackedAnyway:
		where = "a file that git tracks, whatever is ignored"
	}
	return p.Warn(n, "%s holds %s in %s (rotate it if it was ever committed)", subject, kind, where)
}

// offerVariable is never safe: the file may hold the only copy of the value.
func offerVariable(p *Pass, r *Report, s *model.Server, value *model.Value, match secret.Match) {
	part, replaced := codec.SecretPart(s.Name, value, match)
	name := variableNames(p).Name(part, p.Host, value.Role)
	if part.Var == nil || match.End == replaced.End-1 { // not just a part of a default
		r.finding.Secret = &diag.Secret{Match: syntax.Span{Start: match.Start, End: match.End}, Replaced: replaced, Variable: name}
	}
	defer func() {
		if len(r.finding.Fixes) > 0 {
			r.finding.Fixes[0].Variables = []string{name}
		}
	}()
	text, ok := p.Host.Vars.Spell(model.Var{Source: model.FromEnv, Name: name}, value.Role)
	if !ok {
		p.offerByName(r, s, value, replaced, name)
		return
	}
	span := p.Tree.Inner(value.Node, replaced.Start, replaced.End)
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

// variableNames gives a secret the variable that generating gives it.
func variableNames(p *Pass) *codec.Variables {
	if p.variables == nil {
		specs := make([]codec.Spec, len(p.Servers))
		for i, s := range p.Servers {
			specs[i] = codec.Meaning(s, p.Host)
		}
		p.variables = codec.NameVariables(specs, nil)
	}
	return p.variables
}
