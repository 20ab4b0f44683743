package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var cline = &Host{
	ID: "cline", Name: "Cline",
	Version: "4.1.13", Evidence: "source", Docs: "https://github.com/cline/cline",
	Layers: layers(
		ofUser(clineSettings, "cline_mcp_settings.json").knownBy(1),
		ofUser(appData("Code/User/globalStorage/saoudrizwan.claude-dev/settings"), "cline_mcp_settings.json"),
	),
	Strays: []Stray{{".cline/mcp.json", diag.Unverified, "~/.cline/data/settings/cline_mcp_settings.json"}},
	Syntax: Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile, Empty: diag.Accepts, Blank: diag.Accepts},
	Layout: Layout{Key: "mcpServers", MayBeEmpty: true},
	Picks: []Pick{
		{Type: "stdio", Has: "transport.type", Is: model.Stdio, Variant: "nested"},
		{Type: "streamableHttp", Has: "transport.type", Is: model.HTTP, Variant: "nested"},
		{Type: "sse", Has: "transport.type", Is: model.SSE, Variant: "nested"},
		{Has: "transport.url", Is: model.HTTP, Variant: "nested"},
		{Has: "transport.command", Is: model.Stdio, Variant: "nested"},
		{Type: Absent, Has: "command", Is: model.Stdio, Writes: true},
		{Type: "stdio", Is: model.Stdio},
		{Type: "streamableHttp", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: Absent, Has: "url", Is: model.SSE},
	},
	Keys: usualKeys(
		key("transport.type", model.Type).readOnly(), key("transport.command", model.Command).readOnly(),
		key("transport.args", model.Args).readOnly(), key("transport.env", model.Env).readOnly(), key("transport.cwd", model.Cwd).readOnly(),
		key("transport.url", model.URL).readOnly(), key("transport.headers", model.Headers).readOnly(),
		cwdKey, disabledKey, key("autoApprove", model.Approve), seconds("timeout", model.CallTimeout),
	),
	Vars: Vars{Expand: []Usage{{model.EnvColon, model.AnyRole, AsWritten}}, Otherwise: AsWritten},
	On: Effects{
		BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.RejectsFile,
		UnknownKey: diag.Ignores, TimeoutCeiling: time.Hour,
	},
	URLs:    URLs{Validated: true},
	Tools:   Tools{Name: "{server}__{tool}"}, // in its command line
	Process: Process{Desktop: true, Inherits: InheritsBasics},
}

var clineSettings = []Folder{
	{Base: "CLINE_DATA_DIR", Path: "settings"},
	{Base: "CLINE_DIR", Path: "data/settings"},
	{Base: "HOME", Path: ".cline/data/settings"},
}
