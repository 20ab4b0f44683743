package analysis

// Destination is a host that a file can be generated for.
type Destination struct {
	Host, Name string
	// Path is where the host's config goes; Label is the same for a person: ".cursor/mcp.json", "~/.codeium/windsurf/mcp_config.json".
	Path, Label string
	// User is set for a host with no project file, whose Path is the user-level one.
	Main, Exists, User bool
}

// Destinations lists every other host with a fixed file that the file can be generated for, without planning anything.
func (p *Project) Destinations(source string) []Destination { return p.destinations(source, false) }

// AllDestinations also lists the hosts that read whichever file they are given. It searches the project for those files, which can be slow.
func (p *Project) AllDestinations(source string) []Destination { return p.destinations(source, true) }

func (p *Project) destinations(source string, search bool) []Destination {
	d, err := p.load(source)
	if err != nil {
		return nil
	}
	var destinations []Destination
	for _, to := range p.planner().Destinations(d, search) {
		destinations = append(destinations, Destination(to))
	}
	return destinations
}
