package layer

import (
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

// Launches returns what the host runs or dials for each name, or why it does not.
func (s *Setup) Launches(around launch.Environment) []launch.Launch {
	var fromFiles []string
	for name, value := range s.Variables() {
		fromFiles = append(fromFiles, name+"="+value)
	}
	if s.Layers.BeatsShell { // of two with one name, the last counts
		around.Variables = slices.Concat(around.Variables, fromFiles)
	} else {
		around.Variables = slices.Concat(fromFiles, around.Variables)
	}

	var launches []launch.Launch
	for _, server := range s.Servers {
		if server.Winner != server {
			continue
		}
		l := launch.Launch{Name: server.Name, HostName: s.Host.Name, Summary: launch.Summary(server.Merged)}
		switch server.State {
		case Active:
			l = launch.Resolve(s.alone(server), around, nil)[0]
			if names := slices.Sorted(maps.Keys(s.Variables())); len(names) > 0 && l.Command != "" { // they can decide what is run
				l.Summary += " (the host's own files set " + secret.Redact(strings.Join(names, ", ")) + ")"
			}
		case Invalid:
			l.Failure = server.Reason
		default:
			l.Skip = server.Reason
		}
		launches = append(launches, l)
	}
	return launches
}

// alone returns a server's file as if it held just the merged entry, and lay in the start folder's project.
func (s *Setup) alone(server *Server) *project.Document {
	f := server.File
	entry := codec.DecodeServer(server.Merged.Node, f.Host) // without what its own file's lists say of it
	entry.Name, entry.HasFile = server.Name, server.Entry.HasFile
	d := &project.Document{Path: f.Path, Root: s.folder, Host: f.Host, Tree: f.Tree, Config: f.Config, Settings: f.Settings}
	d.Servers, d.Unloaded = []*model.Server{entry}, nil
	return d
}
