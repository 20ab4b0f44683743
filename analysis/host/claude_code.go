package host

import (
	"path"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var claudeCode = dialect(claudeProject, func(h *Host) {
	h.Manifest = claudeManifest
	h.Dialect, h.SettingsFile, h.Layers = claudeDialect, claudeSettings, claudeLayers
})

var claudeProject = Host{
	ID: "claude-code", Name: "Claude Code", Main: true,
	Version: "2.1.358", Evidence: "ran", Docs: "https://code.claude.com/docs/en/mcp",
	Files: []File{project(".mcp.json"), {Path: ".claude.json", Base: "CLAUDE_CONFIG_DIR"}, home(".claude.json").known(".claude.json")},
	Strays: []Stray{
		{".claude/mcp.json", diag.LoadsNothing, claudePlaces},
		{".claude/.mcp.json", diag.LoadsNothing, claudePlaces},
	},
	Syntax: Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.Accepts, Empty: diag.Accepts, Blank: diag.Accepts},
	Layout: Layout{Key: "mcpServers"},
	Picks: []Pick{
		{Type: Absent, Has: "command", Is: model.Stdio, Writes: true},
		{Type: "stdio", Is: model.Stdio},
		{Type: "http", Is: model.HTTP, Fallback: true, Writes: true},
		{Type: "streamable-http", Is: model.HTTP, Fallback: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: "ws", Is: model.WebSocket, Variant: "ws", Writes: true},
	},
	Keys: usualKeys(
		key("headersHelper", model.HeadersHelper), milliseconds("timeout", model.CallTimeout),
		key("oauth.clientId", model.ClientID), key("oauth.callbackPort", model.CallbackPort),
		Key{Path: "oauth.scopes", Role: model.Scopes, Joined: true},
	),
	Secrets: SecretStore{SettingsEnv, ".claude/settings.local.json"},
	Vars: Vars{
		Expand:         []Usage{{model.Braced | model.BracedDefault, model.Launching, AsWritten}},
		Otherwise:      AsWritten,
		Project:        "${CLAUDE_PROJECT_DIR:-.}",
		Twice:          model.Headers,
		KeysVerified:   true,
		WithheldInArgs: []string{"CLAUDE_CODE_OAUTH_TOKEN"},
		// Found by trial, so not complete.
		Withheld: strings.Fields(`ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_FOUNDRY_API_KEY
			ANTHROPIC_FOUNDRY_AUTH_TOKEN ANTHROPIC_IDENTITY_TOKEN CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_OAUTH_REFRESH_TOKEN
			MCP_CLIENT_SECRET AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_BEARER_TOKEN_BEDROCK GOOGLE_APPLICATION_CREDENTIALS
			AZURE_CLIENT_SECRET MSI_SECRET NPM_TOKEN NODE_AUTH_TOKEN PYPI_TOKEN TWINE_PASSWORD PIP_INDEX_URL PIP_EXTRA_INDEX_URL
			UV_INDEX_URL CARGO_REGISTRY_TOKEN CARGO_REGISTRIES_*_TOKEN CONAN_PASSWORD VAULT_TOKEN ACTIONS_RUNTIME_TOKEN
			SLACK_WEBHOOK_URL DISCORD_WEBHOOK_URL HTTP_PROXY HTTPS_PROXY ALL_PROXY OTEL_*`),
	},
	On: Effects{
		BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.RejectsFile,
		UnknownKey: diag.Ignores, TimeoutFloor: time.Second,
	},
	Names: Names{Fault: claudeReserved, Effect: diag.SkipsServer, Fold: toolPrefix},
	URLs:  URLs{Latin1Headers: true, EmptyIsOpen: true, BareLocalhost: true, LooseSlashes: true},
	Tools: Tools{Name: "mcp__{server}__{tool}", Keep: "_-", MaxLength: 128},
	Process: Process{
		Start:      Directly,
		StartLimit: 30 * time.Second, StartLimitVariable: "MCP_TIMEOUT", ProjectVariable: "CLAUDE_PROJECT_DIR",
		Helper: Helper{NameVariable: "CLAUDE_CODE_MCP_SERVER_NAME", URLVariable: "CLAUDE_CODE_MCP_SERVER_URL", NoSecrets: true},
		Client: Client{
			Protocol: "2026-07-28", ChecksHandshake: true, DropsInvalidTools: true, RepairsTools: true,
			EndsAtRepeatedCursor: true, LogsInOnAny403: true,
		},
		SkipsLogin: func(s *model.Server) bool {
			return slices.ContainsFunc(s.Values(model.Headers), func(v model.Value) bool { return strings.EqualFold(v.Name, "Authorization") })
		},
	},
}

const claudePlaces = ".mcp.json in the project root, or ~/.claude.json"

var claudeUser = dialect(claudeProject, func(h *Host) {
	h.Layout.Shared = true
	h.Process.Helper.NoSecrets = false
	h.On.NoRoot = diag.Accepts
	h.Layout.Entries = func(root *syntax.Node) []*syntax.Node {
		entries := slices.Collect(root.Get("mcpServers").Members())
		for folder := range root.Get("projects").Members() {
			entries = slices.AppendSeq(entries, folder.Get("mcpServers").Members())
		}
		return entries
	}
})

func claudeDialect(place Place) *Host {
	if path.Base(place.Path) == ".claude.json" {
		return claudeUser
	}
	if place.InManifest || strings.Contains(place.Path, "plugins/") || place.Beside(".claude-plugin") {
		return claudePlugin
	}
	return nil
}

func claudeReserved(name string) string {
	switch name {
	case "workspace", "computer-use", "claude-in-chrome", "Claude in Chrome", "claude-code-remote", "claude-device",
		"remote-devices", "webagent", "hearthbot", "__proto__",
		"Claude Preview", "Claude_Preview", "Claude.Preview", "Claude Browser", "Claude_Browser", "Claude.Browser":
		return "is reserved"
	}
	return ""
}
