package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/plan"
)

// methodDestinations lets a plug-in build its own picker. It takes [arguments].
const methodDestinations = "mcpconf/destinations"

// inProject tells the destinations of a project's config from those of a user-level one, which are all user-level too.
func inProject(destinations []plan.Destination) bool {
	return slices.ContainsFunc(destinations, func(to plan.Destination) bool { return !to.User })
}

// chooseHosts lists the main hosts, all of them at once, those that the project has, and then the rest.
func (s *server) chooseHosts(ctx context.Context, d *document) ([]string, error) {
	var choices, mainHosts, mainNames []string
	var hosts [][]string
	all := s.workspace.destinations(d, true)
	rank := func(to plan.Destination) int {
		return slices.Index([]bool{to.Main, to.Exists && !to.User, true}, true)
	}
	slices.SortStableFunc(all, func(a, b plan.Destination) int { return rank(a) - rank(b) })
	for _, to := range all {
		choices, hosts = append(choices, fmt.Sprintf("%s (%s)", to.Name, to.Label)), append(hosts, []string{to.Host})
		if to.Main {
			mainHosts, mainNames = append(mainHosts, to.Host), append(mainNames, to.Name)
		}
	}
	if n := len(mainHosts); n > 1 {
		choices, hosts = slices.Insert(choices, n, "All main hosts ("+strings.Join(mainNames, ", ")+")"), slices.Insert(hosts, n, mainHosts)
	}
	if len(hosts) == 0 {
		return nil, errors.New("there is no other host to generate this file for")
	}
	i, err := s.choose(ctx, "For which host?", choices...)
	return hosts[i], err
}

type destination struct {
	Host   string `json:"host"`
	Name   string `json:"name"`
	Path   string `json:"-"`
	Label  string `json:"label"`
	Main   bool   `json:"main"`
	Exists bool   `json:"exists"`
	User   bool   `json:"user"`
}

func (s *server) destinations(d *document, _ *arguments) (any, error) {
	var all []destination
	for _, to := range s.workspace.destinations(d, true) {
		all = append(all, destination(to))
	}
	return all, nil
}

// destinations lists the hosts that a file can be generated for. With search, which can be slow, it has those that read any file too.
func (w *workspace) destinations(d *document, search bool) []plan.Destination {
	file, err := w.files(d).Open(d.path)
	if err != nil {
		return nil
	}
	return w.planner(d).Destinations(file, search)
}
