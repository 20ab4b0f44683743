package rule

import (
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var missingClient = &Rule{
	ID:      "missing-client",
	Summary: "A hosted server signs in only OAuth clients that are registered, and the entry names none.",
	Server: eachValue(model.URL, func(p *Pass, s *model.Server, address *model.Value) {
		server := known.Named(address.Text)
		if server == nil || !server.NeedsClient || server.Replacement(address.Text) != "" || sendsCredential(s) {
			return
		}
		if s.Field(model.ClientID) == nil && !strings.Contains(strings.ToLower(p.Tree.Raw(s.Node)), "client") {
			p.Note(address.Node, "this server signs in only an OAuth client that is registered with it, and the entry names none").
				Advise("give the client's id, unless your host brings its own")
		}
	}),
}
