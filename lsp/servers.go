package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis"
)

// An option is one row of a "..." choice.
type option struct {
	title string
	plan  planner
}

// scope is every config of the project, with the document itself if it is one.
func (s *server) scope(d *document, hosts []string) analysis.Scope {
	scope := analysis.Scope{Folder: s.workspace.root(d), To: hosts}
	if file, ok := s.workspace.describe(d); ok && !file.Settings && len(hosts) == 0 {
		scope.File = d.path
	}
	return scope
}

// hereOrEverywhere returns the ways to do something that would change a file and not be refused, and else the reason.
func (s *server) hereOrEverywhere(d *document, verb string, do func(*analysis.Project, analysis.Scope) (analysis.Plan, error)) ([]option, error) {
	everywhere := s.scope(d, nil)
	here := everywhere
	here.Alone = true
	var options []option
	var reason error
	for _, scope := range []analysis.Scope{here, everywhere} {
		makePlan := func(project *analysis.Project) (analysis.Plan, error) { return do(project, scope) }
		plan, err := s.plan(d, makePlan)
		var files []string
		for _, t := range plan.Targets {
			if len(t.Changes) > 0 {
				files = append(files, t.Label)
			}
		}
		title := verb + " everywhere (" + listed(files) + ")"
		if changes := changesOf(plan); len(changes) == 1 && changes[0].Path == d.path {
			title = verb + " here"
		}
		if reason = err; err == nil && files != nil && !slices.ContainsFunc(options, func(o option) bool { return o.title == title }) {
			options = append(options, option{title, makePlan})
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
		ways, reason = s.hereOrEverywhere(d, verb, func(project *analysis.Project, scope analysis.Scope) (analysis.Plan, error) {
			if verb == "Disable" {
				return project.DisableServer(*args.Server, scope)
			}
			return project.RemoveServer(*args.Server, scope)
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
	return s.carryOut(ctx, d, chosen.plan)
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
	server := analysis.NewServer{Text: args.Text}
	if args.Server != nil {
		server.Name = *args.Server
	}
	if word := strings.TrimSpace(args.Text); server.Name == "" && !strings.ContainsAny(word, " \n:{=") {
		server = analysis.NewServer{Name: word}
	}
	add := func(project *analysis.Project, scope analysis.Scope) (analysis.Plan, error) {
		return project.AddServer(server, scope)
	}
	chosen := option{plan: func(project *analysis.Project) (analysis.Plan, error) { return add(project, scope) }}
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
	return s.carryOut(ctx, d, chosen.plan)
}

// chooseServer returns a text that describes a server, or else the plan to copy one from another config of the project.
func (s *server) chooseServer(ctx context.Context, d *document) (string, planner, error) {
	const other = "A command, a URL or a pasted entry..."
	var options []option
	if s.client.PlugIn.Input {
		options = append(options, option{title: other})
	}
	file, _ := s.workspace.describe(d)
	taken := map[string]bool{}
	for _, entry := range file.Servers {
		taken[entry.Name] = true
	}
	for _, name := range s.workspace.project(d).ServerNames(d.path) {
		if !name.Definition || taken[name.Name] || file.Settings || hostName(file.Host) == file.Host {
			continue
		}
		taken[name.Name] = true
		title := fmt.Sprintf("%s (from %s)", name.Name, strings.TrimPrefix(name.Path, file.Root+"/"))
		options = append(options, option{title, func(project *analysis.Project) (analysis.Plan, error) {
			return generated(project, name.Path, analysis.GenerateOptions{To: []string{file.Host}, Servers: []string{name.Name}, Out: file.Source})
		}})
	}
	for _, known := range analysis.KnownServers() {
		if !taken[known.Name] {
			options = append(options, option{title: known.Name + ": " + known.Description})
		}
	}
	chosen, err := s.chooseOption(ctx, "Add which server?", options)
	text, _, _ := strings.Cut(chosen.title, ": ")
	if err == nil && chosen.title == other {
		if text, err = s.input(ctx, inputParams{Prompt: "The server's command line, URL or entry"}); err == nil && text == "" {
			err = errDeclined
		}
	}
	return text, chosen.plan, err
}

// openConfig opens a host's config, which it creates if need be.
func (s *server) openConfig(ctx context.Context, d *document, args arguments) error {
	root := s.workspace.root(d)
	var options []option
	for _, h := range analysis.Hosts() {
		makePlan := func(project *analysis.Project) (analysis.Plan, error) { return project.CreateConfig(h.ID, root) }
		if plan, err := makePlan(s.workspace.project(d)); err == nil && (len(args.Hosts) == 0 || args.Hosts[0] == h.ID) {
			verb := "Open"
			if plan.Targets[0].Action == "create" {
				verb = "Create"
			}
			options = append(options, option{fmt.Sprintf("%s: %s %s", h.Name, verb, plan.Targets[0].Label), makePlan})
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
	plan, err := chosen.plan(s.workspace.project(d))
	if err == nil && plan.Targets[0].Action != "unchanged" {
		err = s.carryOut(ctx, d, chosen.plan)
	}
	if err == nil {
		s.showDocument(s.workspace.uriOf(d.osPath(plan.Targets[0].Path)))
	}
	return err
}
