package host

import (
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var copilot = dialect(copilotProject, func(h *Host) {
	h.SettingsFile, h.Layers = copilotSettings, copilotLayers
	h.Dialect = func(place Place) *Host {
		if place.User {
			return copilotUser
		}
		return nil
	}
})

var copilotProject = Host{
	ID: "copilot-cli", Name: "Copilot CLI",
	Version: "1.0.102", Evidence: "ran", Docs: "https://github.com/github/copilot-cli",
	Files: []File{
		{Path: ".github/mcp.json", Known: ".github/mcp.json", HiddenBy: ".mcp.json"},
		{Path: "mcp-config.json", Base: "COPILOT_HOME"}, home(".copilot/mcp-config.json").known(".copilot/mcp-config.json"),
	},
	Strays: []Stray{
		{".copilot/mcp.json", diag.Unverified, "~/.copilot/mcp-config.json"},
		{".github/copilot/mcp.json", diag.Unverified, ".github/mcp.json"},
	},
	Syntax: strictJSON,
	Layout: Layout{Key: "mcpServers", Flat: true},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "local", Is: model.Stdio},
		{Type: "http", Is: model.HTTP, Writes: true},
		{Type: "streamable-http", Is: model.HTTP},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: Absent, Has: "command", Is: model.Stdio},
		{Type: Absent, Has: "url", Is: model.HTTP},
	},
	Keys: []Key{
		typeKey, commandKey, {Path: "args", Role: model.Args, Always: true}, envKey, cwdKey, urlKey, headersKey, disabledKey,
		milliseconds("timeout", model.CallTimeout), milliseconds("timeout", model.StartupTimeout),
		{Path: "tools", Role: model.AllowTools, Always: true}, key("excludeTools", model.DenyTools),
		key("oauthClientId", model.ClientID), {Path: "oauthScopes", Role: model.Scopes, Needs: model.ClientID},
		key("oauth.clientId", model.ClientID).readOnly(), key("oauth.callbackPort", model.CallbackPort).readOnly(),
	},
	Vars: Vars{
		Expand:    []Usage{{dollarForms, model.Launching, AsWritten}, {model.Tilde, model.Cwd, Unknown}},
		Misread:   []Usage{{dollarForms | model.Nested, model.AnyRole, Unknown}},
		Otherwise: AsWritten,
		WholeName: model.Env,
	},
	On: Effects{
		BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts,
		UnknownKey: diag.Ignores,
	},
	Clashes: []Clash{{
		Key: "oauth", When: always, Note: true, Message: `"oauth" is deprecated, and Copilot CLI warns of it; use "oauthClientId" and "auth.redirectPort"`,
	}},
	Names: Names{Effect: diag.SkipsServer, Fault: func(name string) string {
		if strings.Contains("/"+name+"/", "//") || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7f || r == '}' }) {
			return `must not be empty, hold "}" or a control character, or have a leading, trailing or doubled "/"`
		}
		return ""
	}},
	URLs: URLs{Latin1Headers: true, Validated: true, ParsedFirst: diag.SkipsServer, PortVariable: true},
	Tools: Tools{
		Name: "{server}-{tool}", Matching: ExactOrStar,
		Server: func(name string) string { return strings.ReplaceAll(name, " ", "-") },
	},
	Process: Process{Start: Directly, StartLimit: 30 * time.Second},
}

var copilotUser = dialect(copilotProject, func(h *Host) {
	h.Syntax.Comments, h.Syntax.TrailingCommas, h.Syntax.BOM = diag.Accepts, diag.Accepts, diag.Accepts
	h.Layout.Flat = false
	h.On.NoRoot = diag.RejectsFile
})
