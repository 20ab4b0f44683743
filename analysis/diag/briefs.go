package diag

import (
	"fmt"
	"strings"
)

// JoinBriefs tells in one message how the servers of a file are out of step: "lacks db; differs in github".
func JoinBriefs(findings []Finding) string {
	var briefs []string
	var advice string
	servers := map[string][]string{}
	for _, f := range findings {
		if servers[f.Brief] == nil {
			briefs = append(briefs, f.Brief)
		}
		servers[f.Brief] = append(servers[f.Brief], f.Server)
		if len(f.Advice) > len(advice) { // the one that also removes entries covers the others
			advice = f.Advice
		}
	}
	for i, brief := range briefs {
		briefs[i] += " " + Some(servers[brief])
	}
	if advice != "" {
		briefs = append(briefs, advice)
	}
	return "out of step with its source: " + strings.Join(briefs, "; ")
}

// Some lists the first few of many names.
func Some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
