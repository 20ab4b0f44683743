package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis"
)

var severityColors = map[string]string{"error": red, "warning": yellow, "info": cyan, "hint": cyan}

// CheckText writes each diagnostic with its source line, and a closing count.
func (s Style) CheckText(w io.Writer, files []File) {
	for _, file := range files {
		if len(file.Diagnostics) == 0 {
			continue
		}
		source := ""
		if !strings.Contains(file.text, "\x00") { // UTF-16 is unreadable here, and hides its secrets from the mask
			source = analysis.Mask(file.text)
		}
		for _, d := range file.Diagnostics {
			s.diagnostic(w, file.Path, source, d)
		}
	}
	Summary(w, files)
}

func (s Style) diagnostic(w io.Writer, path, source string, d diagnostic) {
	color := severityColors[d.Severity]
	fmt.Fprintf(w, "%s %s %s %s\n",
		s.paint(bold, place(path, d.Range)), s.paint(color, d.Severity+":"), Plain(d.Message), s.paint(dim, "["+d.Rule+"]"))
	if source != "" {
		line, carets := excerpt(source, d.span)
		number := strconv.Itoa(d.Range.Start.Line)
		fmt.Fprintf(w, "  %s %s\n", s.paint(dim, number+" |"), line)
		fmt.Fprintf(w, "  %s %s\n", s.paint(dim, strings.Repeat(" ", len(number))+" |"), s.paint(color, carets))
	}
	for _, r := range d.Related {
		fmt.Fprintf(w, "  see %s %s\n", place(r.Path, r.Range), Plain(r.Message))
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
	safe, unsafe := 0, 0
	for _, file := range files {
		if file.Fixed {
			fmt.Fprintf(w, "Fixed %s\n", Plain(file.Path))
		}
		if len(file.Variables) > 0 {
			fmt.Fprintf(w, "Set in the environment, to the secrets that the fix takes out of %s: %s\n",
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
	for _, severity := range []string{"error", "warning", "info", "hint"} {
		if counts[severity] > 0 {
			found = append(found, Count(counts[severity], severity))
		}
	}
	if found == nil {
		found = []string{"no problems"}
	}
	fmt.Fprintf(w, "Checked %s: %s.\n", Count(len(files), "file"), strings.Join(found, ", "))

	switch {
	case safe > 0 && unsafe > 0:
		fmt.Fprintf(w, "%d can be fixed with --fix, and %d more with --fix --unsafe-fixes.\n", safe, unsafe)
	case safe > 0:
		fmt.Fprintf(w, "%d can be fixed with --fix.\n", safe)
	case unsafe > 0:
		fmt.Fprintf(w, "%d can be fixed with --fix --unsafe-fixes; see how with --diff --unsafe-fixes.\n", unsafe)
	}
}
