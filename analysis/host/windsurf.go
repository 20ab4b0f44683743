package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var windsurf = &Host{
	ID: "windsurf", Name: "Windsurf",
	Version: "2026", Evidence: "docs", Docs: "https://docs.devin.ai/desktop/cascade/mcp",
	Files: []File{
		home(".codeium/windsurf/mcp_config.json").known(".codeium/windsurf/mcp_config.json"),
		{Path: "devin/mcp_config.json", Base: "XDG_CONFIG_HOME", OS: "unix"},
		{Path: ".config/devin/mcp_config.json", Base: "HOME", OS: "unix", Known: "devin/mcp_config.json"},
		{Path: "devin/mcp_config.json", Base: "APPDATA", OS: "windows"},
		project(".devin/mcp_config.json"), project(".devin/mcp_config.local.json"),
	},
	Strays: []Stray{{".windsurf/mcp.json", diag.Unverified, windsurfPlaces}, {".windsurf/mcp_config.json", diag.Unverified, windsurfPlaces}},
	Layout: Layout{Key: "mcpServers"},
	Picks: []Pick{
		{Has: "command", Is: model.Stdio, Writes: true},
		{Has: "serverUrl", Is: model.HTTP, Fallback: true, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true},
	},
	Keys: []Key{
		commandKey, argsKey, envKey, key("serverUrl", model.URL), urlKey, headersKey,
		key("disabledTools", model.DenyTools), disabledKey.readOnly(),
		key("oauthClientId", model.ClientID).readOnly(), key("oauthClientSecret", model.ClientSecret).readOnly(),
	},
	Vars: Vars{Expand: []Usage{{model.EnvColon, model.Launching, Empty}, {model.DollarFile, model.Launching, AsWritten}}},
}

const windsurfPlaces = "~/.codeium/windsurf/mcp_config.json, or .devin/mcp_config.json"
