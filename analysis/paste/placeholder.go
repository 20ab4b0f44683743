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
		for i, item := range setting.Items {
			for j, part := range slices.Backward(item.Value) {
				match, ok := placeholderForSecret(part, cmp.Or(item.Name, item.Option))
				if !ok || !setting.Role.Has(model.Args|model.Env|model.URL|model.Headers|model.ClientSecret) {
					continue
				}
				name := secret.Variable(spec.Name, &model.Value{Role: setting.Role, Name: item.Name, Text: part.Text}, match)
				parts := slices.Concat(codec.Text(part.Text[:match.Start]), codec.Variable(name), codec.Text(part.Text[match.End:]))
				parts = slices.DeleteFunc(parts, func(part codec.Part) bool { return part.Text == "" })
				setting.Items[i].Value = slices.Replace(setting.Items[i].Value, j, j+1, parts...)
				loss := codec.NewLoss(codec.Approximated, item.Node, "the placeholder in %s becomes a variable; set %s", diag.Label(item.Node), name)
				loss.Variable = name
				spec.Losses = append(spec.Losses, loss)
			}
		}
	}
}

// placeholderForSecret finds the whole word of a placeholder, as in "sk-your-key", in a value that a key or an option names.
func placeholderForSecret(part codec.Part, name string) (match secret.Match, ok bool) {
	text := part.Text
	found := secret.Placeholder(text)
	isPath := strings.Contains(strings.ToLower(found), "path") || strings.ContainsAny(found, `/\`)
	// "user:password" stands for two values.
	if found == "" || part.Var != nil || part.Secret != "" || isPath || strings.Contains(found, ":") {
		return match, false
	}
	const bounds = " =:/\\&?@;,\"'"
	at := strings.Index(text, found)
	end := at + len(found)
	match = secret.Match{Start: strings.LastIndexAny(text[:at], bounds) + 1, End: end + strings.IndexAny(text[end:]+" ", bounds), Name: name}
	before := text[:match.Start]
	if key, isAssigned := strings.CutSuffix(before, "="); isAssigned {
		match.Name = key[strings.LastIndexAny(key, bounds)+1:]
	}
	isInPath := strings.HasSuffix(before, "/") || strings.HasPrefix(text[match.End:], "/")
	if !secret.IsName(match.Name) || isInPath {
		match.Name = strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(model.NameFor(found)), "_here"), "your_")
	}
	return match, secret.IsName(match.Name) || strings.HasSuffix(before, "Bearer ")
}
