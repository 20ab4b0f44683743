package assist

import (
	"mcpconf/analysis/mention"
	"mcpconf/analysis/secret"
)

// serverNames offers the servers where a setting names one.
func (f *File) serverNames(at *site) []offer {
	key := ""
	if at.node.IsMember() {
		key = at.node.Key
	}
	form, ok := mention.FormAt(f.Document, at.parent, key)
	if !ok {
		return nil
	}
	var offers []offer
	seen := map[string]bool{}
	add := func(text, detail string) {
		if !seen[text] && secret.Redact(text) == text {
			seen[text] = true
			offers = append(offers, wordOffers(detail, text)...)
		}
	}
	for _, name := range mention.Servers(f.Files, f.Document, f.UserFiles) {
		if form.Separator == "" {
			add(name, "a server")
		} else {
			add(form.Before+form.Spell(name)+form.Every, "every tool of a server")
		}
	}
	return offers
}
