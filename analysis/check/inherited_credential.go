package check

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
)

var inheritedCredential = &projectRule{
	ID:      "inherited-credential",
	Summary: "The project gives one of the user's servers another address, and the user's token is sent there.",
	Run: func(p *pass) {
		for setup, entry := range p.layered() {
			if entry.File.Personal || len(entry.Parts) < 2 || entry.State == layer.Invalid {
				continue
			}
			url := entry.Merged.Value(model.URL)
			if url == nil || !url.Node.Within(entry.Entry.Node) {
				continue
			}
			for _, part := range entry.Parts {
				meant := part.Entry.Text(model.URL)
				if !part.File.Personal || meant == "" || origin(meant) == origin(url.Text) {
					continue
				}
				if credential := credentialFrom(part, entry.Merged); credential != nil && p.Claim(url.Node) {
					r := p.Warn(url.Node, "%s merges this entry with the one in %s, so the %s that is meant for another address is sent to this one",
						setup.Host.Name, part.File.Name, diag.Label(credential.Node)).Advise("give the server another name")
					seeIn(r, layer.Spot{File: part.File, Node: credential.Node}, "this is inherited")
					offerOwnName(r, entry)
				}
			}
		}
	},
}

// origin is the scheme, host and port of a URL as it is written.
func origin(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	address, _, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme + "://" + address)
}

// credentialFrom returns a credential that the merged server has from one of its parts, or nil.
func credentialFrom(part *layer.LoadedServer, merged *model.Server) *model.Value {
	for value := range merged.Strings(model.Headers | model.HeaderNames | model.TokenName | model.HeadersHelper | model.ClientSecret) {
		hasPlainName := host.InheritsNoSecrets.Passes(value.Name) && !strings.EqualFold(value.Name, "cookie")
		isPlainHeader := value.Role == model.Headers && hasPlainName && !value.Dynamic()
		if !isPlainHeader && value.Node.Within(part.Entry.Node) {
			return value
		}
	}
	return nil
}
