package lsp

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis"
)

// generation is a plan that nothing stands in the way of.
type generation struct {
	// root is the folder that no change may lead out of, or "" for none.
	root    string
	targets []target
}

type target struct {
	analysis.Target
	to analysis.Destination
}

func (s *server) generate(ctx context.Context, d *document, args arguments) error {
	if len(args.Hosts) == 0 {
		host, err := s.chooseOtherHost(ctx, d)
		if err != nil {
			return err
		}
		args.Hosts = []string{host}
	}
	// Planning first spares the user a question about something that would be refused.
	planned, err := s.plan(d, args)
	if err != nil {
		return err
	}
	if files := planned.userFiles(); len(files) > 0 {
		question := fmt.Sprintf("Change %s? This is your own configuration, outside the project.", strings.Join(files, " and "))
		if err := s.confirm(ctx, question, "Change"); err != nil {
			return err
		}
		if planned, err = s.plan(d, args); err != nil {
			return err
		}
	}

	var changes []analysis.Change
	for _, t := range planned.targets {
		changes = append(changes, t.Changes...)
	}
	unsaved, err := s.apply(ctx, d, planned.root, changes)
	if err != nil {
		return err
	}
	s.report(planned, unsaved)
	return nil
}

// plan reads the disk afresh, since a question may have been open for a long time.
func (s *server) plan(d *document, args arguments) (generation, error) {
	if s.workspace.find(args.URI) != d {
		return generation{}, errNotOpen
	}
	s.workspace.invalidate()
	file, ok := s.workspace.describe(d)
	if !ok {
		return generation{}, errors.New("this file is not an MCP config")
	}
	project := s.workspace.project(d)
	destinations := project.Destinations(d.path)
	if slices.ContainsFunc(args.Hosts, hasNoFixedFile) {
		destinations = append(destinations, s.searchDestinations(d)...)
	}

	planned := generation{root: d.osPath(file.Root)}
	for _, host := range args.Hosts {
		i := slices.IndexFunc(destinations, func(to analysis.Destination) bool { return to.Host == host })
		if i < 0 {
			return generation{}, fmt.Errorf("%q is not a host that this file can be generated for", host)
		}
		to := destinations[i]
		if slices.ContainsFunc(planned.targets, func(t target) bool { return t.to.Path == to.Path }) {
			continue // two hosts can read one file
		}
		t, err := planTarget(project, d.path, to, args.Server)
		if err != nil {
			return generation{}, err
		}
		planned.targets = append(planned.targets, t)
	}
	return planned, planned.widenRoot(d)
}

func planTarget(project *analysis.Project, source string, to analysis.Destination, server *string) (target, error) {
	options := analysis.GenerateOptions{To: []string{to.Host}, User: to.User}
	if hasNoFixedFile(to.Host) {
		options.Out = to.Path
	}
	if server != nil {
		options.Servers = []string{*server}
	}
	plan, err := project.Generate(source, options)
	switch {
	case err != nil:
		return target{}, err
	case plan.Refusal != "":
		return target{}, fmt.Errorf("nothing was generated from %s: %s", path.Base(source), plan.Refusal)
	case len(plan.Servers) == 0:
		return target{}, errors.New("nothing was generated: this file has no servers")
	case len(plan.Targets) == 0: // the target is the source itself
		return target{Target: analysis.Target{Action: "unchanged"}, to: to}, nil
	case plan.Targets[0].Action == "refused":
		return target{}, fmt.Errorf("nothing was generated, because of %s: %s", to.Label, plan.Targets[0].Refusal)
	}
	return target{Target: plan.Targets[0], to: to}, nil
}

// widenRoot lets the user's own files lie anywhere, and still holds the project's files inside the project.
func (g *generation) widenRoot(d *document) error {
	if len(g.userFiles()) == 0 {
		return nil
	}
	for _, t := range g.targets {
		for _, change := range t.Changes {
			if !t.to.User {
				if err := checkEditable(g.root, d.osPath(change.Path)); err != nil {
					return err
				}
			}
		}
	}
	g.root = ""
	return nil
}

// userFiles names the user-level files that would change.
func (g *generation) userFiles() []string {
	var labels []string
	for _, t := range g.targets {
		if t.to.User && len(t.Changes) > 0 {
			labels = append(labels, t.to.Label)
		}
	}
	return labels
}
