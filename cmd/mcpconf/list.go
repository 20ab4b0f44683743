package main

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/layer"
	"mcpconf/analysis/live/disk"
	"mcpconf/cmd/mcpconf/internal/report"
)

// lister is one run of "list".
type lister struct {
	*console
	host, server, format string
	projectOnly          bool
}

func newListCommand(c *console) *cobra.Command {
	l := &lister{console: c}
	command := &cobra.Command{
		Use:   "list [FOLDER]",
		Short: "Show which servers each host loads here, and why not the others",
		Example: `  mcpconf list
  mcpconf list --server github
  mcpconf list --host claude-code`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return knownHost(l.host, "") },
		RunE:    func(_ *cobra.Command, args []string) error { return l.run(append(args, ".")[0]) },
	}
	addHostFlag(command, &l.host, "show the host with this `ID`, with each server's file and reason")
	addChoice(command, &l.format, "format", "output format", "text", "json")
	command.Flags().StringVar(&l.server, "server", "", "show the server with this `NAME` in every host")
	command.Flags().BoolVar(&l.projectOnly, "project", false, "leave out the user's files, and take trust and approval as given")
	return command
}

func (l *lister) run(argument string) error {
	w, err := newWorkspace(l.host, argument)
	if err != nil {
		return err
	}
	folder, err := w.startFolder(argument)
	if err != nil {
		return err
	}
	loader := w.loader()
	loader.WorkingFolder = w.locate(".")
	loader.Local = !l.projectOnly
	if l.projectOnly {
		loader.User = nil
	}
	listing := loader.List(folder, w.files.Host)
	if l.server != "" {
		listing = onlyServer(listing, l.server)
	}

	switch {
	case l.format == "json":
		report.ListJSON(l.out, listing)
	case len(listing.Hosts) == 0:
		fmt.Fprintln(l.out, "No host has an MCP config for this folder.")
	case l.server != "":
		l.style.ListServer(l.out, listing, l.server)
	case l.host != "":
		l.style.ListHost(l.out, listing.Hosts[0])
	default:
		l.style.ListTable(l.out, listing)
	}
	for _, host := range listing.Hosts {
		if slices.ContainsFunc(host.Files, func(file layer.ListedFile) bool { return file.State == "unreadable" }) {
			return exitStatus(statusTrouble)
		}
	}
	return nil
}

// startFolder returns the folder that an argument names for a host to start in.
func (w *workspace) startFolder(argument string) (string, error) {
	folder := w.locate(argument)
	info, err := fs.Stat(disk.FS{}, folder)
	if err == nil && !info.IsDir() {
		err = fmt.Errorf("%s is a file; name the folder that a host starts in", argument)
	}
	return folder, err
}

// onlyServer keeps the copies of one server, under whatever name a host has it.
func onlyServer(listing layer.Listing, name string) layer.Listing {
	groups := map[string]bool{}
	for _, host := range listing.Hosts {
		for _, server := range host.Servers {
			groups[server.Group] = groups[server.Group] || strings.EqualFold(server.Name, name)
		}
	}
	for i, host := range listing.Hosts {
		listing.Hosts[i].Servers = slices.DeleteFunc(host.Servers, func(server layer.ListedServer) bool { return !groups[server.Group] })
		listing.Hosts[i].Elsewhere = slices.DeleteFunc(host.Elsewhere, func(server layer.ListedServer) bool { return !strings.EqualFold(server.Name, name) })
	}
	listing.Differences = slices.DeleteFunc(listing.Differences, func(d layer.Difference) bool { return !groups[d.Server] })
	return listing
}
