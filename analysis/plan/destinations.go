package plan

import (
	"fmt"
	"path"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Destination is a host that a file can be generated for.
type Destination struct {
	Host, Name string
	// Path is where the host's config goes; Label is the same for a person: ".cursor/mcp.json", "~/.codeium/windsurf/mcp_config.json".
	Path, Label string
	// User is set for a host with no project file, whose Path is the user-level one.
	Main, Exists, User bool
}

// Destinations lists every other host that a document can be generated for.
// Those with no fixed file are left out unless search is set, since finding theirs walks the project.
func (p Planner) Destinations(d *project.Document, search bool) []Destination {
	if d.Silent() || d.Host.Layout.Shape == host.None {
		return nil
	}
	var destinations []Destination
	for _, h := range host.All {
		if findable := search || len(host.FilesOf(h)) > 0; h.ID == d.Host.ID || !findable {
			continue
		}
		if r, err := p.requestFor(h, d, Options{AtDestinations: true}); err == nil && !p.isSource(r, d) {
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

// Create plans a config with no servers, unless the host has one.
func (p Planner) Create(id, folder string) (Plan, error) {
	h := host.ByID(id)
	if h == nil || len(host.FilesOf(h)) == 0 || h.Layout.Shape == host.Single {
		return Plan{}, fmt.Errorf("%q is no host with one file for its servers", id)
	}
	root, err := p.rootOf(folder, false)
	if err != nil {
		return Plan{}, err
	}
	r, err := p.requestFor(h, &project.Document{Root: root}, Options{AtDestinations: true})
	if err != nil {
		return Plan{}, err
	}
	target := Target{Destination: p.destination(r, root), IsNew: !p.Files.Exists(r.Path)}
	if target.IsNew {
		members := codec.NewFile(r.host)
		text := syntax.NewJSON(members)
		if r.host.Syntax.TOML {
			text = syntax.NewTOML(members)
		}
		target.Changes = []Change{creation(r.Path, text)}
	}
	return p.judge(Plan{Root: root, Targets: []Target{target}}), nil
}
