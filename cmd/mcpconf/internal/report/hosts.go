package report

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"mcpconf/analysis/host"
)

// HostsText writes a row for each host.
func HostsText(w io.Writer, userFile func(*host.Host) string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tIN A PROJECT\tYOUR OWN")
	for _, h := range host.All {
		projectFiles, userFiles := h.Paths()
		inProject := "-"
		if len(projectFiles) > 0 {
			inProject = projectFiles[0]
		} else if len(userFiles) == 0 {
			inProject = "any name"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", h.ID, h.Name, inProject, Plain(cmp.Or(userFile(h), "-")))
	}
	_ = table.Flush() // w keeps the error
}

// HostsJSON writes the JSON report of "hosts".
func HostsJSON(w io.Writer) {
	out := []object{}
	for _, h := range host.All {
		projectFiles, userFiles := h.Paths()
		out = append(out, object{
			"id": h.ID, "name": h.Name, "main": h.Main,
			"projectFiles": list(projectFiles), "userFiles": list(userFiles), "patterns": list(h.Patterns()),
			"version": h.Version, "evidence": h.Evidence, "docs": h.Docs,
		})
	}
	writeJSON(w, object{"hosts": out})
}
