package convert

import (
	"path"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
)

// Destination is a host that a file can be generated for.
type Destination struct {
	Host, Name string
	// Path is where the host's config goes; Label is the same for a person: ".cursor/mcp.json", "~/.codeium/windsurf/mcp_config.json".
	Path, Label string
	// User is set for a host with no project file, whose Path is the user-level one.
	Main, Exists, User bool
}

// Destinations lists every other host that the file can be generated for, without planning anything.
func (p Planner) Destinations(d *project.Document) []Destination {
	if d.Silent() || d.Host.Layout.Shape == host.None {
		return nil
	}
	var destinations []Destination
	atHome := p.Files.AtHome(d)
	for _, h := range host.All {
		user := atHome
		r, err := p.place(h, d.Root, Options{User: user})
		if err != nil && !user {
			user = true
			r, err = p.place(h, d.Root, Options{User: user})
		}
		if err != nil || h.ID == d.Host.ID || r.Path == d.Path {
			continue
		}
		to := Destination{Host: h.ID, Name: h.Name, Path: r.Path, Label: r.file.String(), Main: h.Main, User: user}
		// A file that is written as another host's is no sign that this one is in use.
		to.Exists = h.GeneratedAs == nil && len(p.Files.Glob(r.Path)) > 0
		if r.isFolder() {
			to.Path, to.Label = path.Dir(to.Path), path.Dir(to.Label)
		}
		destinations = append(destinations, to)
	}
	return destinations
}
