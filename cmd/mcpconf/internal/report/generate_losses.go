package report

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/plan"
)

// lossKey is what two losses must share to be told as one.
type lossKey struct {
	kind             codec.LossKind
	message, servers string
}

// foldedLoss is one loss of some servers in some targets.
type foldedLoss struct {
	lossKey
	paths []string
}

// sortedLosses are those of all targets, by how much room they get.
type sortedLosses struct {
	urgent, rest []foldedLoss
	// labelled are the servers that lose a description or a label.
	labelled, variables []string
	unlisted            int
}

func sortLosses(g Generation) (sorted sortedLosses) {
	var all []foldedLoss
	index := map[lossKey]int{}
	isUrgent := map[string]bool{}
	for _, t := range g.Targets {
		isOld := t.Action() == plan.ActionUnchanged && !g.EveryLoss && !g.Printed
		if !isOld {
			sorted.variables = append(sorted.variables, t.Variables...)
		}
		var order []lossKey
		servers := map[lossKey][]string{}
		for _, l := range t.Losses {
			needsAction := l.Kind == codec.Skipped || l.Kind == codec.Manual
			switch {
			case isOld && !needsAction:
				sorted.unlisted++
			case l.Label:
				sorted.labelled = append(sorted.labelled, l.Server)
			default:
				k := lossKey{kind: l.Kind, message: l.Message}
				if servers[k] == nil {
					order = append(order, k)
				}
				servers[k] = append(servers[k], l.Server)
				isUrgent[l.Message] = needsAction || l.Variable != ""
			}
		}
		for _, k := range order {
			k.servers = strings.Join(slices.Compact(servers[k]), ", ")
			if _, seen := index[k]; !seen {
				index[k] = len(all)
				all = append(all, foldedLoss{lossKey: k})
			}
			all[index[k]].paths = append(all[index[k]].paths, t.Path)
		}
	}
	gravestFirst := []codec.LossKind{codec.Skipped, codec.Manual, codec.Dropped, codec.Approximated}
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
	sorted.variables = slices.Compact(slices.Sorted(slices.Values(sorted.variables)))
	sorted.labelled = slices.Compact(slices.Sorted(slices.Values(sorted.labelled)))
	return sorted
}
