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

// The ranks of a destination, in the order of a list.
const (
	mainHost = iota
	hostWithFile
	otherHost
)

func rank(to plan.Destination) int {
	switch {
	case to.Main:
		return mainHost
	case to.Exists && !to.User:
		return hostWithFile
	}
	return otherHost
}

// chooseHosts lists the main hosts, all of them at once, those that the project has, and then the rest.
func (s *server) chooseHosts(ctx context.Context, d *document) ([]string, error) {
	all := s.workspace.destinations(d, true)
	if len(all) == 0 {
		return nil, errors.New("there is no other host to generate this file for")
	}
	slices.SortStableFunc(all, func(a, b plan.Destination) int { return rank(a) - rank(b) })
	var choices, mainHosts, mainNames []string
	var hosts [][]string // those of each choice
	for _, to := range all {
		choices = append(choices, fmt.Sprintf("%s (%s)", to.Name, to.Label))
		hosts = append(hosts, []string{to.Host})
		if to.Main {
			mainHosts = append(mainHosts, to.Host)
			mainNames = append(mainNames, to.Name)
		}
	}
	if n := len(mainHosts); n > 1 {
		choices = slices.Insert(choices, n, "All main hosts ("+strings.Join(mainNames, ", ")+")")
		hosts = slices.Insert(hosts, n, mainHosts)
	}
	i, err := s.choose(ctx, "For which host?", choices...)
	return hosts[i], err
}

func (s *server) destinations(d *document, _ *arguments) (any, error) {
	var all []map[string]any
	for _, to := range s.workspace.destinations(d, true) {
		all = append(all, map[string]any{
			"host": to.Host, "name": to.Name, "label": to.Label, "main": to.Main, "exists": to.Exists, "user": to.User,
		})
	}
	return all, nil
}

// destinations lists the hosts that a file can be generated for. With search, which can be slow, it has those that read any file too.
func (w *workspace) destinations(d *document, search bool) []plan.Destination {
	file, err := w.files().Open(d.path)
	if err != nil {
		return nil
	}
	return w.planner().Destinations(file, search)
}
