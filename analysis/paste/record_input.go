package paste

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Until a text is finished, these stand for the "${" and "}" of our own variables, so that the record's can be told from them.
const opens, closes = "\uFDD0", "\uFDD1"

var (
	template  = lazily(`\$?\{[A-Za-z_][\w.-]*\}`)
	inputName = lazily(`^-{0,2}\w[\w.-]*$`)
)

// finished spells our variables in some texts. It refuses any other: a host would fill it with the user's secrets, or run it.
func (r *recordReader) finished(texts []string) []string {
	for i, text := range texts {
		expands := slices.ContainsFunc(model.Scan(text), func(v model.Var) bool { return v.Form != model.Tilde })
		texts[i] = strings.NewReplacer(opens, "${", closes, "}").Replace(text)
		if expands || strings.Contains(text, "$(") || strings.Contains(text, "`") || strings.ContainsFunc(texts[i], diag.Invisible) {
			r.refuse("the record has text that a host would expand or run, or that cannot be seen; read it, and add the server by its command or URL")
		}
	}
	return texts
}

// plain returns a text of the record that goes into the entry.
func (r *recordReader) plain(n *syntax.Node, names ...string) string {
	text := textOf(n, names...)
	if strings.ContainsAny(text, opens+closes) {
		r.refuse("the record has characters that are no text; ask its publisher to correct it")
	}
	return text
}

func isRequired(input *syntax.Node) bool { return textOf(input, "isRequired") == "true" }
func isSecret(input *syntax.Node) bool   { return textOf(input, "isSecret") == "true" }

// isNeeded reports whether an input is required, or has a value that waits for nothing optional.
func isNeeded(input *syntax.Node) bool {
	value := textOf(input, "value")
	waits := false
	for variable := range input.Get("variables").Members() {
		if strings.Contains(value, "{"+variable.Key+"}") {
			if isRequired(variable) || textOf(variable, "value") != "" {
				return true
			}
			waits = true
		}
	}
	hasWholeValue := value != "" && !waits
	return isRequired(input) || hasWholeValue || needsStdio(input)
}

// needsStdio reports whether an input chooses the transport, and would not choose stdio by itself.
func needsStdio(input *syntax.Node) bool {
	offers := slices.ContainsFunc(input.Get("choices").Items(), func(choice *syntax.Node) bool { return choice.Text == "stdio" })
	return offers && textOf(input, "default") != "stdio" && textOf(input, "default") != ""
}

// pair returns a variable of the environment, or a header, unless it is left out.
func (r *recordReader) pair(input *syntax.Node) (name, value string, ok bool) {
	name = textOf(input, "name")
	isGiven := func(pair string) bool { return strings.HasPrefix(pair, name+"=") || strings.HasPrefix(pair, name+":") }
	switch {
	case name == "", slices.ContainsFunc(slices.Concat(r.given.Env, r.given.Headers), isGiven):
	case !isNeeded(input):
		r.leaveOut(name)
	case !inputName().MatchString(name):
		r.refuse("the record has a variable or a header named %s; ask its publisher to correct it", diag.Quote(secret.Redact(name)))
	case r.domain == "" && model.IsName(name):
		return name, r.value(input, name), true
	case !strings.EqualFold(name, "Authorization"), template().MatchString(textOf(input, "value")):
		return name, r.value(input, r.variableFor(name)), true
	case strings.Contains(strings.ToLower(textOf(input, "description")+textOf(input, "value")+textOf(input, "placeholder")), "bearer"):
		return name, "Bearer " + r.variable(input, r.variableFor("token")), true
	default:
		r.note(`The record does not say whether "Bearer " goes before the token in %s`, r.variableFor(name))
		return name, r.variable(input, r.variableFor(name)), true
	}
	return "", "", false
}

func (r *recordReader) leaveOut(name string) {
	if !inputName().MatchString(name) {
		name = diag.Quote(name)
	}
	r.optional = append(r.optional, name)
}

// value returns what the publisher has fixed for an input, or else the variable of that name. A secret is never fixed.
func (r *recordReader) value(input *syntax.Node, name string) string {
	value := r.plain(input, "value")
	switch {
	case value == "" && needsStdio(input):
		return "stdio"
	case value == "${"+name+"}", value == "{"+name+"}" && input.Get("variables", name) == nil:
	case template().MatchString(value):
		return r.fill(value, input)
	case value != "" && !isSecret(input) && secret.Placeholder(value) == "":
		return value
	}
	return r.variable(input, name)
}

// variable returns a variable for what the user supplies, with the input's default if that is a real one.
func (r *recordReader) variable(input *syntax.Node, name string) string {
	name = r.unshared(input, name)
	fallback := r.plain(input, "default")
	isReal := fallback != "" && secret.Placeholder(fallback) == "" && !strings.ContainsAny(fallback, "{}")
	if !isReal || isSecret(input) || secret.IsName(name) {
		if description := textOf(input, "description"); description != "" {
			r.note("The record says of %s%s", name, quotation(description))
		}
		return opens + name + closes
	}
	if !isRequired(input) {
		return fallback
	}
	return opens + name + ":-" + fallback + closes
}

// unshared numbers a name that another input has taken, as when two mounts each declare a {source_path}.
func (r *recordReader) unshared(input *syntax.Node, name string) string {
	for number, candidate := 2, name; ; number++ {
		other := cmp.Or(r.inputs[candidate], input)
		isSameVariable := input.IsMember() && textOf(other, "description") == textOf(input, "description")
		if other == input || isSameVariable || name == textOf(input, "name") {
			r.inputs[candidate] = input
			return candidate
		}
		candidate = name + "_" + strconv.Itoa(number)
	}
}

// fill replaces each {x} in a text of an input. Publishers often leave one undeclared, but in an argument it may be meant as it is.
func (r *recordReader) fill(text string, input *syntax.Node) string {
	return template().ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "${}")
		declared := input.Get("variables", name)
		isWholeValue := text == match || strings.HasSuffix(text, "="+match)
		isInput := r.domain != "" || isWholeValue || isSecret(input) || secret.IsName(name)
		switch {
		case declared == nil && match[0] == '$', declared == nil && !isInput:
			return match
		case declared == nil:
			return r.variable(input, r.variableFor(name))
		case r.plain(declared, "value") != "" && !isSecret(declared):
			return textOf(declared, "value")
		}
		return r.variable(declared, r.variableFor(name))
	})
}

// variableFor starts an input's name with the server's, so that {path} or {aws_secret} does not get what the user has under that name.
func (r *recordReader) variableFor(input string) string {
	name := strings.TrimPrefix(model.NameFor(input), "X_")
	isNamedAfter := func(owner string) bool { return strings.HasPrefix(name, model.NameFor(owner)+"_") }
	if !isNamedAfter(r.Name) && !isNamedAfter(cmp.Or(r.domain, r.Name)) {
		name = model.NameFor(r.Name) + "_" + name
	}
	isWellKnown := slices.ContainsFunc(known.All(), func(server *known.Server) bool { return isNamedAfter(server.Name) })
	isVendors := isWellKnown || slices.ContainsFunc(vendors, isNamedAfter)
	if r.domain != "" && isVendors {
		return "MCP_" + name // anyone can call a server "aws", and its URL must not get AWS_SECRET_ACCESS_KEY
	}
	return name
}

// vendors start the names of credentials that many people have set.
var vendors = strings.Fields("aws azure google gemini openai anthropic claude github gh gitlab npm hf docker vault database slack cloudflare")
