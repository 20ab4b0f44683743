package host

import (
	"path"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var antigravity = dialect(antigravityBase, func(h *Host) {
	h.Dialect = func(file Clues) *Host {
		if path.Base(path.Dir(path.Dir(file.Path))) == "plugins" && path.Base(path.Dir(file.Path)) != ".agents" {
			return antigravityPlugin
		}
		return nil
	}
})

// In a plugin's file, ${NAME} stands for a value that the user fills in.
var antigravityPlugin = dialect(antigravityBase, func(h *Host) {
	h.Vars.Tolerate = []Usage{{model.Braced, model.Launching &^ model.URL, Unknown}}
})

var antigravityBase = Host{
	ID: "antigravity", Name: "Antigravity",
	Version: "CLI 1.5.4", Evidence: "docs", Docs: "https://antigravity.google/docs/mcp",
	Layers: layers(
		inProject(".agents/mcp_config.json"),
		ofUser(home(".gemini/config"), "mcp_config.json").knownBy(3),
		ofUser(home(".gemini/antigravity"), "mcp_config.json").knownBy(3), // where it was before
	),
	Syntax: Syntax{Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.Accepts},
	Layout: Layout{Key: "mcpServers"},
	Picks:  byServerURL,
	Keys: []Key{
		commandKey, argsKey, envKey, cwdKey, key("serverUrl", model.URL), urlKey.readOnly(), headersKey, disabledKey,
		key("disabledTools", model.DenyTools),
		{Path: "enabledTools", Role: model.AllowTools, Doubt: "only the release notes of its command line name that key"},
		seconds("timeoutSeconds", model.CallTimeout).readOnly(),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
	},
	On: Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer},
	Clashes: []Clash{{
		Key: "url", When: func(s *model.Server) bool { return s.Transport.Remote() && s.Node.Get("serverUrl") == nil },
		Message: `the docs of Antigravity call "url" unsupported, though its command line reads it; use "serverUrl"`,
		Title:   `Rename to "serverUrl"`, Repair: rename("serverUrl"),
	}},
	Process: Process{Desktop: true, StartLimit: time.Minute},
}
