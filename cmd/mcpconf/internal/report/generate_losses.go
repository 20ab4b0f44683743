package report

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/plan"
)

// foldedLoss is one loss of some servers in some targets.
type foldedLoss struct {
	kind, message, servers string
	paths                  []string
}

// sortedLosses are those of all targets, by how much room they get.
type sortedLosses struct {
	urgent, rest []foldedLoss
	// labelled are the servers that lose a description or a label.
	labelled, variables []string
	unlisted            int
}

func sortLosses(g Generation) (sorted sortedLosses) {
	type key struct{ kind, message, servers string }
	var all []foldedLoss
	index, isUrgent := map[key]int{}, map[string]bool{}
	for _, t := range g.Targets {
		isOld := t.Action() == plan.ActionUnchanged && !g.EveryLoss && !g.Printed
		if !isOld {
			sorted.variables = append(sorted.variables, t.Variables...)
		}
		var order []key
		servers := map[key][]string{}
		for _, l := range t.Losses {
			needsAction := l.Kind == "skipped" || l.Kind == "manual"
			switch k := (key{kind: string(l.Kind), message: l.Message}); {
			case isOld && !needsAction:
				sorted.unlisted++
			case l.Label:
				sorted.labelled = append(sorted.labelled, l.Server)
			default:
				if servers[k] == nil {
					order = append(order, k)
				}
				servers[k], isUrgent[l.Message] = append(servers[k], l.Server), needsAction || l.Variable != ""
			}
		}
		for _, k := range order {
			k.servers = strings.Join(slices.Compact(servers[k]), ", ")
			if _, seen := index[k]; !seen {
				index[k], all = len(all), append(all, foldedLoss{k.kind, k.message, k.servers, nil})
			}
			all[index[k]].paths = append(all[index[k]].paths, t.Path)
		}
	}
	gravestFirst := []string{"skipped", "manual", "dropped", "approximated"}
	slices.SortStableFunc(all, func(a, b foldedLoss) int {
		return cmp.Compare(slices.Index(gravestFirst, a.kind), slices.Index(gravestFirst, b.kind))
	})
	for _, loss := range all {
		if isUrgent[loss.message] {
			sorted.urgent = append(sorted.urgent, loss)
		} else {
			sorted.rest = append(sorted.rest, loss)
		}
	}
	slices.Sort(sorted.variables)
	slices.Sort(sorted.labelled)
	sorted.variables, sorted.labelled = slices.Compact(sorted.variables), slices.Compact(sorted.labelled)
	return sorted
}
