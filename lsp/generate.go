package lsp

import (
	"cmp"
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
		if args.Hosts, err = s.chooseHosts(ctx, d, args); err != nil {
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
	return s.carryOut(ctx, d, generator(d, args), withPreview)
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
		err = fileError{fmt.Errorf("nothing was generated from %s: %s", path.Base(source), planned.Refusal), source}
	case len(planned.Servers) == 0 && len(planned.Targets) == 0:
		err = fmt.Errorf("nothing was generated: %s has no servers", path.Base(source))
	case len(planned.Targets) == 0:
		err = errors.New("nothing was generated: the only target is this file itself")
	}
	return planned, err
}

// These say whether a plan is shown before it is written, to a client that can do so.
const withPreview, atOnce = true, false

// carryOut is the way of every command that writes servers: plan, ask about the user's own files, write, report.
func (s *server) carryOut(ctx context.Context, d *document, makePlan planFunc, isPreviewed bool) error {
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
	if isPreviewed {
		if planned, err = s.review(ctx, planned, makePlan); err != nil {
			return err
		}
	}
	unsaved, err := s.apply(ctx, planned.Root, planned.Changes())
	if err != nil {
		return err
	}
	if len(planned.Changes()) > 0 && s.workspace.isUnsaved(planned.Source) {
		unsaved = append(unsaved, planned.Source)
	}
	s.report(d, planned, unsaved)
	return nil
}

// plan returns a plan that may be written. It reads the disk afresh, since a question may have been open for a long time.
func (s *server) plan(makePlan planFunc) (plan.Plan, error) {
	s.workspace.invalidate()
	planned, err := makePlan(s.workspace.planner())
	if err != nil {
		return planned, err
	}
	return planned, refusal(planned)
}

func refusal(planned plan.Plan) error {
	if planned.Refusal != "" {
		return errors.New("nothing was changed: " + planned.Refusal)
	}
	for _, t := range planned.Targets {
		if t.Refusal != "" {
			return fileError{fmt.Errorf("nothing was changed, because of %s: %s", t.Label, t.Refusal), t.Path}
		}
	}
	return nil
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
	projectsHost = iota
	mainHost
	otherHost
)

func rank(to plan.Destination) int {
	switch {
	case to.Exists && !to.User:
		return projectsHost
	case to.Main:
		return mainHost
	}
	return otherHost
}

// chooseHosts lists the hosts that the project has, ticked, then the main ones, and then the rest.
func (s *server) chooseHosts(ctx context.Context, d *document, args arguments) ([]string, error) {
	// A fault in the source is told before the question. One in a target waits until that is chosen.
	trial, fault := generator(d, args)(s.workspace.planner())
	if trial.Code == plan.InvalidSource || len(trial.Servers) == 0 {
		return nil, cmp.Or(fault, errors.New("nothing was generated: this file has no servers"))
	}
	all := s.workspace.destinations(d, true)
	if len(all) == 0 {
		return nil, errors.New("there is no other host to generate this file for")
	}
	slices.SortStableFunc(all, func(a, b plan.Destination) int { return rank(a) - rank(b) })
	list := chooseParams{Prompt: "Generate configs for which hosts?"}
	source := s.workspace.files().SyncSource(s.workspace.folder(d))
	var main []int
	for i, to := range all {
		list.Choices = append(list.Choices, fmt.Sprintf("%s (%s)", to.Name, to.Label))
		if rank(to) == projectsHost && to.Path != source {
			list.Picked = append(list.Picked, i)
		}
		if to.Main {
			main = append(main, i)
		}
	}
	if rank(all[0]) != projectsHost {
		list.Picked = main
	}
	var chosen []int
	var err error
	if s.client.PlugIn.ChooseMany {
		err = s.showList(ctx, methodChooseMany, list, &chosen)
	} else {
		chosen, err = s.chooseOneOrMain(ctx, all, list.Choices, main)
	}
	var hosts []string
	for i, to := range all {
		if slices.Contains(chosen, i) {
			hosts = append(hosts, to.Host)
		}
	}
	if hosts == nil {
		return nil, cmp.Or(err, errDeclined)
	}
	return hosts, nil
}

// chooseOneOrMain is for a list without ticks. After the main hosts it has a row for them all.
func (s *server) chooseOneOrMain(ctx context.Context, all []plan.Destination, choices []string, main []int) ([]int, error) {
	var indexes [][]int // those of each choice
	var names []string
	for i, to := range all {
		indexes = append(indexes, []int{i})
		if to.Main {
			names = append(names, to.Name)
		}
	}
	if len(main) > 1 {
		at := slices.Max(main) + 1
		choices = slices.Insert(choices, at, "All main hosts ("+strings.Join(names, ", ")+")")
		indexes = slices.Insert(indexes, at, main)
	}
	i, _, err := s.choose(ctx, chooseParams{Prompt: "For which host?", Choices: choices})
	if err != nil {
		return nil, err
	}
	return indexes[i], nil
}

// destinations lists the hosts that a file can be generated for. With search, which can be slow, it has those that read any file too.
func (w *workspace) destinations(d *document, search bool) []plan.Destination {
	file, err := w.files().Open(d.path)
	if err != nil {
		return nil
	}
	return w.planner().Destinations(file, search)
}
