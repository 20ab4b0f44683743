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
func (s *server) report(g generation, unsaved []string) {
	const maxShown = 8
	notes := g.notes()
	lines := append([]string{g.summary() + saveReminder(g.root, unsaved)}, notes...)
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{
		Type:    protocol.MessageTypeInfo,
		Message: plainLines(strings.Join(lines, "\n")),
	})
	if len(notes) > maxShown {
		lines = append(lines[:maxShown], fmt.Sprintf("%d more lines are in the editor's log for mcpconf.", len(lines)-maxShown))
	}
	kind := protocol.MessageTypeInfo
	if slices.ContainsFunc(g.targets, func(t target) bool { return len(t.Losses) > 0 }) {
		kind = protocol.MessageTypeWarning
	}
	s.show(kind, strings.Join(lines, "\n"))
}

func (g *generation) summary() string {
	var sentences []string
	for _, t := range g.targets {
		switch {
		case t.Action == "create":
			sentences = append(sentences, "Created "+t.to.Label+".")
		case t.Action == "update":
			sentences = append(sentences, "Updated "+t.to.Label+".")
		case len(t.Servers) == 0 && len(t.Losses) > 0:
			sentences = append(sentences, "Nothing could be written to "+t.to.Label+".")
		default:
			sentences = append(sentences, t.to.Label+" is up to date.")
		}
	}
	return strings.Join(sentences, " ")
}

// notes lists the variables to set, then the losses. Each is a full sentence, since some editors join lines.
func (g *generation) notes() []string {
	var variables []string
	for _, t := range g.targets {
		variables = append(variables, t.Variables...)
	}
	if len(variables) == 0 {
		return g.losses()
	}
	slices.Sort(variables)
	return append([]string{plain("Set in your environment: " + strings.Join(slices.Compact(variables), ", ") + ".")}, g.losses()...)
}

// losses are grouped by server, and one that several hosts share is told once.
func (g *generation) losses() []string {
	var distinct []analysis.Loss
	hosts := map[analysis.Loss][]string{}
	for _, t := range g.targets {
		for _, loss := range t.Losses {
			if hosts[loss] == nil {
				distinct = append(distinct, loss)
			}
			hosts[loss] = append(hosts[loss], t.to.Name)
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
		if relative, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(relative) {
			name = relative
		}
		names = append(names, name)
	}
	return " Save " + strings.Join(names, " and ") + " to finish."
}
