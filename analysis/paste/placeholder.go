package paste

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// replacePlaceholders makes a variable of each placeholder for a secret, so that nobody fills the secret into a shared file.
func replacePlaceholders(spec *codec.Spec) {
	for _, setting := range spec.Settings {
		if !setting.Role.Has(model.Args | model.Env | model.URL | model.Headers | model.ClientSecret) {
			continue
		}
		for i, item := range setting.Items {
			for j, part := range slices.Backward(item.Value) {
				value := &model.Value{Role: setting.Role, Name: item.Name, Text: part.Text}
				// From the last, so that the part at j is always the text before those that are done.
				for _, match := range slices.Backward(secretPlaceholders(part, cmp.Or(item.Name, item.Option))) {
					name := secret.Variable(spec.Name, value, match)
					if match.Name == loginName {
						name = model.NameFor(spec.Name + "_" + loginName)
					}
					text := setting.Items[i].Value[j].Text
					parts := slices.Concat(codec.Text(text[:match.Start]), codec.Variable(name), codec.Text(text[match.End:]))
					parts = slices.DeleteFunc(parts, func(part codec.Part) bool { return part.Text == "" })
					setting.Items[i].Value = slices.Replace(setting.Items[i].Value, j, j+1, parts...)
					loss := codec.NewLoss(codec.Approximated, item.Node, "the placeholder in %s becomes a variable; set %s", diag.Label(item.Node), name)
					loss.Variable = name
					spec.Losses = append(spec.Losses, loss)
				}
			}
		}
	}
}

const loginName = "USER"

var urlLogin = lazily(`://([^/:@]+):([^/@]+)@`)

// secretPlaceholders finds the whole word of a placeholder, as in "sk-your-key", in a value that a key or an option names.
func secretPlaceholders(part codec.Part, name string) []secret.Match {
	text := part.Text
	found := secret.Placeholder(text)
	isPath := strings.Contains(strings.ToLower(found), "path") || strings.ContainsAny(found, `/\`)
	if found == "" || part.Var != nil || part.Secret != "" || isPath {
		return nil
	}
	const bounds = " =:/\\&?@;,\"'"
	at := strings.Index(text, found)
	end := at + len(found)
	if login := urlLogin().FindStringSubmatchIndex(text); login != nil && at >= login[2] && at < login[3] {
		isPassword := end > login[4] || secret.Placeholder(text[login[4]:login[5]]) != ""
		if isPassword { // "user:password" stands for two values
			return []secret.Match{{Start: login[2], End: login[3], Name: loginName}, {Start: login[4], End: login[5], Name: "password"}}
		}
	}
	match := secret.Match{Start: strings.LastIndexAny(text[:at], bounds) + 1, End: end + strings.IndexAny(text[end:]+" ", bounds), Name: name}
	before := text[:match.Start]
	if key, isAssigned := strings.CutSuffix(before, "="); isAssigned {
		match.Name = key[strings.LastIndexAny(key, bounds)+1:]
	}
	isInPath := strings.HasSuffix(before, "/") || strings.HasPrefix(text[match.End:], "/")
	if !secret.IsName(match.Name) || isInPath {
		match.Name = strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(model.NameFor(found)), "_here"), "your_")
	}
	if secret.IsName(match.Name) || strings.HasSuffix(before, "Bearer ") {
		return []secret.Match{match}
	}
	return nil
}
