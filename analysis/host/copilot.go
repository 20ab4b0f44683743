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

var copilot = dialect(copilotProject, func(h *Host) {
	h.SettingsFile = copilotSettings
	h.Layers = copilotLayers
	h.Manifest = copilotManifest
	h.TakesOver = isCopilotPlugin
	h.Dialect = func(file Clues) *Host {
		switch {
		case IsStandard(file.Root), path.Base(file.Path) == "mcp.json" && isCopilotPlugin(file):
			return agentPlugin
		case file.InManifest || isCopilotPlugin(file):
			return copilotPlugin
		case file.User:
			return copilotUser
		}
		return nil
	}
})

var copilotProject = Host{
	ID: "copilot-cli", Name: "Copilot CLI",
	Version: "1.0.102", Evidence: "ran", Docs: "https://github.com/github/copilot-cli",
	Mentions: copilotMentions,
	AddLines: []AddLine{{Command: "copilot mcp add", Options: usualAddOptions(
		AddOption{Names: "--tools", Key: "tools", Many: true}, AddOption{Names: "--timeout", Key: "timeout"},
	)}},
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
		key("auth.redirectPort", model.CallbackPort),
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
	h.Syntax.Comments = diag.Accepts
	h.Syntax.TrailingCommas = diag.Accepts
	h.Syntax.BOM = diag.Accepts
	h.Layout.Flat = false
	h.On.NoRoot = diag.RejectsFile
})

var (
	copilotSettings = settingsFile(copilotProject, lenientJSON, diag.Unverified)
	copilotManaged  = dialect(*copilotSettings, func(h *Host) {
		h.Syntax = strictJSON
		h.Layout.Definition = "managed"
		h.On.BadServer = diag.RejectsFile
	})
	copilotHome     = movable("COPILOT_HOME", ".copilot")
	copilotTrust    = &Source{In: UserFolder, Folders: copilotHome, Paths: []string{"config.json"}, Reader: copilotSettings}
	copilotSwitches = []*Switch{{Key: "disabledMcpServers", Does: Disables, Match: byName}}
)

var copilotLayers = &Layers{
	Sources: []*Source{
		githubPolicy(copilotManaged, copilotPolicy.byAnyItem, copilotPolicy.byStrictestItem),
		pluginsIn(copilotHome, "installed-plugins", copilotPlugin, Plugins{
			Find: copilotInstalled, Installs: true, Manifests: append(slices.Clone(copilotManifests), claudeManifestPath), Manifest: copilotManifest,
			Files: []string{".mcp.json", ".github/mcp.json", InManifest}, OnlyFirst: true, Standard: agentPlugin,
		}),
		{In: NearestFirst, Paths: []string{".mcp.json", ".github/mcp.json"}, FirstInFolder: true, Creates: ".github/mcp.json", Servers: true},
		ofUser(copilotHome, "mcp-config.json").knownBy(2),
		{In: GitRoot, Paths: inFolders([]string{"settings.local.json", "settings.json"}, ".github/copilot"), Reader: copilotSettings, Switches: copilotSwitches},
		{In: UserFolder, Folders: copilotHome, Paths: []string{"settings.json"}, Reader: copilotSettings, Switches: copilotSwitches},
		copilotTrust,
		unlisted(copilotManifest, append(slices.Clone(copilotManifests), copilotMarketplaces[:2]...)...),
	},
	Trust: &Trust{
		In: copilotTrust, Key: "trustedFolders", Variable: "COPILOT_ALLOW_ALL", Worktrees: true,
		Read: func(folders *syntax.Node) map[string]bool {
			trusted := map[string]bool{}
			for _, folder := range folders.Items() {
				trusted[cleanFolder(folder.Str())] = true
			}
			return trusted
		},
	},
	Unseen: "--plugin-dir and --additional-mcp-config can add servers, which are not listed",
}

// githubPolicy is the administrator's file that Copilot CLI and VS Code both obey.
func githubPolicy(reader *Host, denies, allows func([]*syntax.Node) Picker) *Source {
	return &Source{
		In: UserFolder, Folders: system("etc/github-copilot", "Library/Application Support/GitHubCopilot", "Program Files/GitHubCopilot"),
		Paths: []string{"managed-settings.json"}, Managed: true, General: true, Reader: reader, FailsClosed: reader == copilotManaged,
		Switches: []*Switch{{Key: "deniedMcpServers", Does: Disables, Match: denies}, {Key: "allowedMcpServers", Does: Allows, Match: allows}},
	}
}

var slashedTool = NameForm{Separator: "/", Every: "/*", Unverified: true}

var copilotMentions = []NamePlace{
	{InSettings: true, Path: "disabledMcpServers.*"},
	{In: ".github/agents/*.md", Path: "tools", Form: slashedTool},
}
