package host

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var (
	opencodeNames     = []string{"opencode.jsonc", "opencode.json"}
	opencodeInFolder  = []string{".opencode/opencode.jsonc", ".opencode/opencode.json"}
	opencodeManaged   = system("etc/opencode", "Library/Application Support/opencode", "ProgramData/opencode")
	opencodeConfigDir = []File{{Base: "OPENCODE_CONFIG_DIR"}}
	opencodeUser      = configHome("opencode")
)

var opencode1Layers = &Layers{
	Sources: withServers(Source{Fatal: true},
		&Source{In: UserFolder, Folders: opencodeManaged, Paths: opencodeNames},
		&Source{In: Variable, Paths: []string{"OPENCODE_CONFIG_CONTENT"}},
		&Source{In: UserFolder, Folders: opencodeConfigDir, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: []File{home(".opencode")}, Paths: opencodeNames},
		&Source{In: OutermostFirst, Paths: opencodeInFolder},
		&Source{In: NearestFirst, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: []File{{Base: "OPENCODE_CONFIG"}}, Paths: []string{""}},
		&Source{In: UserFolder, Folders: opencodeUser, Paths: append(opencodeNames[:2:2], "config.json")},
	),
	Merge: ValidateThenMerge, Reach: RepositoryOrTop, NoProject: "OPENCODE_DISABLE_PROJECT_CONFIG",
}

var opencode2Layers = &Layers{
	Sources: withServers(Source{Switches: []*Switch{{Key: "policies", Does: Disables, Match: denyingPolicy}}},
		&Source{In: UserFolder, Folders: opencodeManaged, Paths: opencodeNames},
		&Source{In: Variable, Paths: []string{"OPENCODE_CONFIG_CONTENT"}},
		&Source{In: NearestFirst, Paths: opencodeInFolder},
		&Source{In: NearestFirst, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: []File{{Base: "OPENCODE_CONFIG"}}, Paths: []string{""}},
		&Source{In: UserFolder, Folders: slices.Concat(opencodeConfigDir, opencodeUser), Paths: opencodeNames},
	),
	IgnoresPartial: true, Reach: Top, NoProject: "OPENCODE_DISABLE_PROJECT_CONFIG",
}

// denyingPolicy goes by the last policy that matches, so here the user's file beats the project's.
func denyingPolicy(policies []*syntax.Node) Picker {
	return func(s Subject) *syntax.Node {
		for _, policy := range slices.Backward(policies) {
			if policy.Get("action").Str() != "mcp.use" || !globMatches(policy.Get("resource").Str(), s.Name) {
				continue
			}
			switch policy.Get("effect").Str() {
			case "deny":
				return policy
			case "allow":
				return nil
			}
		}
		return nil
	}
}

// withServers makes sources that define servers, and that are alike in what they do with faults and switches.
func withServers(like Source, sources ...*Source) []*Source {
	for _, source := range sources {
		source.Servers, source.Fatal, source.Switches = true, like.Fatal, like.Switches
	}
	return sources
}

var (
	codexHome   = movable("CODEX_HOME", ".codex")
	codexSystem = system("etc/codex", "etc/codex", "")
	codexConfig = &Source{In: UserFolder, Folders: codexHome, Paths: []string{"config.toml"}}
	codexPolicy = dialect(*plainFile, func(h *Host) { h.Syntax = codexUser.Syntax })
)

var codexLayers = &Layers{
	Sources: append(withServers(Source{Fatal: true},
		&Source{In: UserFolder, Folders: codexSystem, Paths: []string{"managed_config.toml"}, Reader: &codexUser},
		&Source{In: NearestFirst, Paths: []string{".codex/config.toml"}},
		codexConfig,
		&Source{In: UserFolder, Folders: codexSystem, Paths: []string{"config.toml"}, Reader: &codexUser},
	), &Source{
		In: UserFolder, Folders: codexSystem, Paths: []string{"requirements.toml"}, Reader: codexPolicy,
		Switches: []*Switch{{Key: "mcp_servers", Does: Allows, Match: byIdentity}},
	}),
	Merge: MergeThenValidate, RootMarkers: "project_root_markers",
	Trust: &Trust{In: codexConfig, Key: "projects", Covers: RootOnly, Read: func(projects *syntax.Node) map[string]bool {
		trusted := map[string]bool{}
		for folder := range projects.Members() {
			if level := folder.Get("trust_level"); level != nil {
				trusted[strings.ReplaceAll(folder.Key, `\`, "/")] = level.Str() == "trusted"
			}
		}
		return trusted
	}},
	EnvFiles: []*Source{{In: UserFolder, Folders: codexHome, Paths: []string{".env"}}}, BeatsShell: true,
	Unseen: "A profile that is chosen with -p can change this",
}

func byIdentity(items []*syntax.Node) Picker {
	named := index(items, func(item *syntax.Node) string { return item.Key }, exactly)
	return func(s Subject) *syntax.Node {
		key, target := "url", s.URL
		if len(s.Command) > 0 {
			key, target = "command", s.Command[0]
		}
		if item := named(s); item.Get("identity", key).Str() == target {
			return item
		}
		return nil
	}
}

var (
	geminiHome   = []File{{Base: "GEMINI_CLI_HOME", Path: ".gemini"}, home(".gemini")}
	geminiTrust  = &Source{In: UserFolder, Folders: geminiHome, Paths: []string{"trustedFolders.json"}, Reader: plainFile}
	geminiSystem = system("etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli")
)

var geminiLayers = &Layers{
	Sources: append(withServers(Source{Fatal: true, Switches: []*Switch{
		{Key: "mcp.excluded", Does: Disables, Match: byName}, {Key: "mcp.allowed", Does: Restricts, Match: byName},
	}},
		geminiSystemFile("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
		&Source{In: StartFolder, Paths: []string{".gemini/settings.json"}},
		&Source{In: UserFolder, Folders: geminiHome, Paths: []string{"settings.json"}},
		geminiSystemFile("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
	),
		&Source{In: UserFolder, Folders: geminiHome, Paths: []string{"extensions/*/gemini-extension.json"}, Servers: true},
		&Source{In: UserFolder, Folders: geminiHome, Paths: []string{"mcp-server-enablement.json"}, Reader: plainFile, Switches: []*Switch{{
			Does: Disables, Undo: `run "gemini mcp enable" with its name`, Match: byEnablement,
		}}},
		geminiTrust,
	),
	Reach: Top,
	Trust: &Trust{
		In: geminiTrust, Read: geminiTrusted,
		ForAll: true, Variable: "GEMINI_CLI_TRUST_WORKSPACE", Setting: "security.folderTrust.enabled",
	},
	EnvFiles: []*Source{
		{In: NearestFirst, Paths: []string{".gemini/.env", ".env"}},
		{In: UserFolder, Folders: movable("GEMINI_CLI_HOME", ""), Paths: []string{".gemini/.env", ".env"}},
	},
}

func byEnablement(items []*syntax.Node) Picker {
	return index(items, func(item *syntax.Node) string {
		if enabled := item.Get("enabled"); enabled.Is(syntax.Bool) && !enabled.IsTrue() {
			return item.Key
		}
		return ""
	}, strings.ToLower)
}

func geminiSystemFile(variable, name string) *Source {
	places := []File{{Base: variable}}
	for _, folder := range geminiSystem {
		folder.Path += "/" + name
		places = append(places, folder)
	}
	return &Source{In: UserFolder, Folders: places, Paths: []string{""}}
}

func geminiTrusted(root *syntax.Node) map[string]bool {
	trusted := map[string]bool{}
	for folder := range root.Members() {
		if level := folder.Str(); level == "TRUST_FOLDER" || level == "DO_NOT_TRUST" {
			trusted[cleanFolder(folder.Key)] = level == "TRUST_FOLDER"
		}
	}
	for folder := range root.Members() { // the longer path wins
		if folder.Str() == "TRUST_PARENT" {
			trusted[path.Dir(cleanFolder(folder.Key))] = true
		}
	}
	return trusted
}

func cleanFolder(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

var (
	copilotHome     = movable("COPILOT_HOME", ".copilot")
	copilotTrust    = &Source{In: UserFolder, Folders: copilotHome, Paths: []string{"config.json"}}
	copilotSwitches = []*Switch{{Key: "disabledMcpServers", Does: Disables, Match: byName}}
)

var copilotLayers = &Layers{
	Sources: []*Source{
		{
			In: UserFolder, Folders: system("etc/github-copilot", "", ""), Paths: []string{"managed-settings.json"}, Reader: plainFile,
			Switches: []*Switch{{Key: "deniedMcpServers", Does: Disables, Match: byServerName}},
		},
		{In: NearestFirst, Paths: []string{".mcp.json", ".github/mcp.json"}, Servers: true},
		{In: UserFolder, Folders: copilotHome, Paths: []string{"mcp-config.json"}, Servers: true},
		{In: GitRoot, Paths: []string{".github/copilot/settings.local.json", ".github/copilot/settings.json"}, Switches: copilotSwitches},
		{In: UserFolder, Folders: copilotHome, Paths: []string{"settings.json"}, Switches: copilotSwitches},
		copilotTrust,
	},
	Trust: &Trust{
		In: copilotTrust, Key: "trustedFolders", Variable: "COPILOT_ALLOW_ALL",
		Read: func(folders *syntax.Node) map[string]bool {
			trusted := map[string]bool{}
			for _, folder := range folders.Items() {
				trusted[cleanFolder(folder.Str())] = true
			}
			return trusted
		},
	},
	Unseen: "Plugins and --additional-mcp-config can add servers, which are not listed",
}

var vscodeLayers = &Layers{
	Sources: []*Source{
		projectFiles, {In: StartFolder, Paths: []string{".mcp.json"}, Reader: vscodePortable, Servers: true}, userFiles,
		{In: StartFolder, Paths: []string{".vscode/settings.json"}, Reader: plainFile, General: true, Switches: vscodeAccess},
		{In: UserFolder, Folders: appData("Code/User", ""), Paths: []string{"settings.json"}, Reader: plainFile, General: true, Switches: vscodeAccess},
	},
	Fold:   strings.ToLower,
	Unseen: "Workspace Trust and each server's toggle are in VS Code's own storage, which cannot be seen; the lists of allowed and denied servers, a .code-workspace and devcontainer.json are not read",
}

var vscodeAccess = []*Switch{{Does: Disables, Undo: `take "chat.mcp.access" out there to start it`, Match: func(settings []*syntax.Node) Picker {
	access := firstItem(settings, func(setting *syntax.Node) bool { return setting.Key == "chat.mcp.access" })
	if access.Str() != "none" {
		access = nil
	}
	return func(Subject) *syntax.Node { return access }
}}}

// vscodePortable is how VS Code reads a project's .mcp.json.
var vscodePortable = &Host{
	ID: "vscode", Name: "VS Code", Syntax: lenientJSON,
	Layout: Layout{Key: "mcpServers", Flat: true},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Fallback: true, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: "streamable-http", Is: model.HTTP, Fallback: true},
		{Type: Absent, Has: "command", Is: model.Stdio},
		{Type: Absent, Has: "url", Is: model.HTTP, Fallback: true},
	},
	Schema: "claude-code", Keys: usualKeys(),
	Clashes: []Clash{{
		Key: "type", When: func(s *model.Server) bool { return s.Node.Get("type").Str() == "ws" },
		Effect: diag.SkipsServer, Message: `"ws" is not a transport that VS Code knows`,
	}},
	On:      Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts},
	Process: Process{Start: Directly},
}

var cursorLayers = &Layers{
	Sources: projectOverUser.Sources,
	Unseen:  "Each server's toggle and approval are in Cursor's own storage, which cannot be seen",
}
