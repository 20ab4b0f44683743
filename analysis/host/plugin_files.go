package host

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// A manifest's "mcpServers" is a map of servers, the path of a file, or a list of those. A marketplace has the same for each plugin.
var manifestLayout = Layout{Key: "mcpServers", Shared: true, Definition: manifestDefinition, Entries: func(root *syntax.Node) []*syntax.Node {
	var entries []*syntax.Node
	for _, plugin := range append([]*syntax.Node{root}, root.Get("plugins").Items()...) {
		for _, part := range ManifestParts(plugin.Get("mcpServers")) {
			entries = slices.AppendSeq(entries, part.Members())
		}
	}
	return entries
}}

var (
	copilotManifests = []string{".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json"}
	copilotPlugin    = dialect(copilotProject, func(h *Host) {
		h.Strays = nil
		h.On.BadServer = diag.LoadsNothing
		h.Vars.OwnFolder = "PLUGIN_ROOT"
		h.Vars.OwnNames = strings.Fields("PLUGIN_DATA COPILOT_PLUGIN_ROOT COPILOT_PLUGIN_DATA CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA")
		h.Vars.StartsInOwnFolder = true
		h.Vars.Expand = append([]Usage{{model.Plugin, model.Launching | model.Cwd, AsWritten}}, h.Vars.Expand...)
	})
	copilotManifest = dialect(*copilotPlugin, func(h *Host) {
		h.Layout = manifestLayout
		h.Syntax = Syntax{}
		h.Dialect = manifestDialect
	})
	// otherManifest is that of a tool such as Cursor or Grafana, when it holds no servers.
	otherManifest = dialect(*plainFile, func(h *Host) { h.Layout.Definition = manifestDefinition })
)

// manifestDialect passes over the many other programs' files that are named plugin.json.
func manifestDialect(file Clues) *Host {
	folder := path.Base(path.Dir(file.Path))
	isOtherHosts := Matches(".*-plugin", folder) && folder != ".claude-plugin"
	isInOwnFolder := folder == ".plugin" || strings.HasSuffix(path.Dir(file.Path), ".github/plugin")
	servers := file.Root.Get("mcpServers")
	switch {
	case isOtherHosts && servers.Is(syntax.Object):
		return Generic
	case isOtherHosts, servers == nil && !isInOwnFolder && path.Base(file.Path) == "plugin.json":
		return otherManifest
	}
	return nil
}

// isCopilotPlugin reports whether a file with another host's name, or with none's, holds a plugin's servers.
func isCopilotPlugin(file Clues) bool {
	switch path.Base(file.Path) {
	case "mcp.json":
		return IsStandard(file.Root) || IsStandard(file.Sibling("plugin.json"))
	case ".mcp.json":
		isClaudes := file.Beside(".claude-plugin") || file.Beside(".claude")
		return !isClaudes && !isOtherToolsFile(file) && slices.ContainsFunc(copilotManifests, file.Beside)
	}
	return false
}

// IsStandard reports whether a file says that it follows the Agent Plugins standard.
func IsStandard(root *syntax.Node) bool {
	return strings.HasPrefix(root.Get("$schema").Str(), "https://agent-plugins.org/schemas/")
}

// agentPlugin reads the mcp.json of an Agent Plugins package. Codex and Copilot CLI were run on those.
var agentPlugin = &Host{
	ID: copilotProject.ID, Name: "an Agent Plugins host", Schema: "agent-plugins", Docs: "https://agent-plugins.org",
	Layout: Layout{Key: "mcpServers", Definition: "package"},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "streamable-http", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
	},
	Keys: usualKeys(cwdKey),
	Vars: Vars{
		Expand:    []Usage{{model.Plugin, model.Args | model.Env | model.Cwd, AsWritten}},
		OwnFolder: "PLUGIN_ROOT", OwnNames: []string{"PLUGIN_DATA"}, StartsInOwnFolder: true,
	},
	On:      Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, UnknownKey: diag.SkipsServer},
	Clashes: []Clash{{Key: "url", When: isPlainAndRemote, Message: "the Agent Plugins standard asks for https, except to this machine"}},
	Process: Process{Start: Directly},
}

func isPlainAndRemote(s *model.Server) bool {
	return strings.HasPrefix(s.Text(model.URL), "http://") && !model.IsLoopback(s.Text(model.URL))
}

// codexPlugin has the keys of config.toml, in JSON. A "type" beside them is passed over.
var codexPlugin = dialect(codexUser, func(h *Host) {
	h.Strays = nil
	h.Syntax = strictJSON
	h.Layout = Layout{Key: "mcpServers", Flat: true}
	h.Vars.StartsInOwnFolder = true
	h.On = Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts, UnknownKey: diag.Accepts}
})

var geminiManifest = dialect(geminiSettings, func(h *Host) {
	h.Strays = nil
	h.Syntax = strictJSON
	h.Layout.Definition = manifestDefinition
	h.Secrets = SecretStore{}
	h.Vars.OwnFolder = "extensionPath"
	h.Vars.OwnNames = []string{"workspacePath"}
	h.Vars.Expand = append([]Usage{{model.Plugin | model.PathPart, model.AnyRole, AsWritten}}, h.Vars.Expand...)
	h.Vars.Asks = func(root *syntax.Node, name string) bool {
		return firstItem(root.Get("settings").Items(), func(setting *syntax.Node) bool { return setting.Get("envVar").Str() == name }) != nil
	}
	h.On.NamesUnknownKeys = false
	h.Clashes = append(slices.Clone(h.Clashes), Clash{
		Key: "trust", When: always, Effect: diag.Ignores, Message: `an extension may not set "trust"`, Title: `Remove "trust"`, Repair: remove,
	})
})
