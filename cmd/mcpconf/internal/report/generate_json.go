package report

import (
	"io"

	"mcpconf/analysis/plan"
)

// GenerateJSON writes the JSON report of a command that writes configs.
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
		Added     []string `json:"added"`
		Updated   []string `json:"updated"`
		Removed   []string `json:"removed"`
		Own       []string `json:"ownServers"`
		Started   []string `json:"stillStarted"`
		Losses    []loss   `json:"losses"`
		Variables []string `json:"variables"`
		Diff      string   `json:"diff,omitempty"`
		Text      string   `json:"text,omitempty"`
	}

	targets := []target{}
	for _, t := range g.Targets {
		out := target{
			file:   file{g.Name(t.Path), t.Host, list(t.Servers), t.Refusal},
			Action: string(t.Action()),
			Added:  list(t.Added), Updated: list(t.Updated), Removed: list(t.Removed),
			Own: list(t.OwnServers), Started: list(t.StillStarted),
			Losses: []loss{}, Variables: list(t.Variables),
		}
		for _, l := range t.Losses {
			out.Losses = append(out.Losses, loss{l.Server, string(l.Kind), l.Pointer(), l.Message})
		}
		for _, change := range t.Changes {
			if g.Diffs {
				out.Diff += Unified(g.Name(change.Path), change)
			}
			if g.Printed {
				out.Text += change.After
			}
		}
		targets = append(targets, out)
	}
	leftOut := listOf(g.LeftOut, func(to plan.Destination) object {
		return object{"path": g.Name(to.Path), "host": to.Host}
	})
	report := object{"targets": targets, "written": g.Written, "leftOut": leftOut}
	switch g.Command {
	case "init":
		report["differences"] = listOf(g.Conflicts, func(c plan.Conflict) object {
			return object{"server": c.Server, "hosts": c.Hosts, "excepted": list(c.Excepted), "message": c.Message}
		})
	case "remove", "rename":
		report["mentions"] = listOf(g.Mentions, func(m plan.Mention) object {
			return object{"path": g.Name(m.Path), "line": m.Line}
		})
	}
	if g.Sources != nil {
		report["sources"] = listOf(g.Sources, g.Name)
	}
	if g.Source != "" {
		report["source"] = file{g.Name(g.Source), g.Host, list(g.Servers), g.Refusal}
	} else if g.Refusal != "" {
		report["refusal"] = g.Refusal
	}
	writeJSON(w, report)
}
