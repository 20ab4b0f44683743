package report

import (
	"io"
)

// GenerateJSON writes the JSON report of "generate".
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
		Losses    []loss   `json:"losses"`
		Variables []string `json:"variables"`
		Diff      string   `json:"diff,omitempty"`
		Text      string   `json:"text,omitempty"`
	}

	targets := []target{}
	for _, t := range g.Targets {
		out := target{file: file{t.Path, t.Host, list(t.Servers), t.Refusal}, Action: t.Action, Losses: []loss{}, Variables: list(t.Variables)}
		out.Added, out.Updated, out.Removed = list(t.Added), list(t.Updated), list(t.Removed)
		for _, l := range t.Losses {
			out.Losses = append(out.Losses, loss{l.Server, l.Kind, l.Pointer, l.Message})
		}
		for _, change := range t.Changes {
			if g.Diffs {
				out.Diff += Unified(change.Path, change)
			}
			if g.Printed {
				out.Text += change.After
			}
		}
		targets = append(targets, out)
	}
	writeJSON(w, struct {
		Source  file     `json:"source"`
		Targets []target `json:"targets"`
		Written bool     `json:"written"`
	}{file{g.Source, g.Host, list(g.Servers), g.Refusal}, targets, g.Written})
}
