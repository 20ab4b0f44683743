package host

import "mcpconf/analysis/model"

var kiro = &Host{
	ID: "kiro", Name: "Kiro",
	Version: "2026", Evidence: "docs", Docs: "https://kiro.dev/docs/mcp/configuration",
	Layers: layers(inProject(".kiro/settings/mcp.json"), ofUser(home(".kiro/settings"), "mcp.json")),
	Links:  []string{"kiro://kiro.mcp/add", "https://kiro.dev/launch/mcp/add"},
	Layout: Layout{Key: "mcpServers"},
	Picks: []Pick{
		byPresence[0], byPresence[1],
		// These may override part of an entry in the user's file.
		{Has: "disabled", Variant: "switch"}, {Has: "disabledTools", Variant: "switch"}, {Has: "autoApprove", Variant: "switch"},
		{Type: "registry", Has: "type", Variant: "switch"},
	},
	Keys: []Key{
		typeKey, commandKey, {Path: "args", Role: model.Args, Always: true}, envKey, urlKey, headersKey, disabledKey,
		key("autoApprove", model.Approve), key("disabledTools", model.DenyTools), milliseconds("timeout", model.CallTimeout),
	},
	Vars:    Vars{Expand: []Usage{{model.Braced, model.Env | model.Headers, AsWritten}}},
	URLs:    URLs{SecureOnly: true},
	Process: Process{Desktop: true},
}
