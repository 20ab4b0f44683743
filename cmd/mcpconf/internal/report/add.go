package report

import (
	"fmt"
	"io"

	"mcpconf/analysis/plan"
)

// findings writes each finding on the new entries once, in the first file that has it.
func (s Style) findings(w io.Writer, g Generation) {
	told := map[string]bool{}
	for _, f := range g.Findings {
		if key := f.Server + "\n" + f.Rule + "\n" + f.Fault; !told[key] {
			told[key] = true
			fmt.Fprintf(w, "%s:%d: %s %s [%s]\n", Plain(g.Name(f.Path)), f.Line, s.paint(yellow, string(f.Severity)+":"), Plain(f.Message), f.Rule)
		}
	}
}

func (g Generation) addToJSON(report object) {
	report["findings"] = listOf(g.Findings, func(f plan.Finding) object {
		return object{"path": g.Name(f.Path), "line": f.Line, "server": f.Server, "rule": f.Rule, "severity": f.Severity, "message": f.Message}
	})
	if g.Registry != "" {
		report["registry"] = g.Registry
		report["deprecated"] = g.Deprecated
	}
}
