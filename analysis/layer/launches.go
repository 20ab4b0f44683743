package layer

import (
	"cmp"
	"path"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
)

// Launches returns what the host runs or dials for each entry of one file, once the folder is trusted and the entry approved.
func (l Loader) Launches(d *project.Document, around launch.Environment) []launch.Launch {
	if d.Silent() {
		return nil
	}
	folder := d.Root
	if d.User {
		folder = ""
	}
	l.Open = d
	l.ForCheck = true
	version, _ := l.Version(cmp.Or(host.ByID(d.Host.ID), d.Host), folder)
	s := l.Load(version, folder)
	return launch.Resolve(d, s.environment(around), rule.CheckAsHost(l.Files, d))
}

// Launches returns what the host runs or dials for each name, or why it does not.
func (s *Setup) Launches(around launch.Environment) []launch.Launch {
	around = s.environment(around)
	var launches []launch.Launch
	for _, server := range s.Servers {
		if server.Winner != server {
			continue
		}
		l := launch.Launch{Name: server.Name, HostName: s.Host.Name, Summary: launch.Summary(server.Merged)}
		switch server.State {
		case Active:
			l = launch.Resolve(s.alone(server), withOwnVariables(around, server), nil)[0]
		case Invalid:
			l.Failure = server.Reason
		default:
			l.Skip = server.Reason
		}
		l.File = server.File.Document
		launches = append(launches, l)
	}
	return launches
}

// Inputs lists the prompts of the files that have an active server.
func (s *Setup) Inputs() []launch.Input {
	var inputs []launch.Input
	seen := map[*LoadedFile]bool{}
	for _, server := range s.Servers {
		if server.State == Active && !seen[server.File] {
			seen[server.File] = true
			inputs = append(inputs, launch.Inputs(server.File.Document)...)
		}
	}
	return inputs
}

// environment adds the variables of the host's own files to those of the shell.
func (s *Setup) environment(around launch.Environment) launch.Environment {
	for name, value := range s.Variables() {
		around.FromFiles = append(around.FromFiles, name+"="+value)
	}
	slices.Sort(around.FromFiles)
	around.BeatsShell = s.Layers.BeatsShell
	return around
}

// withOwnVariables adds those of the file that a server's plugin has for them.
func withOwnVariables(around launch.Environment, server *LoadedServer) launch.Environment {
	f := server.Parts[len(server.Parts)-1].File
	if f.Plugin == nil || f.Source.Plugins.EnvFile == "" {
		return around
	}
	text, _ := f.view.Read(path.Join(f.Plugin.Folder, f.Source.Plugins.EnvFile))
	around.FromFiles = slices.Clone(around.FromFiles)
	for name, value := range launch.ParseEnvFile(text, true) {
		around.FromFiles = append(around.FromFiles, name+"="+value)
	}
	return around
}

// alone returns a server's file as if it held just the merged entry, and lay in the start folder's project.
func (s *Setup) alone(server *LoadedServer) *project.Document {
	f := server.File
	if weakest := server.Parts[len(server.Parts)-1].File; weakest.Plugin != nil {
		f = weakest
	}
	entry := codec.DecodeServer(server.Merged.Node, f.Host) // without what its own file's lists say of it
	entry.Name = server.Name
	entry.HasFile = server.Entry.HasFile
	d := &project.Document{Path: f.Path, Root: s.folder, Host: f.Host, Tree: f.Tree, Config: f.Config, Settings: f.Settings}
	d.Servers = []*model.Server{entry}
	d.Unloaded = nil
	if f.Plugin != nil {
		d.PluginFolder = f.Plugin.Folder
	}
	return d
}
