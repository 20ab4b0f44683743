package lsp

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/plan"
)

// A planFunc makes a plan from one view of the files.
type planFunc func(plan.Planner) (plan.Plan, error)

func (s *server) generate(ctx context.Context, d *document, args arguments) (err error) {
	if len(args.Hosts) == 0 {
		if args.Hosts, err = s.chooseHosts(ctx, d); err != nil {
			return err
		}
	}
	planned, err := s.plan(generator(d, args))
	if err != nil {
		return err
	}
	source := s.workspace.files().SyncSource(s.workspace.folder(d))
	if names := labels(planned, func(t plan.Target) bool { return t.Path == source && hasChanges(t) }); names != nil {
		question := fmt.Sprintf("Change %s to match this file? It is the source that the other configs follow.", names[0])
		if err := s.confirm(ctx, question, "Change the source"); err != nil {
			return err
		}
	}
	return s.carryOut(ctx, d, generator(d, args))
}

func generator(d *document, args arguments) planFunc {
	return func(p plan.Planner) (plan.Plan, error) {
		options := plan.Options{To: args.Hosts, AtDestinations: true}
		if args.Server != nil {
			options.Servers = []string{*args.Server}
			return generated(p, d.path, options)
		}
		file, err := p.Files.Open(d.path)
		if err != nil {
			return plan.Plan{}, err
		}
		return generated(p, file.Source(), options)
	}
}

func generated(p plan.Planner, source string, options plan.Options) (plan.Plan, error) {
	planned, err := p.Generate(source, options)
	switch {
	case err != nil:
	case planned.Refusal != "":
		err = fmt.Errorf("nothing was generated from %s: %s", path.Base(source), planned.Refusal)
	case len(planned.Servers) == 0 && len(planned.Targets) == 0:
		err = fmt.Errorf("nothing was generated: %s has no servers", path.Base(source))
	case len(planned.Targets) == 0:
		err = errors.New("nothing was generated: the only target is this file itself")
	}
	return planned, err
}

// carryOut is the way of every command that writes servers: plan, ask about the user's own files, write, report.
func (s *server) carryOut(ctx context.Context, d *document, makePlan planFunc) error {
	// Planning first spares the user a question about something that would be refused.
	planned, err := s.plan(makePlan)
	if err != nil {
		return err
	}
	if files := labels(planned, changesUserFile); len(files) > 0 {
		question := fmt.Sprintf("Change %s? This is your own configuration, outside the project.", listed(files))
		if err := s.confirm(ctx, question, "Change"); err != nil {
			return err
		}
		if planned, err = s.plan(makePlan); err != nil {
			return err
		}
	}
	unsaved, err := s.apply(ctx, planned.Root, planned.Changes())
	if err == nil {
		s.report(d, planned, unsaved)
	}
	return err
}

// plan returns a plan that may be written. It reads the disk afresh, since a question may have been open for a long time.
func (s *server) plan(makePlan planFunc) (plan.Plan, error) {
	s.workspace.invalidate()
	planned, err := makePlan(s.workspace.planner())
	if err != nil {
		return planned, errors.New(withoutFlags(err.Error()))
	}
	return planned, refusal(planned)
}

func refusal(planned plan.Plan) error {
	if planned.Refusal != "" {
		return errors.New("nothing was changed: " + planned.Refusal)
	}
	for _, t := range planned.Targets {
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

// labels names those of a plan's targets that pass a test.
func labels(planned plan.Plan, test func(plan.Target) bool) []string {
	var names []string
	for _, t := range planned.Targets {
		if test(t) {
			names = append(names, t.Label)
		}
	}
	return names
}

func hasChanges(t plan.Target) bool      { return len(t.Changes) > 0 }
func changesUserFile(t plan.Target) bool { return t.User && hasChanges(t) }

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

// destinations lists the hosts that a file can be generated for. With search, which can be slow, it has those that read any file too.
func (w *workspace) destinations(d *document, search bool) []plan.Destination {
	file, err := w.files().Open(d.path)
	if err != nil {
		return nil
	}
	return w.planner().Destinations(file, search)
}
