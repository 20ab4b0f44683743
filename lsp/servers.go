package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
)

// An option is one row of a "..." choice.
type option struct {
	title    string
	makePlan planFunc
	// text describes a server to add, for a row that has no plan yet.
	text string
	// host is set on a row for a host's config.
	host string
}

// scope is every config of the project, with the document itself if it is one.
func (s *server) scope(d *document, hosts []string) plan.Scope {
	scope := plan.Scope{Folder: s.workspace.root(d), To: hosts}
	if file := s.workspace.config(d); file != nil && file.TakesServers() && len(hosts) == 0 {
		scope.File = d.path
	}
	return scope
}

// hereOrEverywhere returns the ways to do something that would change a file and not be refused, and else the reason.
func (s *server) hereOrEverywhere(d *document, verb string, do func(plan.Planner, plan.Scope) (plan.Plan, error)) ([]option, error) {
	everywhere := s.scope(d, nil)
	here := everywhere
	here.Alone = true
	var options []option
	var reason error
	var offered []string
	for _, scope := range []plan.Scope{here, everywhere} {
		makePlan := func(p plan.Planner) (plan.Plan, error) { return do(p, scope) }
		planned, err := s.plan(makePlan)
		files := labels(planned, hasChanges)
		title := verb + " everywhere (" + listed(files) + ")"
		if scope.Alone && scope.File != "" {
			title = verb + " here"
		}
		reason = err
		if err == nil && files != nil && !slices.Equal(files, offered) {
			offered = files
			options = append(options, option{title: title, makePlan: makePlan})
		}
	}
	return options, reason
}

// chooseOption returns what the user has typed as an option's text.
func (s *server) chooseOption(ctx context.Context, list chooseParams, options []option) (option, error) {
	for _, o := range options {
		list.Choices = append(list.Choices, o.title)
	}
	i, text, err := s.choose(ctx, list)
	if text != "" {
		return option{text: text}, nil
	}
	return options[i], err
}

func (s *server) carryOutChosen(ctx context.Context, d *document, question string, options []option) error {
	chosen, err := s.chooseOption(ctx, chooseParams{Prompt: question}, options)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, d, chosen.makePlan, atOnce)
}

type wayToTurnOff struct {
	verb string
	plan func(p plan.Planner, server string, scope plan.Scope) (plan.Plan, error)
}

var (
	disabling = wayToTurnOff{"Disable", plan.Planner.Disable}
	removing  = wayToTurnOff{"Remove", plan.Planner.Remove}
)

// turningOff returns the command that offers some ways to turn a server off.
func turningOff(ways ...wayToTurnOff) commandFunc {
	return func(s *server, ctx context.Context, d *document, args arguments) error {
		return s.turnOff(ctx, d, args, ways)
	}
}

func (s *server) turnOff(ctx context.Context, d *document, args arguments, ways []wayToTurnOff) error {
	if args.Server == nil {
		return errors.New("no server is named")
	}
	var options []option
	var reason error
	for _, way := range ways {
		var rows []option
		rows, reason = s.hereOrEverywhere(d, way.verb, func(p plan.Planner, scope plan.Scope) (plan.Plan, error) {
			return way.plan(p, *args.Server, scope)
		})
		options = append(options, rows...)
	}
	// One answer needs no question, and no answer has a reason. A removal is shown first.
	isSettled := args.Everywhere || len(options) < 2
	if isSettled && len(ways) == 1 {
		makePlan := func(p plan.Planner) (plan.Plan, error) { return ways[0].plan(p, *args.Server, s.scope(d, nil)) }
		if len(options) == 1 && !args.Everywhere {
			makePlan = options[0].makePlan
		}
		return s.carryOut(ctx, d, makePlan, ways[0].verb == removing.verb)
	}
	if len(options) == 0 {
		return cmp.Or(reason, fmt.Errorf("no config has server %q", *args.Server))
	}
	return s.carryOutChosen(ctx, d, fmt.Sprintf("What is to become of server %q?", *args.Server), options)
}

func (s *server) enable(ctx context.Context, d *document, args arguments) error {
	if args.Server == nil {
		return errors.New("no server is named")
	}
	return s.carryOut(ctx, d, func(p plan.Planner) (plan.Plan, error) { return p.Enable(*args.Server, s.scope(d, args.Hosts)) }, atOnce)
}

// openConfig opens a host's config, which it creates if need be.
func (s *server) openConfig(ctx context.Context, d *document, args arguments) error {
	options := s.configOptions(d, args.Hosts)
	if len(options) == 0 {
		return errors.New("that host has no one file to open")
	}
	chosen := options[0]
	if len(args.Hosts) == 0 {
		var err error
		if chosen, err = s.chooseOption(ctx, chooseParams{Prompt: "Which host's config?"}, options); err != nil {
			return err
		}
	}
	planned, err := chosen.makePlan(s.workspace.planner())
	if err != nil {
		return err
	}
	target := planned.Targets[0]
	if target.Action() != plan.ActionUnchanged {
		if err := s.carryOut(ctx, d, chosen.makePlan, atOnce); err != nil {
			return err
		}
	}
	s.showDocument(s.workspace.uriOf(target.Path))
	return nil
}

// configOptions has a row for each host with one file for its servers or, if hosts are named, only for the first of those.
func (s *server) configOptions(d *document, named []string) []option {
	root := s.workspace.root(d)
	var options []option
	for _, h := range host.All {
		if len(named) > 0 && named[0] != h.ID {
			continue
		}
		makePlan := func(p plan.Planner) (plan.Plan, error) { return p.Create(h.ID, root) }
		planned, err := makePlan(s.workspace.planner())
		if err != nil {
			continue
		}
		target := planned.Targets[0]
		verb := "Open"
		if target.Action() == plan.ActionCreate {
			verb = "Create"
		}
		options = append(options, option{title: fmt.Sprintf("%s: %s %s", h.Name, verb, target.Label), makePlan: makePlan, host: h.ID})
	}
	return options
}
