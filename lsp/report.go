package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"mcpconf/analysis"
)

// report shows the start of a long loss report, and logs the whole of it.
func (s *server) report(d *document, plan analysis.Plan, unsaved []string) {
	const maxShown = 8
	file, _ := s.workspace.describe(d)
	lines := append([]string{summary(plan) + saveReminder(d.osPath(file.Root), unsaved)}, notes(plan)...)
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{
		Type:    protocol.MessageTypeInfo,
		Message: plainLines(strings.Join(lines, "\n")),
	})
	if len(lines) > maxShown+1 {
		lines = append(lines[:maxShown], fmt.Sprintf("%d more lines are in the editor's log for mcpconf.", len(lines)-maxShown))
	}
	kind := protocol.MessageTypeInfo
	if slices.ContainsFunc(plan.Targets, func(t analysis.Target) bool { return len(t.Losses) > 0 }) {
		kind = protocol.MessageTypeWarning
	}
	s.show(kind, strings.Join(lines, "\n"))
}

func summary(plan analysis.Plan) string {
	var sentences []string
	for _, t := range plan.Targets {
		switch {
		case t.Action == "create":
			sentences = append(sentences, "Created "+t.Label+".")
		case t.Action == "update":
			sentences = append(sentences, "Updated "+t.Label+".")
		case len(t.Servers) == 0 && len(t.Losses) > 0:
			sentences = append(sentences, "Nothing could be written to "+t.Label+".")
		default:
			sentences = append(sentences, t.Label+" is up to date.")
		}
	}
	return strings.Join(sentences, " ")
}

// notes lists the variables to set, then the losses. Each is a full sentence, since some editors join lines.
func notes(plan analysis.Plan) []string {
	var variables []string
	for _, t := range plan.Targets {
		variables = append(variables, t.Variables...)
	}
	if len(variables) == 0 {
		return losses(plan)
	}
	slices.Sort(variables)
	return append([]string{plain("Set in your environment: " + strings.Join(slices.Compact(variables), ", ") + ".")}, losses(plan)...)
}

// losses are grouped by server, and one that several hosts share is told once.
func losses(plan analysis.Plan) []string {
	var distinct []analysis.Loss
	hosts := map[analysis.Loss][]string{}
	for _, t := range plan.Targets {
		for _, loss := range t.Losses {
			if hosts[loss] == nil {
				distinct = append(distinct, loss)
			}
			hosts[loss] = append(hosts[loss], t.Name)
		}
	}
	slices.SortStableFunc(distinct, func(a, b analysis.Loss) int { return cmp.Compare(a.Server, b.Server) })

	var lines []string
	for _, loss := range distinct {
		place := strings.Join(slices.Compact(hosts[loss]), ", ")
		if loss.Server != "" { // otherwise it is about the whole file
			place = fmt.Sprintf("Server %q in %s", loss.Server, place)
		}
		message := strings.ReplaceAll(loss.Message, "use --", "use mcpconf generate --") // an editor has no flags
		lines = append(lines, plain(sentence(fmt.Sprintf("%s (%s): %s", place, loss.Kind, message))))
	}
	return lines
}

// saveReminder is empty, or a sentence with a space before it.
func saveReminder(root string, osPaths []string) string {
	if len(osPaths) == 0 {
		return ""
	}
	var names []string
	for _, name := range osPaths {
		names = append(names, strings.TrimPrefix(name, root+string(filepath.Separator)))
	}
	return " Save " + strings.Join(names, " and ") + " to finish."
}
