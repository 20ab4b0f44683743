package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpconf/analysis"
)

// methodDestinations lets a plug-in build its own picker. It takes [arguments].
const methodDestinations = "mcpconf/destinations"

// usualDestinations keeps menus short: the usual hosts are the main ones and those that the project already has.
func usualDestinations(all []analysis.Destination) []analysis.Destination {
	return slices.DeleteFunc(slices.Clone(all), func(to analysis.Destination) bool {
		inUse := to.Exists && !to.User
		return !to.Main && !inUse
	})
}

// inProject tells the destinations of a project's config from those of a user-level one, which are all user-level too.
func inProject(destinations []analysis.Destination) bool {
	return slices.ContainsFunc(destinations, func(to analysis.Destination) bool { return !to.User })
}

func (s *server) chooseOtherHost(ctx context.Context, d *document) (string, error) {
	project := s.workspace.project(d)
	usual := usualDestinations(project.Destinations(d.path))
	others := slices.DeleteFunc(project.AllDestinations(d.path), func(to analysis.Destination) bool { return slices.Contains(usual, to) })
	if len(others) == 0 {
		return "", errors.New("there is no other host to generate this file for")
	}
	var choices []string
	for _, to := range others {
		choices = append(choices, fmt.Sprintf("%s (%s)", to.Name, to.Label))
	}
	i, err := s.choose(ctx, "Generate a config for which host?", choices...)
	return others[i].Host, err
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

func (s *server) destinations(args *arguments) (any, error) {
	d := s.workspace.find(args.URI)
	if d == nil {
		return nil, requestFailed(errNotOpen)
	}
	s.workspace.invalidate()
	var all []destination
	for _, to := range s.workspace.project(d).AllDestinations(d.path) {
		all = append(all, destination(to))
	}
	return all, nil
}
