package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// report shows the start of a long loss report, and logs the whole of it.
func (s *server) report(g generation, unsaved []string) {
	const maxShown = 8
	notes := g.notes()
	lines := append([]string{g.summary() + saveReminder(unsaved)}, notes...)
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
	var variables, losses []string
	for _, t := range g.targets {
		variables = append(variables, t.Variables...)
		for _, loss := range t.Losses {
			place := t.to.Name
			if loss.Server != "" { // otherwise it is about the whole file
				place += fmt.Sprintf(", server %q", loss.Server)
			}
			losses = append(losses, plain(sentence(fmt.Sprintf("%s (%s): %s", place, loss.Kind, loss.Message))))
		}
	}
	if len(variables) == 0 {
		return losses
	}
	slices.Sort(variables)
	return append([]string{plain("Set in your environment: " + strings.Join(slices.Compact(variables), ", ") + ".")}, losses...)
}

// saveReminder is empty, or a sentence with a space before it.
func saveReminder(osPaths []string) string {
	if len(osPaths) == 0 {
		return ""
	}
	var names []string
	for _, osPath := range osPaths {
		// Most configs are called mcp.json, and told apart by their folder.
		names = append(names, filepath.Join(filepath.Base(filepath.Dir(osPath)), filepath.Base(osPath)))
	}
	return " Save " + strings.Join(names, " and ") + " to finish."
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
