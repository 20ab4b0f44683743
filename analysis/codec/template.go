package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Template is a string as a run of text and variables.
type Template []Part

// Part is a variable, or else text.
type Part struct {
	// Text is the part as it was written.
	Text string
	Var  *model.Var
	// Secret is set on text, or a variable's default, that is a credential. It is a name for a variable to hold that.
	Secret string
}

// Text returns the template of a string that holds no variable.
func Text(text string) Template { return Template{{Text: text}} }

// Variable returns the template of an environment variable alone.
func Variable(name string) Template {
	return Template{{Text: "${" + name + "}", Var: &model.Var{Form: model.Braced, Source: model.FromEnv, Name: name}}}
}

// String returns the template as it was written.
func (t Template) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var text strings.Builder
	for _, part := range t {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Literal reports whether the template holds no variable.
func (t Template) Literal() bool {
	return !slices.ContainsFunc(t, func(part Part) bool { return part.Var != nil })
}

// Meaning returns a text that is equal for the templates that mean the same.
func (t Template) Meaning() string {
	var text strings.Builder
	for _, part := range t {
		text.WriteString(part.Meaning())
	}
	return text.String()
}

// Meaning returns a text that is equal for the parts that mean the same.
func (p Part) Meaning() string {
	v := p.Var
	if v == nil {
		return p.Text
	}
	var meaning string
	switch v.Source {
	case model.HomeFolder:
		meaning = "env HOME"
	case model.ProjectFolder:
		meaning = "project"
	case model.ProjectName:
		meaning = "project name"
	case model.Separator:
		return "/"
	case model.FromEnv:
		meaning = "env " + v.Name
		if v.HasDefault {
			meaning += " or " + v.Default
		}
	case model.FromInput:
		meaning = "input " + v.Name
	case model.FromFile:
		meaning = "file " + v.Name
	default:
		meaning = p.Text
	}
	return "\x00" + meaning + "\x00"
}

// templateOf cuts a server's value at its variables and its secrets.
func templateOf(server string, value *model.Value, secrets []secret.Match) Template {
	text, vars := value.Text, value.Vars
	if len(vars) == 0 && len(secrets) == 0 {
		return Text(text)
	}
	t := make(Template, 0, len(vars)+len(secrets)+1)
	done := 0
	cut := func(place syntax.Span, part Part) {
		if place.Start < done { // a "$word" in a password, or a variable that is already cut for its secret
			return
		}
		if done < place.Start {
			t = append(t, Part{Text: text[done:place.Start]})
		}
		done = place.End
		part.Text = text[place.Start:place.End]
		if part.Text != "" {
			t = append(t, part)
		}
	}
	secretsBefore := func(end int) {
		for ; len(secrets) > 0 && secrets[0].Start < end; secrets = secrets[1:] {
			part, place := SecretPart(server, value, secrets[0])
			cut(place, part)
		}
	}
	vars = slices.Clone(vars)
	for i := range vars {
		v := &vars[i]
		secretsBefore(v.End)
		// A name for the project folder means the same without its braces.
		if v.Form == model.Bare && model.Scan("${" + v.Name + "}")[0].Source == model.ProjectFolder {
			v.Source = model.ProjectFolder
		}
		cut(syntax.Span{Start: v.Start, End: v.End}, Part{Var: v})
	}
	secretsBefore(len(text))
	cut(syntax.Span{Start: len(text), End: len(text)}, Part{})
	return t
}

// SecretPart returns the part of a value that a secret is, and its place. A secret that is a variable's default,
// or stands where its name belongs, takes the whole variable with it.
func SecretPart(server string, value *model.Value, match secret.Match) (Part, syntax.Span) {
	i, _ := slices.BinarySearchFunc(value.Vars, match.Start+1, func(v model.Var, at int) int { return v.End - at })
	if i < len(value.Vars) && value.Vars[i].Start <= match.Start && match.End <= value.Vars[i].End {
		v := value.Vars[i]
		match.Start, match.End = v.Start, v.End
		if v.HasDefault && secret.Redact(v.Name) == v.Name {
			return Part{Text: value.Text[v.Start:v.End], Var: &v, Secret: v.Name}, syntax.Span{Start: v.Start, End: v.End}
		}
	}
	part := Part{Text: value.Text[match.Start:match.End], Secret: secret.Variable(server, value, match)}
	return part, syntax.Span{Start: match.Start, End: match.End}
}

// words splits a template at the spaces in its text.
func (t Template) words() []Template {
	words := []Template{nil}
	for _, part := range t {
		if part.Var != nil || part.Secret != "" {
			words[len(words)-1] = append(words[len(words)-1], part)
			continue
		}
		for i, word := range strings.Split(part.Text, " ") {
			if i > 0 {
				words = append(words, nil)
			}
			if word != "" {
				words[len(words)-1] = append(words[len(words)-1], Part{Text: word})
			}
		}
	}
	return slices.DeleteFunc(words, func(word Template) bool { return word == nil })
}
