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

// A planner makes a plan from one view of the files.
type planner func(*analysis.Project) (analysis.Plan, error)

func (s *server) generate(ctx context.Context, d *document, args arguments) (err error) {
	if len(args.Hosts) == 0 {
		if args.Hosts, err = s.chooseHosts(ctx, d); err != nil {
			return err
		}
	}
	planned, err := s.plan(d, generator(d, args))
	if err != nil {
		return err
	}
	source := s.workspace.project(d).SyncSource(d.folder())
	if i := slices.IndexFunc(planned.Targets, func(t analysis.Target) bool { return t.Path == source && len(t.Changes) > 0 }); i >= 0 {
		question := fmt.Sprintf("Change %s to match this file? It is the source that the other configs follow.", planned.Targets[i].Label)
		if err := s.confirm(ctx, question, "Change the source"); err != nil {
			return err
		}
	}
	return s.carryOut(ctx, d, generator(d, args))
}

func generator(d *document, args arguments) planner {
	return func(project *analysis.Project) (analysis.Plan, error) {
		options := analysis.GenerateOptions{To: args.Hosts, AtDestinations: true}
		if args.Server != nil {
			options.Servers = []string{*args.Server}
			return generated(project, d.path, options)
		}
		file, err := project.Describe(d.path)
		if err != nil {
			return analysis.Plan{}, err
		}
		return generated(project, file.Source, options)
	}
}

func generated(project *analysis.Project, source string, options analysis.GenerateOptions) (analysis.Plan, error) {
	plan, err := project.Generate(source, options)
	switch {
	case err != nil:
	case plan.Refusal != "":
		err = fmt.Errorf("nothing was generated from %s: %s", path.Base(source), plan.Refusal)
	case len(plan.Servers) == 0:
		err = fmt.Errorf("nothing was generated: %s has no servers", path.Base(source))
	case len(plan.Targets) == 0:
		err = errors.New("nothing was generated: the only target is this file itself")
	}
	return plan, err
}

// carryOut is the way of every command that writes servers: plan, ask about the user's own files, write, report.
func (s *server) carryOut(ctx context.Context, d *document, makePlan planner) error {
	// Planning first spares the user a question about something that would be refused.
	planned, err := s.plan(d, makePlan)
	if err != nil {
		return err
	}
	if files := userFiles(planned); len(files) > 0 {
		question := fmt.Sprintf("Change %s? This is your own configuration, outside the project.", listed(files))
		if err := s.confirm(ctx, question, "Change"); err != nil {
			return err
		}
		if planned, err = s.plan(d, makePlan); err != nil {
			return err
		}
	}
	unsaved, err := s.apply(ctx, d, planned.Root, changesOf(planned))
	if err == nil {
		s.report(d, planned, unsaved)
	}
	return err
}

// plan returns a plan that may be written. It reads the disk afresh, since a question may have been open for a long time.
func (s *server) plan(d *document, makePlan planner) (analysis.Plan, error) {
	s.workspace.invalidate()
	plan, err := makePlan(s.workspace.project(d))
	if err != nil {
		return plan, errors.New(withoutFlags(err.Error()))
	}
	return plan, refusal(plan)
}

func refusal(plan analysis.Plan) error {
	if plan.Refusal != "" {
		return errors.New("nothing was changed: " + plan.Refusal)
	}
	for _, t := range plan.Targets {
		if t.Refusal != "" {
			return fmt.Errorf("nothing was changed, because of %s: %s", t.Label, t.Refusal)
		}
	}
	return nil
}

// withoutFlags points to the command line where a message speaks of its flags.
func withoutFlags(message string) string {
	return strings.ReplaceAll(message, "use --", "use the mcpconf command with --")
}

func changesOf(plan analysis.Plan) []analysis.Change {
	var changes []analysis.Change
	for _, t := range plan.Targets {
		changes = append(changes, t.Changes...)
	}
	return changes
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
