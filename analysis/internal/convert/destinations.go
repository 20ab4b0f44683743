package convert

import (
	"path"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
)

// Destination is analysis.Destination, which describes it.
type Destination struct {
	Host, Name, Path, Label string
	Main, Exists, User      bool
}

// Destinations lists every other host that a document can be generated for.
// Those with no fixed file are left out unless search is set, since finding theirs walks the project.
func (p Planner) Destinations(d *project.Document, search bool) []Destination {
	if d.Silent() || d.Host.Layout.Shape == host.None {
		return nil
	}
	var destinations []Destination
	for _, h := range host.All {
		if findable := search || len(h.Files) > 0; h.ID == d.Host.ID || !findable {
			continue
		}
		if r, err := p.place(h, d, Options{AtDestinations: true}); err == nil && !p.isSource(r, d) {
			destinations = append(destinations, p.destination(r, d.Root))
		}
	}
	return destinations
}

func (p Planner) destination(r request, root string) Destination {
	h := r.named
	to := Destination{Host: h.ID, Name: h.Name, Path: r.Path, Label: project.Relative(root, r.Path), Main: h.Main, User: r.File.User()}
	// A file that is written as another host's is no sign that this one is in use.
	to.Exists = h.GeneratedAs == nil && len(p.Files.Glob(r.Path)) > 0
	if to.User {
		to.Label = r.File.String()
	}
	if r.isFolder() {
		to.Path, to.Label = path.Dir(to.Path), path.Dir(to.Label)
	}
	return to
}
