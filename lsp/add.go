package lsp

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/live/lookup"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

func (s *server) add(ctx context.Context, d *document, args arguments) error {
	if args.Rule != "" {
		return s.lookUpPasted(ctx, d, args)
	}
	scope := s.scope(d, args.Hosts)
	asked := args.Text == ""
	if asked {
		chosen, err := s.chooseServer(ctx, d)
		if err != nil {
			return err
		}
		if chosen.makePlan != nil {
			return s.carryOut(ctx, d, chosen.makePlan, atOnce)
		}
		args.Text = chosen.text
	}
	entry, err := s.describe(ctx, d, args)
	if err != nil {
		return err
	}
	if asked && s.workspace.hasNoConfig(scope) {
		chosen, err := s.chooseOption(ctx, chooseParams{Prompt: "Add it for which host?"}, s.configOptions(d, nil))
		if err != nil {
			return err
		}
		scope.To = []string{chosen.host}
	}
	add := func(p plan.Planner, scope plan.Scope) (plan.Plan, error) { return p.Add(entry, scope) }
	var ways []option
	if asked && scope.File != "" && !args.Everywhere {
		ways, _ = s.hereOrEverywhere(d, "Add", add)
	}
	switch len(ways) {
	case 0:
		return s.carryOut(ctx, d, func(p plan.Planner) (plan.Plan, error) { return add(p, scope) }, atOnce)
	case 1:
		return s.carryOut(ctx, d, ways[0].makePlan, atOnce)
	}
	return s.carryOutChosen(ctx, d, "Add the server to which configs?", ways)
}

// hasNoConfig reports whether nothing in a scope says which host is meant.
func (w *workspace) hasNoConfig(scope plan.Scope) bool {
	root := w.files().ProjectRoot(scope.Folder)
	return scope.File == "" && len(scope.To) == 0 && len(w.files().Configs(root, false)) == 0 && w.files().SyncSource(root) == ""
}

// describe reads what the user has typed. For a registry's name it asks the registry.
func (s *server) describe(ctx context.Context, d *document, args arguments) (entry plan.NewServer, err error) {
	if args.Server != nil {
		entry.Name = *args.Server
	}
	entry.Text = args.Text
	word := strings.TrimSpace(args.Text)
	switch name := paste.RegistryName(word); {
	case path.Base(model.Slashed(word)) == "server.json" && !strings.Contains(word, "://"):
		file := path.Join(s.workspace.root(d), model.Slashed(word))
		if model.IsAbsolute(word) {
			file = disk.Name(word)
		}
		entry.Text, err = s.workspace.files().Read(file)
	case name != "":
		var answer lookup.Answer
		answer, err = s.lookUp(ctx, d, name, args)
		entry.Text = answer.Record
		entry.Registry = answer.Registry
	case entry.Name == "" && !strings.ContainsAny(word, " \n:{="):
		entry = plan.NewServer{Name: word}
	}
	return entry, err
}

func (s *server) lookUp(ctx context.Context, d *document, name string, args arguments) (answer lookup.Answer, err error) {
	if args.Untrusted {
		return answer, errors.New("a workspace can choose the registry that is asked, so trust this one first")
	}
	address := s.workspace.files().Registry(s.workspace.root(d))
	s.await(func() { answer, err = lookup.Ask(ctx, address, name) })
	if answer.Refusal != "" {
		err = errors.New(answer.Refusal)
	}
	return answer, err
}

// lookUpOffers has the quick fix for a finding on a registry's name. It is a command, so that nothing is asked until it is picked.
func (s *server) lookUpOffers(d *document, finding diag.Finding) (offers []offer) {
	if finding.Rule != "pasted-text" || !s.client.Workspace.ApplyEdit || s.workspace.config(d) == nil {
		return nil
	}
	for _, piece := range s.workspace.config(d).Pasted.Pieces {
		if piece.Span == finding.Span && piece.Lookup() != "" {
			offers = append(offers, offer{"Look up " + piece.Lookup() + " in the MCP registry, and add it", commandAdd, arguments{Rule: finding.Rule}})
		}
	}
	return offers
}

// lookUpPasted writes all that was pasted into a document as entries, once the registry has answered for each name.
func (s *server) lookUpPasted(ctx context.Context, d *document, args arguments) error {
	file := s.workspace.config(d)
	if file == nil || d.mapper == nil || len(file.Pasted.Pieces) == 0 {
		return errors.New("the name is no longer in the file")
	}
	version := d.version
	found := file.Pasted
	found.Pieces = slices.Clone(found.Pieces)
	var told plan.Plan
	for i, piece := range found.Pieces {
		if piece.Lookup() == "" {
			continue
		}
		answer, err := s.lookUp(ctx, d, piece.Lookup(), args)
		if err != nil {
			return err
		}
		if piece.Snippet, err = paste.Read(answer.Record); err != nil {
			return err
		}
		piece.Refusal = nil
		found.Pieces[i] = piece
		told.Registry = answer.Registry
		told.Notes = append(told.Notes, piece.Notes...)
	}
	if d.version != version || d.mapper == nil {
		return errors.New("the file has changed meanwhile; try again")
	}
	fix := s.workspace.planner().WritePieces(file, found)
	if fix.Refusal != "" {
		return errors.New(fix.Refusal)
	}
	if err := s.applyEdit(ctx, s.editOf(d, fix.Edits)); err != nil {
		return err
	}
	s.show(protocol.MessageTypeInfo, fix.Title+": done. "+strings.Join(leftToDo(told), " "))
	return nil
}

// leftToDo tells where an added server came from, and what its entry still needs.
func leftToDo(planned plan.Plan) (lines []string) {
	if planned.Registry != "" {
		lines = append(lines, "The record is from "+planned.Registry+".")
	}
	for _, note := range planned.Notes {
		lines = append(lines, plain(note))
	}
	for _, f := range planned.Findings {
		lines = append(lines, plain(fmt.Sprintf("%s:%d: %s.", project.Relative(planned.Root, f.Path), f.Line, f.Message)))
	}
	return lines
}

// chooseServer returns a text that describes a server, or else the plan to copy one from another config of the project.
func (s *server) chooseServer(ctx context.Context, d *document) (option, error) {
	var options []option
	if s.client.PlugIn.Input {
		options = append(options, option{title: "A command, a URL, a link, a registry's name or a pasted entry..."})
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
	chosen, err := s.chooseOption(ctx, chooseParams{Prompt: "Add which server?", TakesText: true}, options)
	if err != nil || chosen.makePlan != nil || chosen.text != "" {
		return chosen, err
	}
	chosen.text, err = s.input(ctx, inputParams{Prompt: "The server's command line, URL, install link, name in the MCP registry, server.json or entry"})
	if err == nil && chosen.text == "" {
		err = errDeclined
	}
	return chosen, err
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
