package host

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var claudePlugin = dialect(claudeProject, func(h *Host) {
	h.Syntax.BOM = diag.LoadsNothing
	h.Layout.Flat = true
	h.Vars.OwnFolder = "CLAUDE_PLUGIN_ROOT"
	h.Secrets = SecretStore{}
	h.On.NoRoot = diag.Accepts
	h.Names = Names{Fold: toolPrefix} // the plugin's name goes before the server's
	h.Vars.Expand = []Usage{{model.Braced | model.BracedDefault | model.Plugin, model.Launching, AsWritten}}
})

// A manifest's "mcpServers" is a map of servers, the path of a file, or a list of those.
var claudeManifest = dialect(*claudePlugin, func(h *Host) {
	h.Files, h.Strays = []File{project(".claude-plugin/plugin.json")}, nil
	h.Syntax.BOM = diag.Unverified
	h.Layout = Layout{Key: "mcpServers", Shared: true, Definition: manifestDefinition, Entries: func(root *syntax.Node) []*syntax.Node {
		var entries []*syntax.Node
		for _, part := range ManifestParts(root.Get("mcpServers")) {
			entries = slices.AppendSeq(entries, part.Members())
		}
		return entries
	}}
})

const manifestDefinition = "manifest"

// IsManifest reports whether the declaration is that of a plugin's manifest.
func (h *Host) IsManifest() bool { return h.Layout.Definition == manifestDefinition }

// ManifestParts returns the maps of servers and the paths that a manifest has under its root key.
func ManifestParts(servers *syntax.Node) []*syntax.Node {
	if servers == nil || servers.Is(syntax.Array) {
		return servers.Items()
	}
	return []*syntax.Node{servers}
}

var otherToolsFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|/)(\.warp|\.(codex|cursor|grok)/plugins)/`) })

// isOtherToolsFile reports whether a file with Claude Code's name is in another tool's plugin or folder, and has that tool's keys.
func isOtherToolsFile(place Place) bool {
	if path.Base(place.Path) != ".mcp.json" {
		return false
	}
	isOthers := otherToolsFolder().MatchString(place.Path) || place.Beside(".codex-plugin") || place.Beside(".cursor-plugin")
	return isOthers && !place.Beside(".claude-plugin")
}
