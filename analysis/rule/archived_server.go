package rule

import (
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var archivedServer = &Rule{
	ID:      "archived-server",
	Summary: "The package is no longer maintained, or the URL is retired.",
	Server: func(p *Pass, s *model.Server) {
		pkg := p.launchLine().Package()
		if server := known.Launched(pkg); server != nil && server.Archived {
			r := p.Note(pkg.Word.Node, "this server is archived, and gets no more fixes").On(pkg.Word)
			if server.Instead != "" {
				r.Advise("use %s", server.Instead)
			}
		}
		for value := range p.values(s, model.URL|model.Args) {
			if !strings.HasPrefix(value.Text, "https://") {
				continue
			}
			if current := known.Named(value.Text).Replacement(value.Text); current != "" {
				p.Note(value.Node, "this URL is retired").Advise("use %s, over streamable HTTP", current).Set(Unsafe, "Change to "+current, current)
			}
		}
	},
}
