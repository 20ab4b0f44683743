package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/secret"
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
		if meaning = "env " + v.Name; v.HasDefault {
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

// templateOf cuts a string at its variables and its secrets. Name is the key or the option that it is the value of.
func templateOf(text string, vars []model.Var, name string, nameSecret func(secret.Match) string) Template {
	secrets := secret.Find(name, text)
	if len(vars) == 0 && len(secrets) == 0 {
		return Text(text)
	}
	var t Template
	done := 0
	cut := func(start, end int, part Part) {
		if done < start {
			t = append(t, Part{Text: text[done:start]})
		}
		if part.Text, done = text[start:end], end; start < end {
			t = append(t, part)
		}
	}
	secretsBefore := func(end int) {
		for ; len(secrets) > 0 && secrets[0].Start < end; secrets = secrets[1:] {
			if match := secrets[0]; match.Start >= done && match.End <= end {
				cut(match.Start, match.End, Part{Secret: nameSecret(match)})
			}
		}
	}
	for _, v := range vars {
		secretsBefore(v.Start)
		// A name for the project folder means the same without its braces.
		if v.Form == model.Bare && model.Scan("${" + v.Name + "}")[0].Source == model.ProjectFolder {
			v.Source = model.ProjectFolder
		}
		part := Part{Var: &v}
		if v.Source == model.FromEnv && len(secret.Find("", v.Name)) > 0 { // the secret itself, where its name belongs
			part = Part{Secret: nameSecret(secret.Match{Name: name, Start: v.Start, End: v.End})}
		} else if len(secret.Find(v.Name, v.Default)) > 0 || len(secret.Find(name, v.Default)) > 0 {
			part.Secret = v.Name
		}
		cut(v.Start, v.End, part)
	}
	secretsBefore(len(text))
	cut(len(text), len(text), Part{})
	return t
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
