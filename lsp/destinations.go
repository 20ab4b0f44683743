package lsp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis"
)

// methodDestinations lets a plug-in build its own picker. It takes [arguments].
const methodDestinations = "mcpconf/destinations"

// splitDestinations keeps menus short: the usual hosts are the main ones and those that the project already has.
func splitDestinations(all []analysis.Destination) (usual, others []analysis.Destination) {
	for _, to := range all {
		if to.Main || to.Exists && !to.User {
			usual = append(usual, to)
		} else {
			others = append(others, to)
		}
	}
	return usual, others
}

// inProject tells the destinations of a project's config from those of a user-level one, which are all user-level too.
func inProject(destinations []analysis.Destination) bool {
	return slices.ContainsFunc(destinations, func(to analysis.Destination) bool { return !to.User })
}

// hasNoFixedFile holds for a host that reads whichever file it is given.
func hasNoFixedFile(id string) bool {
	return slices.ContainsFunc(analysis.Hosts(), func(h analysis.HostInfo) bool {
		return h.ID == id && len(h.ProjectFiles)+len(h.UserFiles) == 0
	})
}

// searchDestinations finds a file for each host that has no fixed one: "<id>.mcp.json", unless that is
// missing and the project has exactly one file of the host. It walks the project, so no menu or lens may call it.
func (s *server) searchDestinations(d *document) []analysis.Destination {
	project := s.workspace.project(d)
	source, _ := s.workspace.describe(d)
	if !inProject(project.Destinations(d.path)) {
		return nil
	}
	configs, _ := project.Files(source.Root) // what cannot be read cannot be a target
	byHost := map[string][]string{}
	for _, config := range configs {
		if file, err := project.Describe(config); err == nil {
			byHost[file.Host] = append(byHost[file.Host], config)
		}
	}

	var found []analysis.Destination
	for _, h := range analysis.Hosts() {
		to := analysis.Destination{Host: h.ID, Name: h.Name, Path: path.Join(source.Root, h.ID+".mcp.json")}
		if !hasNoFixedFile(h.ID) || h.ID == source.Host || to.Path == d.path {
			continue
		}
		_, err := fs.Stat(d.fsys, to.Path)
		if to.Exists = err == nil; !to.Exists && len(byHost[h.ID]) == 1 {
			to.Path, to.Exists = byHost[h.ID][0], true
		}
		to.Label = strings.TrimPrefix(to.Path, source.Root+"/")
		found = append(found, to)
	}
	return found
}

func (s *server) chooseOtherHost(ctx context.Context, d *document) (string, error) {
	_, others := splitDestinations(s.workspace.project(d).Destinations(d.path))
	others = append(others, s.searchDestinations(d)...)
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
	for _, to := range append(s.workspace.project(d).Destinations(d.path), s.searchDestinations(d)...) {
		all = append(all, destination{Host: to.Host, Name: to.Name, Label: to.Label, Main: to.Main, Exists: to.Exists, User: to.User})
	}
	return all, nil
}
