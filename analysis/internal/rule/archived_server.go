package rule

import (
	"strings"

	"mcpconf/analysis/internal/known"
	"mcpconf/analysis/internal/model"
)

var archivedServer = &Rule{
	ID:      "archived-server",
	Summary: "The package is no longer maintained, or the URL is retired.",
	Server: func(p *Pass, s *model.Server) {
		pkg := p.entry.line.Package()
		if server, ok := known.Package(pkg.Name); ok && server.Archived {
			r := p.Note(pkg.Word.Node, "this server is archived, and gets no more fixes")
			if server.Instead != "" {
				r.Advise("use %s", server.Instead)
			}
		}
		for value := range p.values(s, model.URL|model.Args) {
			if !strings.HasPrefix(value.Text, "https://") {
				continue
			}
			if current, ok := known.RetiredURL(value.Text); ok {
				p.Note(value.Node, "this URL is retired").Advise("use %s, over streamable HTTP", current).Set(Unsafe, "Change to "+current, current)
			}
		}
	},
}
