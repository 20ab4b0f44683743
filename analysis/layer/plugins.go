package layer

import (
	"cmp"
	"path"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// pluginSearch looks for the plugins in one folder.
type pluginSearch struct {
	*Setup
	at   candidate
	view *project.Project
}

// addPlugins puts the files of the plugins among the others. It needs the settings, and so comes after trust.
func (s *Setup) addPlugins() {
	var files []*LoadedFile
	for _, at := range s.pluginFolders {
		search := pluginSearch{s, at, s.viewOf(at.path, at.folder)}
		files = append(files, search.files()...)
	}
	for _, f := range files {
		s.judge(f)
	}
	s.Files = append(s.Files, files...)
	slices.SortStableFunc(s.Files, func(a, b *LoadedFile) int {
		return slices.Index(s.Layers.Sources, a.Source) - slices.Index(s.Layers.Sources, b.Source)
	})
	if len(files) > 0 {
		s.applyTrust()
	}
}

func (s pluginSearch) files() []*LoadedFile {
	var files []*LoadedFile
	for _, plugin := range s.at.source.Plugins.Find(s.questions()) {
		if plugin.Folder == "" {
			continue
		}
		own := s.filesOf(&plugin)
		same := slices.IndexFunc(files, func(f *LoadedFile) bool { return f.Plugin.ID == plugin.ID })
		if same >= 0 && len(own) > 0 && s.at.source.Plugins.UniqueIDs {
			s.Fatal = own[0].Name + `: it has the same "name" as ` + files[same].Name + "; remove one of the two"
		}
		files = append(files, own...)
	}
	return files
}

func (s pluginSearch) questions() host.Search {
	return host.Search{
		Folder: s.at.path, Start: s.folder, Glob: s.view.Glob, Read: s.read, Settings: s.settings,
		Locate: func(written string) string { return s.view.Locate(path.Clean(model.Slashed(written)), s.at.path) },
	}
}

func (s pluginSearch) read(name string) *syntax.Node {
	f := s.open(name, host.Generic)
	if f == nil {
		return nil
	}
	s.consulted = append(s.consulted, f)
	return f.Tree.Root
}

// open returns nil for a file that cannot be read.
func (s pluginSearch) open(name string, reader *host.Host) *LoadedFile {
	d, err := s.view.Load(name, reader)
	if err != nil {
		return nil
	}
	return &LoadedFile{
		Document: d, Location: name, Name: s.nameOf(name), Source: s.at.source,
		Personal: s.at.folder == "", Own: true, view: s.view, folder: s.at.folder,
	}
}

func (s *Setup) settings(keys ...string) []*syntax.Node {
	var values []*syntax.Node
	for _, f := range s.Files {
		if value := s.section(f).Get(keys...); value != nil && !f.Untrusted {
			values = append(values, value)
		}
	}
	return values
}

// filesOf returns the files that hold a plugin's servers, the strongest first.
func (s pluginSearch) filesOf(plugin *host.Plugin) []*LoadedFile {
	declared := s.at.source.Plugins
	var manifest *syntax.Node
	for _, name := range declared.Manifests {
		if manifest == nil {
			manifest = s.read(path.Join(plugin.Folder, name))
		}
	}
	names := declared.Files
	reader := s.at.source.Reader
	if declared.Standard != nil && host.IsStandard(manifest) {
		names = []string{"mcp.json"}
		reader = declared.Standard
	}
	var files []*LoadedFile
	for _, name := range names {
		switch {
		case declared.OnlyFirst && len(files) > 0:
		case name == host.InManifest:
			files = slices.Concat(files, s.namedIn(plugin.Listing, plugin), s.namedIn(manifest, plugin))
		default:
			files = append(files, s.openIn(plugin, name, reader)...)
		}
	}
	if own := s.FileOf(manifest); own != nil && declared.StrictManifest && len(own.Tree.Problems) > 0 {
		s.judge(own)
		for _, f := range files {
			f.Fault = own.Fault
		}
	}
	// A manifest may name the file that is read in any case.
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(f *LoadedFile) bool {
		isRepeat := seen[f.Location]
		seen[f.Location] = true
		return isRepeat
	})
}

func (s pluginSearch) openIn(plugin *host.Plugin, name string, reader *host.Host) []*LoadedFile {
	f := s.open(path.Join(plugin.Folder, name), reader)
	if f == nil {
		return nil
	}
	f.Plugin = plugin
	return []*LoadedFile{f}
}

// namedIn returns the files that a manifest, or a marketplace's entry, names, and its own if it holds servers. The last wins.
func (s pluginSearch) namedIn(manifest *syntax.Node, plugin *host.Plugin) []*LoadedFile {
	var files []*LoadedFile
	for _, part := range slices.Backward(host.ManifestParts(manifest.Get("mcpServers"))) {
		if part.Is(syntax.String) {
			files = append(files, s.openIn(plugin, part.Text, s.at.source.Reader)...)
		} else if own := s.FileOf(part); own != nil {
			f := s.open(own.Location, cmp.Or(s.at.source.Plugins.Manifest, s.at.source.Reader))
			f.Plugin = plugin
			f.only = manifest
			files = append(files, f)
		}
	}
	return files
}

// qualified returns a plugin's entry under the name that the host gives it.
func qualified(f *LoadedFile, entry *model.Server) *model.Server {
	if f.Plugin == nil || !f.Source.Plugins.Qualifies {
		return entry
	}
	named := codec.DecodeServer(entry.Node, f.Host)
	named.Name = "plugin:" + f.Plugin.Name + ":" + entry.Name
	named.HasFile = entry.HasFile
	return named
}

// pluginVerdict says what the switches of its plugin do to a server.
func (s *Setup) pluginVerdict(server *LoadedServer) Verdict {
	plugin := server.File.Plugin
	if plugin == nil {
		return Verdict{}
	}
	what := "its plugin " + diag.Quote(plugin.ID)
	value := plugin.Switch
	switch {
	case plugin.Off && value == nil:
		return Verdict{Reason: what + " is not enabled; enable it in " + s.Host.Name}
	case plugin.Off:
	case plugin.ServerSwitch != nil && plugin.ServerSwitch(server.Name).IsFalse():
		what = "it"
		value = plugin.ServerSwitch(server.Name)
	default:
		return Verdict{}
	}
	cause := Spot{s.FileOf(value), value}
	return Verdict{cause.String() + " switches " + what + " off; change that to start it", cause}
}

// shadowRepeats drops each server of a plugin that runs the same as a configured one, where the host does.
func (s *Setup) shadowRepeats() {
	for _, server := range s.Servers {
		if server.State != Active || server.File.Plugin == nil || !server.File.Source.Plugins.Qualifies {
			continue
		}
		own := s.subject(server, nil)
		for _, other := range s.Servers {
			if other.State != Active || other.File.Plugin != nil {
				continue
			}
			if theirs := s.subject(other, nil); theirs.URL == own.URL && slices.Equal(theirs.Command, own.Command) {
				server.set(Shadowed, other.Spot(), "server %s at %s is the same, and runs in its place", diag.Quote(other.Name), other.Spot())
			}
		}
	}
}
