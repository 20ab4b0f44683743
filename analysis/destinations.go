package analysis

// Destination is a host that a file can be generated for.
type Destination struct {
	Host, Name string
	// Path is where the host's config goes; Label is the same for a person: ".cursor/mcp.json", "~/.codeium/windsurf/mcp_config.json".
	Path, Label string
	// User is set for a host with no project file, whose Path is the user-level one.
	Main, Exists, User bool
}

// Destinations lists every other host that the file can be generated for, without planning anything.
func (p *Project) Destinations(source string) []Destination {
	d, err := p.load(source)
	if err != nil {
		return nil
	}
	var destinations []Destination
	for _, to := range p.planner().Destinations(d) {
		destinations = append(destinations, Destination(to))
	}
	return destinations
}
