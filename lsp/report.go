package lsp

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A button of a notice opens a document. Our plug-ins tell a notice from a question by the URI.
type button struct {
	Title string  `json:"title"`
	URI   uri.URI `json:"uri"`
}

// tell shows a short notice without waiting for the user. Any details open as a document.
func (s *server) tell(kind protocol.MessageType, message, details string, buttons ...button) {
	s.tellWith(kind, message, s.keepReport(message, details), buttons...)
}

// keepReport returns "" when there are no details.
func (s *server) keepReport(message, details string) uri.URI {
	if details == "" {
		return ""
	}
	s.lastToken++
	text := plainLines(message + "\n\n" + details)
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: text})
	return s.keep(fmt.Sprintf("report-%d.txt", s.lastToken), text+"\n")
}

func (s *server) tellWith(kind protocol.MessageType, message string, report uri.URI, buttons ...button) {
	if report != "" {
		buttons = slices.Insert(buttons, 0, button{"Show report", report})
	}
	if len(buttons) == 0 || !s.client.hasButtons() {
		if report != "" {
			message += " See " + report.FsPath()
		}
		s.show(kind, message)
		return
	}
	go func() {
		var answer protocol.MessageActionItem
		params := map[string]any{"type": kind, "message": plain(message), "actions": buttons}
		_, _ = s.conn.Call(s.session, protocol.MethodWindowShowMessageRequest, params, &answer)
		if i := slices.IndexFunc(buttons, func(b button) bool { return b.Title == answer.Title }); i >= 0 {
			s.showDocument(buttons[i].URI)
		}
	}()
}

func (s *server) showDocument(u uri.URI) {
	s.callInBackground(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: u, TakeFocus: new(true)})
}

// keep returns "" for a text that could not be written.
func (s *server) keep(name, text string) uri.URI {
	if s.options.Keep == nil {
		return ""
	}
	osPath, err := s.options.Keep(name, text)
	if err != nil {
		s.logf("%v", err)
		return ""
	}
	return uri.File(osPath)
}

// openButtons has none for the document itself.
func (s *server) openButtons(d *document, name string) []button {
	if info, err := fs.Stat(s.options.FS, name); err != nil || info.IsDir() || name == d.path {
		return nil
	}
	return []button{{plain("Open " + project.Relative(s.workspace.root(d), name)), s.workspace.uriOf(name)}}
}

// report says what was written. If anything did not arrive as it left, a document has that and the changes.
func (s *server) report(d *document, planned plan.Plan, unsaved []string) {
	kind := protocol.MessageTypeInfo
	message := summary(planned)
	details := notes(planned)
	if warning := warning(planned); warning != "" {
		kind = protocol.MessageTypeWarning
		message += " " + warning
	}
	changes := slices.DeleteFunc(planned.Changes(), func(change plan.Change) bool { return change.Delete || change.IsRecord() })
	if len(details) > 0 {
		for _, change := range changes {
			name := project.Relative(planned.Root, change.Path)
			before, after := secret.MaskBoth(change.Before, change.After)
			diff := udiff.Unified(name, name, before, after)
			details = append(details, "\n"+strings.NewReplacer("\r", "", "\t", "    ").Replace(strings.TrimSuffix(diff, "\n")))
		}
	}
	var buttons []button
	if len(changes) == 1 {
		buttons = s.openButtons(d, changes[0].Path)
	}
	s.tell(kind, message+saveReminder(s.workspace.root(d), unsaved), strings.Join(details, "\n"), buttons...)
}

func summary(planned plan.Plan) string {
	var created, updated, empty, same []string
	for _, t := range planned.Targets {
		switch {
		case t.Action() == plan.ActionCreate:
			created = append(created, t.Label)
		case t.Action() == plan.ActionUpdate:
			updated = append(updated, t.Label)
		case len(t.Servers) == 0 && len(t.Losses) > 0:
			empty = append(empty, t.Label)
		default:
			same = append(same, t.Label)
		}
	}
	var clauses []string
	say := func(words string, files []string) {
		if files != nil {
			clauses = append(clauses, words+" "+listed(files))
		}
	}
	say("created", created)
	say("updated", updated)
	say("nothing could be written to", empty)
	switch {
	case len(planned.Targets) == 0:
		return "No config was changed."
	case clauses != nil:
		return sentence(strings.Join(clauses, "; "))
	case len(same) == 1:
		return same[0] + " is up to date."
	}
	return listed(same) + " are up to date."
}

// warning is the one thing about a plan that the user most needs to hear, or "".
func warning(planned plan.Plan) string {
	var skipped []string
	for _, t := range planned.Targets {
		for _, loss := range t.Losses {
			if loss.Kind == codec.Skipped {
				skipped = append(skipped, fmt.Sprintf("%q for %s", loss.Server, t.Name))
			}
		}
	}
	variables := variablesToSet(planned)
	lost := len(losses(planned))
	switch {
	case planned.RecordFault != "":
		return planned.RecordFault + "."
	case planned.Unswitched != nil && len(planned.Changes()) == 0:
		return planned.Notes[0]
	case planned.Unswitched != nil:
		return "That has no effect in " + listed(planned.Unswitched) + "."
	case skipped != nil:
		return "Skipped " + listed(slices.Compact(skipped)) + "."
	case planned.Deprecated:
		return "The registry has deprecated this server."
	case stillNamed(planned) != nil:
		return "The name is still in " + listed(stillNamed(planned)) + "."
	case variables != nil:
		return "Set " + listed(variables) + " in your environment."
	case lost > 0:
		return diag.Count(lost, "setting") + " did not carry over exactly."
	}
	return ""
}

// stillNamed lists the places that keep the name of a server that is removed or renamed.
func stillNamed(planned plan.Plan) []string {
	var places []string
	for _, mention := range planned.Mentions {
		places = append(places, fmt.Sprintf("%s:%d", project.Relative(planned.Root, mention.Path), mention.Line))
	}
	for _, config := range planned.LeftOut {
		if planned.Source == "" { // for a generated plan, these are only the configs that were not asked for
			places = append(places, config.Label)
		}
	}
	return places
}

// notes lists the variables to set, then the losses. Each is a full sentence, since some editors join lines.
func notes(planned plan.Plan) []string {
	var lines []string
	if variables := variablesToSet(planned); variables != nil {
		lines = append(lines, plain("Set in your environment: "+strings.Join(variables, ", ")+"."))
	}
	return slices.Concat(lines, losses(planned), leftToDo(planned))
}

func variablesToSet(planned plan.Plan) []string {
	var variables []string
	for _, t := range planned.Targets {
		variables = append(variables, t.Variables...)
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

// losses are grouped by server, and one that several hosts share is told once.
func losses(planned plan.Plan) []string {
	type sameLoss struct{ Server, Kind, Pointer, Message string }
	var distinct []sameLoss
	hosts := map[sameLoss][]string{}
	for _, t := range planned.Targets {
		for _, l := range t.Losses {
			loss := sameLoss{l.Server, string(l.Kind), l.Pointer(), l.Message}
			if hosts[loss] == nil {
				distinct = append(distinct, loss)
			}
			hosts[loss] = append(hosts[loss], t.Name)
		}
	}
	slices.SortStableFunc(distinct, func(a, b sameLoss) int { return cmp.Compare(a.Server, b.Server) })

	var lines []string
	for _, loss := range distinct {
		place := strings.Join(slices.Compact(hosts[loss]), ", ")
		if loss.Server != "" { // otherwise it is about the whole file
			place = fmt.Sprintf("Server %q in %s", loss.Server, place)
		}
		lines = append(lines, plain(sentence(fmt.Sprintf("%s (%s): %s", place, loss.Kind, loss.Message))))
	}
	return lines
}

// saveReminder is empty, or a sentence with a space before it.
func saveReminder(root string, paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	var names []string
	for _, name := range paths {
		names = append(names, filepath.FromSlash(project.Relative(root, name)))
	}
	return " Save " + strings.Join(names, " and ") + " to finish."
}
