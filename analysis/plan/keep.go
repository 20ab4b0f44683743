package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// keeps reports whether a value of the target can stay: it means what the
// source does, or it says something there that the source has no way to say.
func (c *comparison) keeps(role model.Role, have, want codec.Item) bool {
	switch {
	case have.Role == want.Role && have.Value.String() == want.Value.String():
		return true
	case slices.ContainsFunc(have.Value, func(part codec.Part) bool { return part.Var != nil && part.Var.Foreign }):
		return false
	case c.resolvesTo(have.Value, want.Value), c.step.entry.MadeAbsolute(want.Value.String(), have.Value.String()):
		return true
	}
	if have.Value.Meaning() == want.Value.Meaning() {
		return true
	}
	isOwn := c.isOwnValue(role, have, want)
	c.hasOwnValue = c.hasOwnValue || isOwn
	return isOwn
}

// isOwnValue reports whether the target says something in a value that the source has no way to say.
func (c *comparison) isOwnValue(role model.Role, have, want codec.Item) bool {
	if c.isAnchoredCopy(role, have.Value, want.Value) {
		return true
	}
	if c.isMoved {
		return false // what the target has filled in was meant for another server
	}
	if c.fillsPlaceholder(have, want.Value) {
		if old, isOutdated := c.past.Replaced(role, want, *c.step.spec); isOutdated {
			c.dropped = append(c.dropped, old)
			return false
		}
		c.reportOtherSecret(have, want.Value)
		return true
	}
	return c.hasOwnVariables(role, have, want.Value)
}

// resolvesTo reports whether the target has the variable whose default, or folder, a new entry gets.
func (c *comparison) resolvesTo(have, want codec.Template) bool {
	text := have.Meaning()
	for variable, value := range c.step.entry.Resolved {
		text = strings.ReplaceAll(text, variable, value)
	}
	isOnePath := model.HasDrive(text) && model.Slashed(text) == want.Meaning()
	return text == want.Meaning() || isOnePath
}

// isAnchoredCopy reports whether the target spells a relative path of the source from the project folder.
func (c *comparison) isAnchoredCopy(role model.Role, have, want codec.Template) bool {
	folder := codec.Part{Var: &model.Var{Source: model.ProjectFolder}}.Meaning()
	cwd := c.step.spec.Items(model.Cwd)
	startsElsewhere := role != model.Cwd && len(cwd) > 0 && !slices.Contains([]string{".", folder}, cwd[0].Value.Meaning())
	isOnSearchPath := role == model.Command && !model.HasSeparator(want.String())
	if startsElsewhere || isOnSearchPath {
		return false
	}
	anchored, relative := have.Meaning(), want.Meaning()
	return strings.ReplaceAll(anchored, folder+"/", "") == relative || strings.ReplaceAll(anchored, folder, ".") == relative
}

// reportOtherSecret tells of a target whose copy of a secret is not the source's, as after a key was rotated.
func (c *comparison) reportOtherSecret(have codec.Item, want codec.Template) {
	withheld, same := false, false
	for written, text := range c.step.entry.Withheld {
		if strings.Contains(want.String(), written) {
			withheld = true
			same = same || strings.Contains(have.Value.String(), text)
		}
	}
	if withheld && !same && have.Value.Literal() && hasSecret(have.Value) {
		c.losses = append(c.losses, codec.NewLoss(codec.Manual, c.step.spec.Node,
			"the target keeps its own secret in %s, which is not the source's; check which of the two is current", labelOf(have)))
	}
}

// wildcard is a pattern of literal pieces, with a gap for any text between each and the next.
type wildcard []string

func (w *wildcard) write(text string) { (*w)[len(*w)-1] += text }
func (w *wildcard) gap()              { *w = append(*w, "") }

// match returns what stands in the gaps, none of which may be empty, if the text fits the pattern.
func (w wildcard) match(text string) (matches []string, ok bool) {
	text, ok = strings.CutPrefix(text, w[0])
	if !ok || len(w) == 1 {
		return nil, ok && text == ""
	}
	text, ok = strings.CutSuffix(text, w[len(w)-1])
	if !ok {
		return nil, false
	}
	for _, piece := range w[1 : len(w)-1] {
		at := strings.Index(text[min(1, len(text)):], piece) + 1
		if at == 0 || text == "" {
			return nil, false
		}
		matches = append(matches, text[:at])
		text = text[at+len(piece):]
	}
	return append(matches, text), text != ""
}

// fillsPlaceholder reports whether the target has a real value where we would write a placeholder or a made-up variable.
// In a private file, that goes for any variable.
func (c *comparison) fillsPlaceholder(item codec.Item, want codec.Template) bool {
	have := item.Value
	if left := secret.Placeholder(have.String()); !strings.Contains(want.String(), left) {
		return false
	}
	answered := slices.ContainsFunc(have, func(part codec.Part) bool { return part.Var != nil || part.Secret != "" })
	if c.step.spec.Private && !answered { // all that is masked got a variable, and may be filled in
		answered = len(secret.Hidden(&model.Value{Node: item.Node, Text: have.String()})) > 0
	}
	isReal := !takesValue(have) && takesValue(want) && c.keepsRealValues()
	pattern := wildcard{""}
	for _, part := range want {
		isAnswered := part.Var != nil && answered && slices.Contains(c.step.entry.StandIns, part.Var.Name)
		isGiven := isReal && isSupplied(part)
		if isAnswered || isGiven {
			pattern.gap()
			continue
		}
		text := part.Meaning()
		for part.Var == nil {
			placeholder := secret.Placeholder(text)
			if placeholder == "" {
				break
			}
			before, after, _ := strings.Cut(text, placeholder)
			if !strings.HasPrefix(placeholder, "<") {
				before, after = strings.TrimRight(before, `/\`), "" // nothing marks where it ends, as in /path/to/data
			}
			pattern.write(before)
			pattern.gap()
			text = after
		}
		pattern.write(text)
	}
	_, ok := pattern.match(have.Meaning())
	return ok
}

// hasOwnVariables reports whether the target differs only by variables, or defaults, that the source's host lacks.
func (c *comparison) hasOwnVariables(role model.Role, have codec.Item, want codec.Template) bool {
	pattern := wildcard{""}
	var gaps []*model.Var
	for _, part := range have.Value {
		v := part.Var
		switch {
		case v == nil, part.Secret == "" && c.sourceCanExpress(*v, role, have):
			pattern.write(part.Meaning())
		case v.HasDefault && v.Source == model.FromEnv && c.sourceCanExpress(model.Var{Source: v.Source, Name: v.Name}, role, have):
			pattern.write(codec.Variable(v.Name).Meaning())
		default:
			pattern.gap()
			gaps = append(gaps, v)
		}
	}
	matches, ok := pattern.match(want.Meaning())
	overrides := false
	for i, match := range matches {
		switch {
		case gaps[i].Source == model.ProjectFolder && match == ".", gaps[i].HasDefault && match == gaps[i].Default:
		case gaps[i].Source == model.ProjectFolder && !model.IsAbsolute(match):
			return false
		default:
			isPlainText := !strings.Contains(match, "\x00") && secret.Placeholder(match) == "" && !hasSecret(want)
			overrides = overrides || isPlainText
		}
	}
	if ok && overrides {
		c.losses = append(c.losses, codec.NewLoss(codec.Approximated, c.step.spec.Node,
			"the target keeps its own variable in %s, which the source cannot express; remove it there to get the source's value", labelOf(have)))
	}
	return ok
}

func hasSecret(t codec.Template) bool {
	return slices.ContainsFunc(t, func(part codec.Part) bool { return part.Secret != "" })
}

func labelOf(item codec.Item) string {
	if item.Node.IsMember() {
		return diag.Quote(item.Node.Key)
	}
	return diag.Quote(item.Node.Parent.Key)
}

func (c *comparison) sourceCanExpress(v model.Var, role model.Role, in codec.Item) bool {
	from := c.step.spec.From
	readsForm := v.Form != 0 && from.Vars.Reads(v.Form, role)
	if _, ok := from.Vars.Spell(v, role); ok || readsForm {
		return true
	}
	_, namesVariables := from.Key(model.EnvNames)
	plain := v.Source == model.FromEnv && !v.HasDefault
	passedOn := role == model.Env && len(in.Value) == 1 && in.Name == v.Name
	nameSuffices := role == model.Headers || passedOn
	return namesVariables && plain && nameSuffices
}
