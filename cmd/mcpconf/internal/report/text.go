package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
)

var severities = []string{"error", "warning", "info", "hint"}

var severityColors = map[string]string{"error": red, "warning": yellow, "info": cyan, "hint": cyan}

// CheckText writes the errors, then the warnings, then the advice, each with its source line, and a closing count.
func (s Style) CheckText(w io.Writer, files []File, showHints bool) {
	files = slices.Clone(files)
	for i := range files {
		files[i].Diagnostics = joinBriefs(files[i].Diagnostics)
	}
	for _, severity := range severities {
		if severity == "hint" && !showHints {
			continue
		}
		for _, file := range files {
			for _, group := range fold(file.Diagnostics, severity) {
				s.diagnostic(w, file, group[0], group[1:])
			}
		}
	}
	Summary(w, files)
	if !showHints && Severities(files)["hint"] > 0 {
		fmt.Fprintln(w, "Add --hints to see the hints.")
	}
}

func (s Style) diagnostic(w io.Writer, file File, d diagnostic, repeats []diagnostic) {
	color := severityColors[d.Severity]
	fmt.Fprintf(w, "%s %s %s %s\n",
		s.paint(bold, place(file.label, d.Range)), s.paint(color, d.Severity+":"), Plain(d.Message), s.paint(dim, "["+d.Rule+"]"))
	if file.text != "" && d.brief == "" {
		line, carets := excerpt(file.masked(), d.span)
		number := strconv.Itoa(d.Range.Start.Line)
		fmt.Fprintf(w, "  %s %s\n", s.paint(dim, number+" |"), line)
		fmt.Fprintf(w, "  %s %s\n", s.paint(dim, strings.Repeat(" ", len(number))+" |"), s.paint(color, carets))
	}
	for _, r := range d.Related {
		fmt.Fprintf(w, "  see %s %s\n", place(r.label, r.Range), Plain(r.Message))
	}
	if len(repeats) > 0 {
		var places []string
		for _, other := range repeats {
			places = append(places, fmt.Sprintf("%s (line %d)", other.Server, other.Range.Start.Line))
		}
		fmt.Fprintf(w, "  the same in %s\n", Plain(diag.Some(places)))
	}
	fmt.Fprintln(w)
}

func place(path string, r region) string {
	return fmt.Sprintf("%s:%d:%d:", Plain(path), r.Start.Line, r.Start.Column)
}

// Summary writes the closing count. It is silent about no files: only the caller knows where it looked.
func Summary(w io.Writer, files []File) {
	if len(files) == 0 {
		return
	}
	var safe, unsafe int
	for _, file := range files {
		if file.Fixed {
			fmt.Fprintf(w, "Fixed %s\n", Plain(file.label))
		}
		if len(file.Variables) > 0 {
			fmt.Fprintf(w, "Set in the environment, to the values that the fixes take out of %s: %s\n",
				Plain(file.Path), Plain(strings.Join(file.Variables, ", ")))
		}
		for _, d := range file.Diagnostics {
			if slices.ContainsFunc(d.Fixes, func(f fix) bool { return f.Safe }) {
				safe++
			} else if len(d.Fixes) > 0 {
				unsafe++
			}
		}
	}

	counts := Severities(files)
	var found []string
	for _, severity := range severities {
		if counts[severity] > 0 {
			found = append(found, diag.Count(counts[severity], severity))
		}
	}
	if found == nil {
		found = []string{"no problems"}
	}
	fmt.Fprintf(w, "Checked %s: %s.\n", diag.Count(len(files), "file"), strings.Join(found, ", "))

	switch {
	case safe > 0 && unsafe > 0:
		fmt.Fprintf(w, "%d can be fixed with --fix, and %d more with --fix --unsafe-fixes.\n", safe, unsafe)
	case safe > 0:
		fmt.Fprintf(w, "%d can be fixed with --fix.\n", safe)
	case unsafe > 0:
		fmt.Fprintf(w, "%d can be fixed with --fix --unsafe-fixes; see how with --diff --unsafe-fixes.\n", unsafe)
	}
}

// fold groups the diagnostics of one severity that say the same of three or more servers.
func fold(diagnostics []diagnostic, severity string) [][]diagnostic {
	key := func(d diagnostic) string { return d.Rule + strings.ReplaceAll(d.Message, strconv.Quote(d.Server), "") }
	alike := map[string][]diagnostic{}
	for _, d := range diagnostics {
		if d.Severity == severity && d.Server != "" {
			alike[key(d)] = append(alike[key(d)], d)
		}
	}
	var groups [][]diagnostic
	for _, d := range diagnostics {
		group := alike[key(d)]
		switch {
		case d.Severity != severity:
		case len(group) < 3 || d.Server == "":
			groups = append(groups, []diagnostic{d})
		case group[0].span == d.span:
			groups = append(groups, group)
		}
	}
	return groups
}

// joinBriefs makes one diagnostic of those that say how the servers of a file are out of step.
func joinBriefs(diagnostics []diagnostic) []diagnostic {
	var rest []diagnostic
	var joined diagnostic
	var briefs []diag.Finding
	for _, d := range diagnostics {
		if d.brief == "" {
			rest = append(rest, d)
			continue
		}
		if len(briefs) == 0 {
			joined = d
		}
		briefs = append(briefs, diag.Finding{Brief: d.brief, Server: d.Server, Advice: d.advice})
	}
	if len(briefs) == 0 {
		return diagnostics
	}
	joined.Server = ""
	joined.Message = diag.JoinBriefs(briefs)
	return append([]diagnostic{joined}, rest...)
}
