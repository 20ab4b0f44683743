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
	// EveryLoss asks also for the losses that an unchanged target has had since it was written.
	EveryLoss bool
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
	unlisted := 0
	targets := slices.Clone(g.Targets)
	for i := range targets {
		t := &targets[i]
		switch {
		case t.Action == "unchanged" && !g.EveryLoss && !g.Printed:
			all := len(t.Losses)
			needsNoAction := func(l analysis.Loss) bool { return l.Kind == "approximated" || l.Kind == "dropped" }
			t.Losses = slices.DeleteFunc(slices.Clone(t.Losses), needsNoAction)
			unlisted += all - len(t.Losses)
		case t.Action != "refused":
			variables = append(variables, t.Variables...)
		}
	}
	common := commonLosses(targets)
	for _, t := range targets {
		s.target(w, g, t)
		s.losses(w, slices.DeleteFunc(slices.Clone(t.Losses), func(l analysis.Loss) bool { return common[l] }))
	}
	if len(common) > 0 {
		fmt.Fprintln(w, "In each of them:")
		s.losses(w, slices.DeleteFunc(slices.Clone(targets[0].Losses), func(l analysis.Loss) bool { return !common[l] }))
	}
	if len(targets) == 0 {
		fmt.Fprintln(w, "The only target is the source itself; choose other hosts with --to.")
	}
	if unlisted > 0 {
		fmt.Fprintf(w, "Unchanged files have %s approximated or dropped; --dry-run lists them.\n", Count(unlisted, "setting"))
	}
	if slices.Sort(variables); len(variables) > 0 {
		fmt.Fprintf(w, "Set in the environment: %s\n", Plain(strings.Join(slices.Compact(variables), ", ")))
	}
}

// commonLosses returns those that several targets all have, which need saying only once.
func commonLosses(targets []analysis.Target) map[analysis.Loss]bool {
	if len(targets) < 2 {
		return nil
	}
	var common map[analysis.Loss]bool
	for i, t := range targets {
		shared := map[analysis.Loss]bool{}
		for _, loss := range t.Losses {
			if i == 0 || common[loss] {
				shared[loss] = true
			}
		}
		common = shared
	}
	return common
}

// touched names the entries that an update changes.
func touched(t analysis.Target) string {
	if t.Action != "update" {
		return ""
	}
	var parts []string
	for i, names := range [][]string{t.Added, t.Updated, t.Removed} {
		if len(names) > 0 {
			parts = append(parts, []string{"new", "changed", "removed"}[i]+": "+Plain(strings.Join(names, ", ")))
		}
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

var (
	doneVerbs    = map[string]string{"create": "Created", "update": "Updated", "unchanged": "Unchanged"}
	plannedVerbs = map[string]string{"create": "Would create", "update": "Would update", "unchanged": "Unchanged"}
)

func (s Style) target(w io.Writer, g Generation, t analysis.Target) {
	file := fmt.Sprintf("%s (%s)", s.paint(bold, Plain(t.Path)), HostName(t.Host))
	servers := Count(len(t.Servers), "server") + touched(t)
	switch {
	case t.Action == "refused":
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), file, Plain(t.Refusal))
	case g.Printed:
		fmt.Fprintf(w, "For %s: %s\n", HostName(t.Host), servers)
	case g.Written:
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(green, doneVerbs[t.Action]), file, servers)
	default:
		fmt.Fprintf(w, "%s %s: %s\n", plannedVerbs[t.Action], file, servers)
	}
}

// losses writes one line for each, under its server.
func (s Style) losses(w io.Writer, losses []analysis.Loss) {
	var order []string
	lines := map[string][]string{}
	for _, loss := range losses {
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
