package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

// An option is one row of a "..." choice.
type option struct {
	title    string
	makePlan planFunc
	// text describes a server to add, for a row that has no plan yet.
	text string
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
	for _, scope := range []plan.Scope{here, everywhere} {
		makePlan := func(p plan.Planner) (plan.Plan, error) { return do(p, scope) }
		planned, err := s.plan(d, makePlan)
		var files []string
		for _, t := range planned.Targets {
			if len(t.Changes) > 0 {
				files = append(files, t.Label)
			}
		}
		title := verb + " everywhere (" + listed(files) + ")"
		if changes := planned.Changes(); len(changes) == 1 && changes[0].Path == d.path {
			title = verb + " here"
		}
		if reason = err; err == nil && files != nil && !slices.ContainsFunc(options, func(o option) bool { return o.title == title }) {
			options = append(options, option{title: title, makePlan: makePlan})
		}
	}
	return options, reason
}

func (s *server) chooseOption(ctx context.Context, question string, options []option) (option, error) {
	var titles []string
	for _, o := range options {
		titles = append(titles, o.title)
	}
	i, err := s.choose(ctx, question, titles...)
	return options[i], err
}

func (s *server) disable(ctx context.Context, d *document, args arguments) error {
	return s.turnOff(ctx, d, args, "Disable")
}

func (s *server) remove(ctx context.Context, d *document, args arguments) error {
	return s.turnOff(ctx, d, args, "Remove")
}

func (s *server) disableOrRemove(ctx context.Context, d *document, args arguments) error {
	return s.turnOff(ctx, d, args, "Disable", "Remove")
}

func (s *server) turnOff(ctx context.Context, d *document, args arguments, verbs ...string) error {
	if args.Server == nil {
		return errors.New("no server is named")
	}
	var options []option
	var reason error
	for _, verb := range verbs {
		var ways []option
		ways, reason = s.hereOrEverywhere(d, verb, func(p plan.Planner, scope plan.Scope) (plan.Plan, error) {
			if verb == "Disable" {
				return p.Disable(*args.Server, scope)
			}
			return p.Remove(*args.Server, scope)
		})
		options = append(options, ways...)
	}
	if len(options) == 0 {
		return cmp.Or(reason, fmt.Errorf("no config has server %q with a switch that is on", *args.Server))
	}
	chosen, err := s.chooseOption(ctx, fmt.Sprintf("What is to become of server %q?", *args.Server), options)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, d, chosen.makePlan)
}

func (s *server) add(ctx context.Context, d *document, args arguments) error {
	scope, asked := s.scope(d, args.Hosts), args.Text == ""
	if asked {
		text, copied, err := s.chooseServer(ctx, d)
		if err != nil {
			return err
		}
		if args.Text = text; copied != nil {
			return s.carryOut(ctx, d, copied)
		}
	}
	server := plan.NewServer{Text: args.Text}
	if args.Server != nil {
		server.Name = *args.Server
	}
	if word := strings.TrimSpace(args.Text); server.Name == "" && !strings.ContainsAny(word, " \n:{=") {
		server = plan.NewServer{Name: word}
	}
	add := func(p plan.Planner, scope plan.Scope) (plan.Plan, error) {
		return p.Add(server, scope)
	}
	chosen := option{makePlan: func(p plan.Planner) (plan.Plan, error) { return add(p, scope) }}
	if asked && scope.File != "" {
		var err error
		if ways, _ := s.hereOrEverywhere(d, "Add", add); len(ways) == 1 {
			chosen = ways[0]
		} else if len(ways) > 1 {
			chosen, err = s.chooseOption(ctx, "Add the server to which configs?", ways)
		}
		if err != nil {
			return err
		}
	}
	return s.carryOut(ctx, d, chosen.makePlan)
}

// chooseServer returns a text that describes a server, or else the plan to copy one from another config of the project.
func (s *server) chooseServer(ctx context.Context, d *document) (string, planFunc, error) {
	var options []option
	if s.client.PlugIn.Input {
		options = append(options, option{title: "A command, a URL or a pasted entry..."})
	}
	taken := map[string]bool{}
	if file := s.workspace.config(d); file != nil {
		for _, entry := range file.Servers {
			taken[entry.Name] = true
		}
		options = append(options, s.copyOptions(d, file, taken)...)
	}
	for _, offered := range known.Offered() {
		if !taken[offered.Name] {
			options = append(options, option{title: offered.Name + ": " + offered.Description, text: offered.Name})
		}
	}
	chosen, err := s.chooseOption(ctx, "Add which server?", options)
	if err != nil || chosen.makePlan != nil || chosen.text != "" {
		return chosen.text, chosen.makePlan, err
	}
	text, err := s.input(ctx, inputParams{Prompt: "The server's command line, URL or entry"})
	if err == nil && text == "" {
		err = errDeclined
	}
	return text, nil, err
}

// copyOptions offers the servers of the project's other configs whose names are not taken, and adds those names.
func (s *server) copyOptions(d *document, file *project.Document, taken map[string]bool) []option {
	if !file.TakesServers() || file.Host == host.Generic {
		return nil
	}
	var options []option
	for _, name := range s.workspace.serverNames(d) {
		if !name.Definition || taken[name.Name] {
			continue
		}
		taken[name.Name] = true
		options = append(options, option{
			title: fmt.Sprintf("%s (from %s)", name.Name, project.Relative(file.Root, name.Path)),
			makePlan: func(p plan.Planner) (plan.Plan, error) {
				return generated(p, name.Path, plan.Options{To: []string{file.Host.ID}, Servers: []string{name.Name}, Out: file.Source()})
			},
		})
	}
	return options
}

// openConfig opens a host's config, which it creates if need be.
func (s *server) openConfig(ctx context.Context, d *document, args arguments) error {
	root := s.workspace.root(d)
	var options []option
	for _, h := range host.All {
		makePlan := func(p plan.Planner) (plan.Plan, error) { return p.Create(h.ID, root) }
		if planned, err := makePlan(s.workspace.planner(d)); err == nil && (len(args.Hosts) == 0 || args.Hosts[0] == h.ID) {
			verb := "Open"
			if planned.Targets[0].Action() == plan.ActionCreate {
				verb = "Create"
			}
			options = append(options, option{title: fmt.Sprintf("%s: %s %s", h.Name, verb, planned.Targets[0].Label), makePlan: makePlan})
		}
	}
	if len(options) == 0 {
		return errors.New("that host has no one file to open")
	}
	chosen, err := options[0], error(nil)
	if len(args.Hosts) == 0 {
		if chosen, err = s.chooseOption(ctx, "Which host's config?", options); err != nil {
			return err
		}
	}
	planned, err := chosen.makePlan(s.workspace.planner(d))
	if err == nil && planned.Targets[0].Action() != plan.ActionUnchanged {
		err = s.carryOut(ctx, d, chosen.makePlan)
	}
	if err == nil {
		s.showDocument(s.workspace.uriOf(d.osPath(planned.Targets[0].Path)))
	}
	return err
}
