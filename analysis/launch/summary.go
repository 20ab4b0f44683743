package launch

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// Target is the command line or the URL of a server, with variables as written and secrets hidden.
func Target(s *model.Server) string { return joinTarget(s, word) }

// PlainTarget is Target with no word in quotes.
func PlainTarget(s *model.Server) string {
	return joinTarget(s, func(text string) string { return text })
}

// CommandWords is the command and its arguments, as in Target.
func CommandWords(s *model.Server) []string { return texts(s, model.Command|model.Args) }

func joinTarget(s *model.Server, word func(string) string) string {
	var words []string
	for value := range values(s, model.Command|model.Args|model.URL) {
		words = append(words, word(shown(value)))
	}
	return strings.Join(words, " ")
}

func shown(value *model.Value) string { return secret.Replace(value.Text, secret.Hidden(value)) }

// Summary is Target followed by all else that decides what is run, or what is sent. Nothing in it is cut short.
func Summary(s *model.Server) string {
	var clauses []string
	add := func(label string, words []string) {
		for i := range words {
			words[i] = word(secret.Redact(words[i]))
		}
		if len(words) > 0 {
			clauses = append(clauses, label+" "+strings.Join(words, ", "))
		}
	}
	add("first runs", texts(s, model.HeadersHelper))
	add("in", texts(s, model.Cwd))
	add("sets", texts(s, model.Env|model.EnvNames))
	add("loads", texts(s, model.EnvFile))
	headers := texts(s, model.Headers|model.HeaderNames)
	if s.Field(model.Token) != nil || s.Field(model.TokenName) != nil {
		headers = append(headers, "Authorization")
	}
	add("sends", headers)
	// The values of the environment and the headers are not shown, so what goes into them must be.
	needs, optional := Needs(s, model.Env|model.Headers|model.HeaderNames|model.TokenName)
	add("reads", append(needs, optional...))
	mayBeCode := func(hidden string) bool { return strings.ContainsAny(hidden, "|;&<>()` \t\n") }
	if slices.ContainsFunc(literalSecrets(s, model.Command|model.Args|model.HeadersHelper), mayBeCode) {
		clauses = append(clauses, "what is hidden as a secret could be code to a shell, so read it in the file")
	} else if name := s.Line().Package().Name; secret.Redact(name) != name {
		clauses = append(clauses, "the package's name looks like a secret and is hidden, so read it in the file")
	}
	if len(clauses) == 0 {
		return Target(s)
	}
	return Target(s) + " (" + strings.Join(clauses, "; ") + ")"
}

// filesClause names the variables that a server gets from its host's files.
// The entry does not show them, yet one such as NODE_OPTIONS decides what is run.
func filesClause(used variables) string {
	if len(used) == 0 {
		return ""
	}
	var names []string
	for _, variable := range used.list() {
		name, value, _ := strings.Cut(variable, "=")
		// The last line of an unquoted key in Base64, such as "dGhlIGVuZA==", reads as a name without a value.
		if strings.Trim(value, "=") == "" {
			name = usualName(name)
		}
		names = append(names, word(secret.Redact(name)))
	}
	return " (the host's own files set " + strings.Join(names, ", ") + ")"
}

// texts lists the keys of the maps among some fields, and the values of the others.
func texts(s *model.Server, roles model.Role) []string {
	var all []string
	for value := range values(s, roles) {
		if value.Role.Has(model.Env | model.Headers | model.HeaderNames) {
			all = append(all, value.Name)
		} else {
			all = append(all, shown(value))
		}
	}
	return all
}

// Needs lists what the host fetches for some fields of a server: variables by name, and inputs and files as written.
// A variable is optional when it has a default wherever it is used.
func Needs(s *model.Server, roles model.Role) (needs, optional []string) {
	for value := range s.Strings(roles) {
		if value.Role.Has(model.Naming) {
			needs = append(needs, NameIn(value))
		}
		for _, v := range value.Vars {
			switch {
			case v.Foreign || v.Doubtful:
			case v.End-v.Start < len(value.Text) && secret.Covers(value, v.Start, v.End): // a part of a password
				needs = append(needs, "***")
			case v.Source == model.FromEnv && v.HasDefault:
				optional = append(optional, secret.Redact(v.Name))
			case v.Source == model.FromEnv:
				needs = append(needs, secret.Redact(v.Name))
			case v.Source == model.FromInput || v.Source == model.FromFile:
				needs = append(needs, secret.Redact(value.Text[v.Start:v.End]))
			}
		}
	}
	slices.Sort(needs)
	slices.Sort(optional)
	optional = slices.DeleteFunc(optional, func(name string) bool {
		_, needed := slices.BinarySearch(needs, name)
		return needed
	})
	return slices.Compact(needs), slices.Compact(optional)
}

// NameIn returns the variable that a field names. People also put the secret itself there, so only a usual name is shown.
func NameIn(value *model.Value) string { return usualName(value.Text) }

func usualName(text string) string {
	if !model.IsName(text) || text != strings.ToUpper(text) {
		return secret.Hide("token", text)
	}
	return secret.Redact(text)
}

// values yields the values of some fields, whatever their type.
func values(s *model.Server, roles model.Role) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		for _, field := range s.Fields() {
			for i := 0; roles.Has(field.Role) && i < len(field.Values); i++ {
				if !yield(&field.Values[i]) {
					return
				}
			}
		}
	}
}

// literalSecrets returns the parts of some fields that are not shown.
func literalSecrets(s *model.Server, roles model.Role) []string {
	var secrets []string
	for value := range values(s, roles) {
		secrets = append(secrets, secret.Texts(value.Text, secret.Hidden(value))...)
	}
	return secrets
}

// word quotes text where its ends, or a character in it, would not show.
func word(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == '"' || !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

func quoted(text string) string { return diag.Quote(secret.Hide("", text)) }
