package host

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

// Generic reads a file whose host is not known. It takes every host's spellings, so only what is wrong in all of them is reported.
var Generic = &Host{
	ID: "generic", Name: "any host", Docs: "https://modelcontextprotocol.io",
	TakesOver: isOtherToolsFile,
	Syntax:    lenientJSON,
	Layout: Layout{
		Key: "mcpServers", Other: []string{"servers", "mcp.servers", "mcp", "context_servers", "mcp_servers"},
		Flat: true, Shared: true, Inputs: "inputs",
	},
	Picks: []Pick{
		{Has: "command", Is: model.Stdio, Writes: true},
		{Has: "transport.command", Is: model.Stdio},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: "ws", Is: model.WebSocket},
		{Type: "websocket", Is: model.WebSocket},
		{Type: "http", Has: "url", Is: model.HTTP, Fallback: true, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true},
		{Has: "serverUrl", Is: model.HTTP, Fallback: true},
		{Has: "httpUrl", Is: model.HTTP},
		{Has: "transport.url", Is: model.HTTP, Fallback: true},
		{Has: "enabled", Variant: "stdio"}, {Has: "disabled", Variant: "stdio"}, {Has: "settings", Variant: "stdio"},
	},
	Keys: []Key{
		typeKey, key("transport.type", model.Type), key("transport", model.Type),
		commandKey, key("transport.command", model.Command), argsKey, key("transport.args", model.Args),
		envKey, key("environment", model.Env), key("transport.env", model.Env), envFileKey, cwdKey,
		urlKey, key("serverUrl", model.URL), key("httpUrl", model.URL), key("transport.url", model.URL),
		headersKey, key("transport.headers", model.Headers), enabledKey, disabledKey, key("description", model.Description),
		key("disabledTools", model.DenyTools), key("excludeTools", model.DenyTools), key("includeTools", model.AllowTools),
		key("enabledTools", model.AllowTools), key("autoApprove", model.Approve), key("alwaysAllow", model.Approve),
	},
	Vars: Vars{
		Expand:   []Usage{{dollarForms | vscodeForms | model.Curly | model.CurlyFile | model.DollarFile | model.Plugin, model.AnyRole, Unknown}},
		Tolerate: []Usage{{model.AnyForm, model.AnyRole, Unknown}},
	},
	On:   Effects{BadServer: diag.Unusable, NonObject: diag.Accepts, NoRoot: diag.Accepts, UnknownKey: diag.Accepts},
	URLs: URLs{Schemes: []string{"ws", "wss", "unix", "pipe", "grpc"}, EmptyIsOpen: true},
}

// Settings reads mcpconf's own settings, so that they are checked and completed like any other file.
var Settings = &Host{
	ID: "mcpconf", Name: "mcpconf",
	Layers:   layers(inProject(".mcpconf.json")),
	Mentions: []NamePlace{{Path: "ignore.*.server"}, {Path: "sync.except.*.*"}, {Path: "sync.unfiltered.*.*"}},
	Syntax:   lenientJSON,
	Layout:   Layout{Shape: None},
	On:       Effects{BadServer: diag.Ignores, NoRoot: diag.Accepts, UnknownKey: diag.Ignores, NamesUnknownKeys: true},
}

var otherToolsFolders = []string{"/.warp/", "/.codex/plugins/", "/.cursor/plugins/", "/.grok/plugins/"}

// isOtherToolsFile reports whether a file with Claude Code's name is in another tool's plugin or folder, and has that tool's keys.
func isOtherToolsFile(file Clues) bool {
	if path.Base(file.Path) != ".mcp.json" {
		return false
	}
	rooted := "/" + file.Path
	isInside := slices.ContainsFunc(otherToolsFolders, func(folder string) bool { return strings.Contains(rooted, folder) })
	isOthers := isInside || file.Beside(".codex-plugin") || file.Beside(".cursor-plugin")
	return isOthers && !file.Beside(".claude-plugin")
}
