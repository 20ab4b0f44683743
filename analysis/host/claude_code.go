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
	h.Dialect = claudeDialect
	h.SettingsFile = claudeSettings
	h.Layers = claudeLayers
})

var claudeProject = Host{
	ID: "claude-code", Name: "Claude Code", Main: true,
	Version: "2.1.358", Evidence: "ran", Docs: "https://code.claude.com/docs/en/mcp",
	Mentions: claudeMentions, AddLines: claudeAddLines,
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

var claudePlugin = dialect(claudeProject, func(h *Host) {
	h.Syntax.BOM = diag.LoadsNothing
	h.Layout.Flat = true
	h.Vars.OwnFolder = "CLAUDE_PLUGIN_ROOT"
	h.Vars.OwnNames = []string{"CLAUDE_PLUGIN_DATA"}
	h.Secrets = SecretStore{}
	h.On.NoRoot = diag.Accepts
	h.Names = Names{Fold: toolPrefix} // the plugin's name goes before the server's
	h.Vars.Expand = []Usage{{model.Braced | model.BracedDefault | model.Plugin, model.Launching, AsWritten}}
})

var claudeManifest = dialect(*claudePlugin, func(h *Host) {
	h.Strays = nil
	h.Syntax.BOM = diag.Unverified
	h.Layout = manifestLayout
})

var claudeSettings = settingsFile(claudeProject, claudeProject.Syntax, diag.RejectsFile)

func claudeDialect(file Clues) *Host {
	if path.Base(file.Path) == ".claude.json" {
		return claudeUser
	}
	if file.InManifest || strings.Contains(file.Path, "plugins/") || file.Beside(".claude-plugin") {
		return claudePlugin
	}
	return nil
}

var claudeReserved = refuses("is reserved",
	"workspace", "computer-use", "claude-in-chrome", "Claude in Chrome", "claude-code-remote", "claude-device",
	"remote-devices", "webagent", "hearthbot", "__proto__",
	"Claude Preview", "Claude_Preview", "Claude.Preview", "Claude Browser", "Claude_Browser", "Claude.Browser",
)

var claudeLayers = &Layers{
	Sources: []*Source{
		{In: UserFolder, Folders: claudeManaged, Paths: []string{"managed-mcp.json"}, Managed: true, Servers: true, Exclusive: true},
		{
			In: UserFolder, Folders: claudeManaged, Paths: claudeManagedFiles, Managed: true, Reader: claudeManagedSettings, Fatal: true, Env: "env",
			Switches: append([]*Switch{{Key: "allowManagedMcpServersOnly", Does: LocksAllows}, claudePluginsOnly}, claudeSwitches...),
		},
		{In: UserFolder, Folders: claudeManaged, Paths: claudeManagedFiles, Managed: true, Reader: claudeManagedServers, Servers: true},
		claudeSettingsIn(GitRoot, nil, ".claude/settings.local.json"),
		claudeSettingsIn(StartFolder, nil, ".claude/settings.local.json", ".claude/settings.json"),
		{
			In: UserFolder, Folders: claudeState.Folders, Paths: claudeState.Paths, ByProject: "projects", Servers: true, Fatal: true,
			Switches: append([]*Switch{{Key: "disabledMcpServers", Does: Disables, Match: byName, Undo: "enable it with /mcp"}}, claudeApprovals...),
		},
		claudeSettingsIn(UserFolder, claudeHome, "settings.json"),
		{In: NearestFirst, Paths: []string{".mcp.json"}, Creates: ".mcp.json", Servers: true, NeedsApproval: true},
		claudeState,
		claudePlugins(claudeHome, "plugins", Plugins{Find: claudeInstalled, Installs: true}),
		claudePlugins(claudeHome, "skills", Plugins{Find: claudeAmongSkills}),
		claudePlugins(nil, ".claude/skills", Plugins{Find: claudeAmongSkills}),
		unlisted(claudeManifest, claudeManifestPath, claudeMarketplacePath),
	},
	Reach: Top, BeatsShell: true,
	Trust: &Trust{In: claudeState, Key: "projects", Covers: ToRepository, ForAll: true, Read: func(projects *syntax.Node) map[string]bool {
		trusted := map[string]bool{}
		for folder := range projects.Members() {
			if folder.Get("hasTrustDialogAccepted").IsTrue() {
				trusted[folder.Key] = true
			}
		}
		return trusted
	}},
	Unseen: "Account connectors, --plugin-dir and --mcp-config can add servers, which are not listed",
}

func claudePlugins(folders []Folder, name string, plugins Plugins) *Source {
	plugins.Manifests = []string{claudeManifestPath}
	plugins.Manifest = claudeManifest
	plugins.StrictManifest = true
	plugins.Files = []string{InManifest, ".mcp.json"}
	plugins.Qualifies = true
	source := pluginsIn(folders, name, claudePlugin, plugins)
	source.NeedsApproval = folders == nil
	return source
}

func claudeSettingsIn(where Where, folders []Folder, names ...string) *Source {
	return &Source{In: where, Folders: folders, Paths: names, Reader: claudeSettings, Switches: claudeSwitches, Env: "env"}
}

var (
	claudeHome    = movable("CLAUDE_CONFIG_DIR", ".claude")
	claudeManaged = system("etc/claude-code", "Library/Application Support/ClaudeCode", "Program Files/ClaudeCode")
	claudeState   = &Source{
		In: UserFolder, Folders: movable("CLAUDE_CONFIG_DIR", ""), Paths: []string{".claude.json"}, Creates: ".claude.json", KnownBy: 1,
		Servers: true, Fatal: true, Env: "env",
	}
	claudeManagedServers = dialect(claudeProject, func(h *Host) {
		h.Layout.Key = "managedMcpServers"
		h.Layout.Shared = true
		h.On.NoRoot = claudeUser.On.NoRoot
		const message = `"managedMcpServers" takes only servers with an https URL`
		isPlain := func(s *model.Server) bool { return strings.HasPrefix(s.Text(model.URL), "http:") }
		h.Clashes = []Clash{
			{Key: "command", When: always, Effect: diag.SkipsServer, Message: message}, {Key: "url", When: isPlain, Effect: diag.SkipsServer, Message: message},
		}
	})
	claudeManagedFiles = []string{"managed-settings.d/*.json", "managed-settings.json"}
	// One wrong value does not void these files, as it does other settings.
	claudeManagedSettings = dialect(*plainFile, func(h *Host) {
		h.Name = claudeProject.Name
		h.Syntax = claudeProject.Syntax
	})

	claudeApprovals = []*Switch{
		{Key: "enableAllProjectMcpServers", Does: ApprovesAll},
		{Key: "enabledMcpjsonServers", Does: Approves, Match: byName},
		{Key: "disabledMcpjsonServers", Does: Rejects, Match: func(items []*syntax.Node) Picker {
			return index(items, func(item *syntax.Node) string { return toolPrefix(item.Str()) }, toolPrefix)
		}},
	}
	claudeSwitches = append([]*Switch{
		{Key: "deniedMcpServers", Does: Disables, Match: claudePolicy.byAnyItem},
		{Key: "allowedMcpServers", Does: Allows, Match: claudePolicy.byStrictestItem, AnyValue: true, Spares: func(s Subject) bool { return s.Managed }},
	}, claudeApprovals...)
	claudePluginsOnly = &Switch{
		Key: "strictPluginOnlyCustomization", Does: Disables, AnyValue: true, Spares: func(s Subject) bool { return s.Managed || s.Plugin != "" },
		Match: func(items []*syntax.Node) Picker {
			locked := firstItem(items, func(item *syntax.Node) bool { return item.IsTrue() || item.Str() == "mcp" })
			return func(Subject) *syntax.Node { return locked }
		},
	}
)

var (
	claudeAllowed = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_-", Alone: true}
	claudeTool    = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_-", Alone: true, Stem: true}
	claudeMatcher = NameForm{Before: "mcp__", Separator: "__", Every: "__.*", Keep: "_-", Stem: true, Regexp: true}
)

var claudeMentions = []NamePlace{
	{InSettings: true, Path: "enabledMcpjsonServers.*", Approves: true},
	{InSettings: true, Path: "disabledMcpjsonServers.*", Form: NameForm{Keep: "_-", Either: true}},
	{InSettings: true, Path: "allowedMcpServers.*.serverName"},
	{InSettings: true, Path: "deniedMcpServers.*.serverName"},
	{InSettings: true, Path: "permissions.allow.*", Approves: true, Form: claudeAllowed},
	{InSettings: true, Path: "permissions.ask.*", Form: claudeTool},
	{InSettings: true, Path: "permissions.deny.*", Denies: true, Form: claudeTool},
	{InSettings: true, Path: "hooks.*.*.matcher", Form: claudeMatcher},
	{In: ".claude/agents/**/*.md", Path: "tools", Form: claudeTool},
	{In: ".claude/agents/**/*.md", Path: "disallowedTools", Form: claudeTool},
	{In: ".claude/agents/**/*.md", Path: "mcpServers"},
	{In: ".claude/{skills/*/SKILL.md,commands/**/*.md}", Path: "allowed-tools", Form: claudeTool},
}

var claudeAddLines = []AddLine{
	{Command: "claude mcp add", Options: []AddOption{
		scopeOption, claudeSecretOption, {Names: "--web", Switch: true}, {Names: "-t --transport", Key: "type"},
		{Names: "-e --env", Key: "env", Many: true}, {Names: "-H --header", Key: "headers", Many: true},
		{Names: "--client-id", Key: "oauth.clientId"}, {Names: "--callback-port", Key: "oauth.callbackPort"},
	}},
	{Command: "claude mcp add-json", JSON: true, Options: []AddOption{scopeOption, claudeSecretOption}},
}

// Claude Code asks for the secret, and keeps it outside the config.
var claudeSecretOption = AddOption{Names: "--client-secret", Switch: true}
