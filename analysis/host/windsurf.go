package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var windsurf = &Host{
	ID: "windsurf", Name: "Windsurf",
	Version: "2026", Evidence: "docs", Docs: "https://docs.devin.ai/desktop/cascade/mcp",
	Layers: layers(
		&Source{Paths: []string{".devin/mcp_config.json", ".devin/mcp_config.local.json"}, Servers: true, Unordered: true},
		ofUser(home(".codeium/windsurf"), "mcp_config.json").knownBy(3),
		ofUser(devinFolders, "mcp_config.json").knownBy(2),
	),
	Strays: []Stray{{".windsurf/mcp.json", diag.Unverified, windsurfPlaces}, {".windsurf/mcp_config.json", diag.Unverified, windsurfPlaces}},
	Layout: Layout{Key: "mcpServers"},
	Picks:  byServerURL,
	Keys: []Key{
		commandKey, argsKey, envKey, key("serverUrl", model.URL), urlKey, headersKey,
		key("disabledTools", model.DenyTools), disabledKey.readOnly(),
		key("oauthClientId", model.ClientID).readOnly(), key("oauthClientSecret", model.ClientSecret).readOnly(),
	},
	Vars:    Vars{Expand: []Usage{{model.EnvColon, model.Launching, Empty}, {model.DollarFile, model.Launching, AsWritten}}},
	Process: Process{Desktop: true},
}

const windsurfPlaces = "~/.codeium/windsurf/mcp_config.json, or .devin/mcp_config.json"

var devinFolders = []Folder{
	{Base: "XDG_CONFIG_HOME", Path: "devin", OS: "unix"},
	{Base: "HOME", Path: ".config/devin", OS: "unix"},
	{Base: "APPDATA", Path: "devin", OS: "windows"},
}
