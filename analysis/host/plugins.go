package host

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Plugins says how a host finds the plugins, or extensions, in the folder of a source, and their servers.
type Plugins struct {
	// Find returns them, the strongest first.
	Find func(Search) []Plugin
	// Installs is set when the host itself fills the folder, so that nothing in it is ours to change.
	Installs bool
	// Manifests are the places that a plugin's manifest may have. The first that exists is read, as Manifest declares.
	Manifests []string
	Manifest  *Host
	// StrictManifest is set when one that does not parse costs the whole plugin.
	StrictManifest bool
	// UniqueIDs is set when the host does not start with two plugins of one id.
	UniqueIDs bool
	// Files may hold a plugin's servers, the strongest first. OnlyFirst is set when the first that exists is the only one read.
	Files     []string
	OnlyFirst bool
	// Standard reads a package of the Agent Plugins standard. It is nil for a host that does not know those.
	Standard *Host
	// Qualifies is set when a server is named plugin:PLUGIN:SERVER, and gives way to a configured one that runs the same.
	Qualifies bool
	// Adjustable is set when a configured entry of the same name is merged over a plugin's, and so needs no command.
	Adjustable bool
	// EnvFile is a plugin's own file of variables.
	EnvFile string
}

// InManifest stands in [Plugins.Files] for the servers that the manifest holds or names.
const InManifest = ""

// Search is what the search for plugins may ask. A node is nil where there is no answer.
type Search struct {
	// Folder is that of the source, and Start the one in which the host starts. Start may be empty.
	Folder, Start string
	// Read returns the root of a JSON file.
	Read func(name string) *syntax.Node
	Glob func(pattern string) []string
	// Locate returns the path of a folder that a file names, or "".
	Locate func(written string) string
	// Settings returns the values at a path of keys in all of the host's files that count, the strongest first.
	Settings func(keys ...string) []*syntax.Node
}

// Plugin is one that is installed.
type Plugin struct {
	// ID is how the host's switches name it.
	ID, Name, Folder string
	// Listing is its entry in a marketplace, which may hold servers too.
	Listing *syntax.Node
	// Off is set when it does not load. Switch is the value that decides, if there is one.
	Off    bool
	Switch *syntax.Node
	// ServerSwitch returns the boolean that switches one of its servers, or nil. It may be nil itself.
	ServerSwitch func(name string) *syntax.Node
}

// TakesPartial reports whether an entry with nothing to run may add to another file's entry, or to a plugin's.
func (l *Layers) TakesPartial() bool { return l.Merge == MergeThenValidate || l.AdjustsPlugins() }

// AdjustsPlugins reports whether the host merges a configured entry over a plugin's.
func (l *Layers) AdjustsPlugins() bool {
	return slices.ContainsFunc(l.Sources, func(source *Source) bool { return source.Plugins != nil && source.Plugins.Adjustable })
}

// pluginsIn is the source of the plugins in a folder. With no folders, that is one of the project.
func pluginsIn(folders []Folder, name string, reader *Host, plugins Plugins) *Source {
	source := &Source{Folders: folders, Paths: []string{name}, Managed: true, Servers: true, Reader: reader, Plugins: &plugins}
	if folders != nil {
		source.In = UserFolder
	}
	return source
}

func (s Search) setting(keys ...string) *syntax.Node { return cmp.Or(s.Settings(keys...)...) }

// settingKeys returns the keys that any file has in a map, in order.
func (s Search) settingKeys(key string) []string {
	var keys []string
	for _, value := range s.Settings(key) {
		for member := range value.Members() {
			keys = append(keys, member.Key)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

// switched returns a plugin that is on only if "enabledPlugins" says so.
func (s Search) switched(id, folder string) Plugin {
	name, _, _ := strings.Cut(id, "@")
	value := s.setting("enabledPlugins", id)
	return Plugin{ID: id, Name: name, Folder: folder, Switch: value, Off: !value.IsTrue()}
}

// listed returns a plugin's entry in the marketplace that lies in a folder, and the plugin's folder if that is there too.
func (s Search) listed(name, market string, files ...string) (entry *syntax.Node, folder string) {
	for _, file := range files {
		root := s.Read(path.Join(market, file))
		entry = firstItem(root.Get("plugins").Items(), func(item *syntax.Node) bool { return item.Get("name").Str() == name })
		if source := entry.Get("source"); source.Is(syntax.String) {
			if !strings.HasPrefix(source.Text, ".") {
				market = path.Join(market, root.Get("metadata", "pluginRoot").Str())
			}
			return entry, path.Join(market, source.Text)
		}
		if root != nil {
			break
		}
	}
	return entry, ""
}

const (
	claudeManifestPath    = ".claude-plugin/plugin.json"
	claudeMarketplacePath = ".claude-plugin/marketplace.json"
)

func claudeInstalled(s Search) []Plugin {
	var plugins []Plugin
	markets := s.Read(path.Join(s.Folder, "known_marketplaces.json"))
	for installs := range s.Read(path.Join(s.Folder, "installed_plugins.json")).Get("plugins").Members() {
		install := firstItem(installs.Items(), func(install *syntax.Node) bool {
			project := install.Get("projectPath")
			return project == nil || isWithin(s.Start, s.Locate(project.Str()))
		})
		if install == nil {
			continue
		}
		plugin := s.switched(installs.Key, s.Locate(install.Get("installPath").Str()))
		_, marketName, _ := strings.Cut(plugin.ID, "@")
		market := markets.Get(marketName)
		entry, source := s.listed(plugin.Name, s.Locate(market.Get("installLocation").Str()), claudeMarketplacePath)
		plugin.Listing = entry
		if source != "" && market.Get("source", "source").Str() == "directory" {
			plugin.Folder = source // the copy is not read
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

func isWithin(name, folder string) bool {
	return folder != "" && strings.HasPrefix(name+"/", folder+"/")
}

// claudeAmongSkills finds the plugins that need no install.
func claudeAmongSkills(s Search) []Plugin {
	var plugins []Plugin
	for _, name := range s.Glob(path.Join(s.Folder, "*", claudeManifestPath)) {
		manifest := s.Read(name)
		folder := path.Dir(path.Dir(name))
		plugin := s.switched(cmp.Or(manifest.Get("name").Str(), path.Base(folder))+"@skills-dir", folder)
		plugin.Switch = cmp.Or(plugin.Switch, manifest.Get("defaultEnabled"))
		plugin.Off = plugin.Switch.IsFalse()
		plugins = append(plugins, plugin)
	}
	return plugins
}

var codexManifests = []string{".codex-plugin/plugin.json", claudeManifestPath, "plugin.json"}

func codexInstalled(s Search) []Plugin {
	var plugins []Plugin
	for _, id := range s.settingKeys("plugins") {
		name, market, _ := strings.Cut(id, "@")
		versions := s.Glob(path.Join(s.Folder, market, name, "*"))
		if len(versions) == 0 {
			continue
		}
		plugin := Plugin{ID: id, Name: name, Folder: path.Join(s.Folder, market, name, "local"), Switch: s.setting("plugins", id, "enabled")}
		if !slices.Contains(versions, plugin.Folder) {
			plugin.Folder = slices.MaxFunc(versions, func(a, b string) int {
				return cmp.Or(semver.Compare("v"+path.Base(a), "v"+path.Base(b)), strings.Compare(a, b))
			})
		}
		isManifest := func(name string) bool {
			root := s.Read(path.Join(plugin.Folder, name))
			isHostsOwn := root != nil && name != "plugin.json"
			return isHostsOwn || IsStandard(root)
		}
		if !slices.ContainsFunc(codexManifests, isManifest) {
			continue
		}
		if feature := s.setting("features", "plugins"); feature.IsFalse() {
			plugin.Switch = feature
		}
		plugin.Off = plugin.Switch.IsFalse()
		plugin.ServerSwitch = func(server string) *syntax.Node { return s.setting("plugins", id, "mcp_servers", server, "enabled") }
		plugins = append(plugins, plugin)
	}
	return plugins
}

func copilotInstalled(s Search) []Plugin {
	var plugins []Plugin
	for _, install := range s.setting("installedPlugins").Items() {
		id := strings.TrimSuffix(install.Get("name").Str()+"@"+install.Get("marketplace").Str(), "@")
		plugin := s.switched(id, s.Locate(install.Get("cache_path").Str()))
		if id == plugin.Name { // installed from no marketplace
			plugin.Switch = install.Get("enabled")
			plugin.Off = plugin.Switch.IsFalse()
		}
		plugins = append(plugins, plugin)
	}
	for _, id := range s.settingKeys("enabledPlugins") {
		name, marketName, _ := strings.Cut(id, "@")
		market := s.setting("extraKnownMarketplaces", marketName, "source")
		entry, folder := s.listed(name, s.Locate(market.Get("path").Str()), copilotMarketplaces...)
		if folder != "" && market.Get("source").Str() == "directory" {
			plugins = slices.DeleteFunc(plugins, func(copied Plugin) bool { return copied.ID == id })
			plugin := s.switched(id, folder)
			plugin.Listing = entry
			plugins = append(plugins, plugin)
		}
	}
	slices.Reverse(plugins) // the last wins
	return plugins
}

var copilotMarketplaces = []string{".github/plugin/marketplace.json", ".plugin/marketplace.json", "marketplace.json", claudeMarketplacePath}

const geminiManifestPath = "gemini-extension.json"

func geminiInstalled(s Search) []Plugin {
	var plugins []Plugin
	for _, folder := range s.Glob(path.Join(s.Folder, "*")) {
		if install := s.Read(path.Join(folder, ".gemini-extension-install.json")); install.Get("type").Str() == "link" {
			folder = s.Locate(install.Get("source").Str())
		}
		name := cmp.Or(s.Read(path.Join(folder, geminiManifestPath)).Get("name").Str(), path.Base(folder))
		plugin := Plugin{ID: name, Name: name, Folder: folder}
		for _, rule := range s.Read(path.Join(s.Folder, "extension-enablement.json")).Get(name, "overrides").Items() {
			if pattern, disables := strings.CutPrefix(rule.Str(), "!"); s.startsIn(pattern) {
				plugin.Switch = rule
				plugin.Off = disables
			}
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

// startsIn reports whether the host starts in a folder or, if that ends in "*", below it.
func (s Search) startsIn(pattern string) bool {
	written, takesBelow := strings.CutSuffix(pattern, "*")
	if rest := strings.TrimPrefix(written, "/"); model.HasDrive(rest) {
		written = rest
	}
	folder := s.Locate(written)
	if takesBelow {
		return folder == "." || isWithin(s.Start, folder)
	}
	return folder != "" && folder == s.Start
}
