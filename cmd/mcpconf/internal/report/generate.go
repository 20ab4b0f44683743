package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mcpconf/analysis"
)

// Generation is the outcome of "generate". Its paths are those to show.
type Generation struct {
	analysis.Plan
	// Written is set when the changes were made.
	Written bool
	// Diffs asks for the diff of each change.
	Diffs bool
	// Printed is set when the only target goes to standard output.
	Printed bool
}

// GenerateText writes what became of each target, and what was lost on the way.
func (s Style) GenerateText(w io.Writer, g Generation) {
	switch {
	case g.Refusal != "":
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), Plain(g.Source), Plain(g.Refusal))
		return
	case len(g.Servers) == 0:
		fmt.Fprintf(w, "%s has no servers, so there is nothing to write.\n", Plain(g.Source))
		return
	}
	fmt.Fprintf(w, "From %s (%s): %s\n", s.paint(bold, Plain(g.Source)), HostName(g.Host), Count(len(g.Servers), "server"))
	var variables []string
	for _, target := range g.Targets {
		s.target(w, g, target)
		variables = append(variables, target.Variables...)
	}
	if len(g.Targets) == 0 {
		fmt.Fprintln(w, "There is no other file to write; choose hosts with --to.")
	}
	if slices.Sort(variables); len(variables) > 0 {
		fmt.Fprintf(w, "Set in the environment: %s\n", Plain(strings.Join(slices.Compact(variables), ", ")))
	}
}

var (
	doneVerbs    = map[string]string{"create": "Created", "update": "Updated", "unchanged": "Unchanged"}
	plannedVerbs = map[string]string{"create": "Would create", "update": "Would update", "unchanged": "Unchanged"}
)

func (s Style) target(w io.Writer, g Generation, t analysis.Target) {
	file := fmt.Sprintf("%s (%s)", s.paint(bold, Plain(t.Path)), HostName(t.Host))
	servers := Count(len(t.Servers), "server")
	switch {
	case t.Action == "refused":
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), file, Plain(t.Refusal))
		return
	case g.Printed:
		fmt.Fprintf(w, "For %s: %s\n", HostName(t.Host), servers)
	case g.Written:
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(green, doneVerbs[t.Action]), file, servers)
	default:
		fmt.Fprintf(w, "%s %s: %s\n", plannedVerbs[t.Action], file, servers)
	}

	var order []string
	lines := map[string][]string{}
	for _, loss := range t.Losses {
		if lines[loss.Server] == nil {
			order = append(order, loss.Server)
		}
		lines[loss.Server] = append(lines[loss.Server], s.paint(yellow, loss.Kind+":")+" "+Plain(loss.Message))
	}
	for _, server := range order {
		indent := "  "
		if server != "" {
			fmt.Fprintf(w, "  %s\n", Plain(server))
			indent = "    "
		}
		for _, line := range slices.Compact(lines[server]) {
			fmt.Fprintln(w, indent+line)
		}
	}
}

// GenerateJSON writes the JSON report of "generate".
func GenerateJSON(w io.Writer, g Generation) {
	type loss struct {
		Server  string `json:"server"`
		Kind    string `json:"kind"`
		Pointer string `json:"pointer"`
		Message string `json:"message"`
	}
	type file struct {
		Path    string   `json:"path"`
		Host    string   `json:"host"`
		Servers []string `json:"servers"`
		Refusal string   `json:"refusal,omitempty"`
	}
	type target struct {
		file
		Action    string   `json:"action"`
		Losses    []loss   `json:"losses"`
		Variables []string `json:"variables"`
		Diff      string   `json:"diff,omitempty"`
		Text      string   `json:"text,omitempty"`
	}

	targets := []target{}
	for _, t := range g.Targets {
		out := target{file: file{t.Path, t.Host, list(t.Servers), t.Refusal}, Action: t.Action, Losses: []loss{}, Variables: list(t.Variables)}
		for _, l := range t.Losses {
			out.Losses = append(out.Losses, loss{l.Server, l.Kind, l.Pointer, l.Message})
		}
		for _, change := range t.Changes {
			if g.Diffs {
				out.Diff += Unified(change.Path, change)
			}
			if g.Printed {
				out.Text += change.After
			}
		}
		targets = append(targets, out)
	}
	writeJSON(w, struct {
		Source  file     `json:"source"`
		Targets []target `json:"targets"`
		Written bool     `json:"written"`
	}{file{g.Source, g.Host, list(g.Servers), g.Refusal}, targets, g.Written})
}
