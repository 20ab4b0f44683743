package lsp

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"mcpconf/analysis"
)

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
	if files := userFiles(planned); len(files) > 0 {
		question := fmt.Sprintf("Change %s? This is your own configuration, outside the project.", strings.Join(files, " and "))
		if err := s.confirm(ctx, question, "Change"); err != nil {
			return err
		}
		if planned, err = s.plan(d, args); err != nil {
			return err
		}
	}

	var changes []analysis.Change
	for _, t := range planned.Targets {
		changes = append(changes, t.Changes...)
	}
	unsaved, err := s.apply(ctx, d, planned.Root, changes)
	if err != nil {
		return err
	}
	s.report(d, planned, unsaved)
	return nil
}

// plan returns a plan that may be written. It reads the disk afresh, since a question may have been open for a long time.
func (s *server) plan(d *document, args arguments) (analysis.Plan, error) {
	if s.workspace.find(args.URI) != d {
		return analysis.Plan{}, errNotOpen
	}
	s.workspace.invalidate()
	options := analysis.GenerateOptions{To: args.Hosts, AtDestinations: true}
	if args.Server != nil {
		options.Servers = []string{*args.Server}
	}
	plan, err := s.workspace.project(d).Generate(d.path, options)
	switch {
	case err != nil:
		return plan, err
	case plan.Refusal != "":
		return plan, fmt.Errorf("nothing was generated from %s: %s", path.Base(d.path), plan.Refusal)
	case len(plan.Servers) == 0:
		return plan, errors.New("nothing was generated: this file has no servers")
	case len(plan.Targets) == 0:
		return plan, errors.New("nothing was generated: the only target is this file itself")
	}
	for _, t := range plan.Targets {
		if t.Refusal != "" {
			return plan, fmt.Errorf("nothing was generated, because of %s: %s", t.Label, t.Refusal)
		}
	}
	return plan, nil
}

// userFiles names the user-level files that would change.
func userFiles(plan analysis.Plan) []string {
	var labels []string
	for _, t := range plan.Targets {
		if t.User && len(t.Changes) > 0 {
			labels = append(labels, t.Label)
		}
	}
	return labels
}
