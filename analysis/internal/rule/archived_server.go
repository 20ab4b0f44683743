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
		if server, at, ok := p.knownServer(); ok && server.Archived {
			r := p.Note(at.Node, "this server is archived, and gets no more fixes")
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

// knownServer returns the well-known server that an entry launches, and the argument that names it.
func (p *Pass) knownServer() (known.Server, *model.Value, bool) {
	if pkg, ok := p.entry.launches(); ok {
		server, ok := known.Package(pkg.Name)
		return server, pkg.Value, ok
	}
	if d, ok := parseDockerRun(p.entry.run); ok {
		image, _, _ := strings.Cut(d.image.Text, ":")
		server, ok := known.Package(image)
		return server, d.image, ok
	}
	return known.Server{}, nil, false
}
