package main

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis"
)

// prepareHost resolves the chosen servers that the host loads in the working folder. It returns nil when the host has none.
func (p *prober) prepareHost() ([]*trial, error) {
	here := p.locate(".")
	project := p.project()
	listing, err := project.List(here, analysis.ListOptions{})
	if err != nil {
		return nil, err
	}
	host := listing.Hosts[0]
	if len(host.Servers) == 0 && host.Fatal != "" {
		return nil, fmt.Errorf("%s does not start: %s", host.Name, host.Fatal)
	}
	files := map[string]string{}
	var names, asked []string
	var inputs []analysis.Input
	for _, server := range host.Servers {
		if _, seen := files[server.Name]; !seen {
			files[server.Name], names = server.Path, append(names, server.Name)
		}
		if server.State == "active" && !slices.Contains(asked, server.Path) {
			asked, inputs = append(asked, server.Path), append(inputs, project.Inputs(server.Path)...)
		}
	}
	for _, name := range p.servers {
		if len(names) > 0 && !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no server %q here; it has %s", host.Name, name, strings.Join(names, ", "))
		}
	}
	launches, err := p.withInputs(inputs, here, func(environment analysis.Environment) ([]analysis.Launch, error) {
		return project.ResolveFolder(here, environment)
	})
	var trials []*trial
	for _, launch := range launches {
		if p.chosen(launch.Name) {
			trials = append(trials, &trial{file: files[launch.Name], launch: launch})
		}
	}
	return trials, err
}
