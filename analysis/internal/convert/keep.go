package convert

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/secret"
)

// keeps reports whether a value of the target can stay: it means what the
// source does, or it says something there that the source has no way to say.
func (c *comparison) keeps(role model.Role, have, want codec.Item) bool {
	switch {
	case have.Role == want.Role && have.Value.String() == want.Value.String():
		return true
	case slices.ContainsFunc(have.Value, func(part codec.Part) bool { return part.Var != nil && part.Var.Foreign }):
		return false
	case c.step.entry.MadeAbsolute(want.Value.String(), have.Value.String()):
		return true
	}
	if have.Value.Meaning() == want.Value.Meaning() {
		return true
	}
	if c.fillsIn(have.Value, want.Value) {
		c.reportOtherSecret(have, want.Value)
		return true
	}
	return c.saysMore(role, have, want.Value)
}

// reportOtherSecret tells of a target whose copy of a secret is not the source's, as after a key was rotated.
func (c *comparison) reportOtherSecret(have codec.Item, want codec.Template) {
	stands, same := false, false
	for written, text := range c.step.entry.Withheld {
		if strings.Contains(want.String(), written) {
			stands, same = true, same || strings.Contains(have.Value.String(), text)
		}
	}
	if stands && !same && have.Value.Literal() && hasSecret(have.Value) {
		c.losses = append(c.losses, codec.NewLoss(codec.Manual, c.step.spec.Node,
			"the target keeps its own secret in %s, which is not the source's; update it there, or use --copy-secrets", labelOf(have)))
	}
}

// outline is text with a gap between each piece and the next.
type outline []string

func (o *outline) write(text string) { (*o)[len(*o)-1] += text }
func (o *outline) gap()              { *o = append(*o, "") }

// fit returns what stands in the gaps, none of which may be empty, if text has that outline.
func (o outline) fit(text string) (fillings []string, ok bool) {
	if text, ok = strings.CutPrefix(text, o[0]); !ok || len(o) == 1 {
		return nil, ok && text == ""
	}
	if text, ok = strings.CutSuffix(text, o[len(o)-1]); !ok {
		return nil, false
	}
	for _, piece := range o[1 : len(o)-1] {
		at := strings.Index(text[min(1, len(text)):], piece) + 1
		if at == 0 || text == "" {
			return nil, false
		}
		fillings, text = append(fillings, text[:at]), text[at+len(piece):]
	}
	return append(fillings, text), text != ""
}

// fillsIn reports whether the target has the user's own answer where we would write a placeholder, or a variable of our naming.
func (c *comparison) fillsIn(have, want codec.Template) bool {
	if left := secret.Placeholder(have.String()); !strings.Contains(want.String(), left) {
		return false
	}
	answered := slices.ContainsFunc(have, func(part codec.Part) bool { return part.Var != nil || part.Secret != "" })
	shape := outline{""}
	for _, part := range want {
		if part.Var != nil && answered && slices.Contains(c.step.entry.StandIns, part.Var.Name) {
			shape.gap()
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
			shape.write(before)
			shape.gap()
			text = after
		}
		shape.write(text)
	}
	_, ok := shape.fit(have.Meaning())
	return ok
}

// saysMore reports whether the target differs only by variables, or defaults, that the source's host lacks.
func (c *comparison) saysMore(role model.Role, have codec.Item, want codec.Template) bool {
	shape := outline{""}
	var gaps []*model.Var
	for _, part := range have.Value {
		v := part.Var
		switch {
		case v == nil || part.Secret == "" && c.sourceCanSay(*v, role, have):
			shape.write(part.Meaning())
		case v.HasDefault && v.Source == model.FromEnv && c.sourceCanSay(model.Var{Source: v.Source, Name: v.Name}, role, have):
			shape.write(codec.Variable(v.Name).Meaning())
		default:
			shape.gap()
			gaps = append(gaps, v)
		}
	}
	fillings, ok := shape.fit(want.Meaning())
	overrides := false
	for i, filling := range fillings {
		switch {
		case gaps[i].Source == model.ProjectFolder && filling == ".", gaps[i].HasDefault && filling == gaps[i].Default:
		case gaps[i].Source == model.ProjectFolder && !path.IsAbs(filling) && !strings.Contains(filling, `:\`):
			return false
		default:
			overrides = overrides || !strings.Contains(filling, "\x00") && secret.Placeholder(filling) == "" && !hasSecret(want)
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

func (c *comparison) sourceCanSay(v model.Var, role model.Role, in codec.Item) bool {
	from := c.step.spec.From
	if _, ok := from.Vars.Spell(v, role); ok || v.Form != 0 && from.Vars.Reads(v.Form, role) {
		return true
	}
	_, namesVariables := from.Key(model.EnvNames)
	plain := v.Source == model.FromEnv && !v.HasDefault
	return namesVariables && plain && (role == model.Headers || role == model.Env && len(in.Value) == 1 && in.Name == v.Name)
}
