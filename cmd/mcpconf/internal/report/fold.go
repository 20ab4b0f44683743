package report

import (
	"fmt"
	"strconv"
	"strings"
)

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

// joinBriefs makes one diagnostic of those that say how the servers of a file are out of step: "lacks db; differs in github".
func joinBriefs(diagnostics []diagnostic) []diagnostic {
	var rest []diagnostic
	var joined diagnostic
	var briefs []string
	var advice string
	servers := map[string][]string{}
	for _, d := range diagnostics {
		if d.brief == "" {
			rest = append(rest, d)
			continue
		}
		if len(briefs) == 0 {
			joined = d
		}
		if servers[d.brief] == nil {
			briefs = append(briefs, d.brief)
		}
		servers[d.brief] = append(servers[d.brief], d.Server)
		if len(d.advice) > len(advice) { // the one with --prune covers the others
			advice = d.advice
		}
	}
	if len(briefs) == 0 {
		return diagnostics
	}
	for i, brief := range briefs {
		briefs[i] += " " + some(servers[brief])
	}
	joined.Server = ""
	joined.Message = "out of step with its source: " + strings.Join(briefs, "; ")
	if advice != "" {
		joined.Message += "; " + advice
	}
	return append([]diagnostic{joined}, rest...)
}

// some lists the first few of many names.
func some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
