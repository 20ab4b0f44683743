package report

import (
	"io"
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
	var leftOut, mentions, differences, sources []any
	for _, to := range g.LeftOut {
		leftOut = append(leftOut, object{"path": g.Name(to.Path), "host": to.Host})
	}
	for _, mention := range g.Mentions {
		mentions = append(mentions, object{"path": g.Name(mention.Path), "line": mention.Line})
	}
	for _, c := range g.Conflicts {
		differences = append(differences, object{"server": c.Server, "hosts": c.Hosts, "excepted": list(c.Excepted), "message": c.Message})
	}
	for _, source := range g.Sources {
		sources = append(sources, g.Name(source))
	}
	report := object{"targets": targets, "written": g.Written, "leftOut": list(leftOut)}
	switch g.Command {
	case "init":
		report["differences"] = list(differences)
	case "remove", "rename":
		report["mentions"] = list(mentions)
	}
	if g.Sources != nil {
		report["sources"] = list(sources)
	}
	if g.Source != "" {
		report["source"] = file{g.Name(g.Source), g.Host, list(g.Servers), g.Refusal}
	} else if g.Refusal != "" {
		report["refusal"] = g.Refusal
	}
	writeJSON(w, report)
}
