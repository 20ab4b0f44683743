package report

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"mcpconf/analysis"
)

// HostName returns a host's name for a person.
func HostName(id string) string {
	for _, host := range analysis.Hosts() {
		if host.ID == id {
			return host.Name
		}
	}
	return id
}

// HostsText writes a row for each host.
func HostsText(w io.Writer, hosts []analysis.HostInfo, userFile func(id string) string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tIN A PROJECT\tYOUR OWN")
	for _, host := range hosts {
		project := "-"
		if len(host.ProjectFiles) > 0 {
			project = host.ProjectFiles[0]
		} else if len(host.UserFiles) == 0 {
			project = "any name"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", host.ID, host.Name, project, Plain(cmp.Or(userFile(host.ID), "-")))
	}
	_ = table.Flush() // w keeps the error
}

// HostsJSON writes the JSON report of "hosts".
func HostsJSON(w io.Writer, hosts []analysis.HostInfo) {
	out := []object{}
	for _, host := range hosts {
		out = append(out, object{
			"id": host.ID, "name": host.Name, "main": host.Main,
			"projectFiles": list(host.ProjectFiles), "userFiles": list(host.UserFiles), "patterns": list(host.Patterns),
			"version": host.Version, "evidence": host.Evidence, "docs": host.Docs,
		})
	}
	writeJSON(w, object{"hosts": out})
}
