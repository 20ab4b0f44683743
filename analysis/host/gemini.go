package host

import (
	"path"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var gemini = dialect(geminiSettings, func(h *Host) {
	h.Layers = geminiLayers
	h.Manifest = geminiManifest
})

var geminiSettings = Host{
	ID: "gemini-cli", Name: "Gemini CLI",
	Version: "0.72.0", Evidence: "ran", Docs: "https://github.com/google-gemini/gemini-cli/blob/main/docs/tools/mcp-server.md",
	Syntax:   Syntax{Comments: diag.Accepts, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile, Empty: diag.RejectsFile, Blank: diag.RejectsFile},
	Layout:   Layout{Key: "mcpServers", Shared: true},
	Strays:   []Stray{{".gemini/mcp.json", diag.Unverified, ".gemini/settings.json"}},
	Mentions: geminiMentions, AddLines: []AddLine{geminiAddLine},
	Picks: []Pick{
		{Has: "httpUrl", Is: model.HTTP},
		{Type: "sse", Has: "url", Is: model.SSE, Writes: true},
		{Type: "http", Has: "url", Is: model.HTTP, Writes: true},
		{Type: Absent, Has: "url", Is: model.HTTP, Fallback: true},
		{Has: "url", Is: model.HTTP},
		{Has: "command", Is: model.Stdio, Writes: true},
	},
	Keys: usualKeys(
		key("httpUrl", model.URL).readOnly(), cwdKey, key("description", model.Description), key("trust", model.Approve),
		milliseconds("timeout", model.CallTimeout), milliseconds("timeout", model.StartupTimeout),
		key("includeTools", model.AllowTools), key("excludeTools", model.DenyTools),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		key("oauth.scopes", model.Scopes), key("oauth.redirectUri", model.RedirectURI),
	),
	Secrets: SecretStore{Kind: ProjectDotEnv},
	// A second pass over "env" and "headers" empties whatever the first one left.
	Vars: Vars{
		Expand:   []Usage{{dollarForms, model.Env | model.Headers, Empty}, {dollarForms, model.AnyRole, AsWritten}},
		Tolerate: []Usage{{model.Percent, model.Env | model.Headers, Unknown}}, // on Windows only
		Misread: []Usage{
			{vscodeForms | model.Plugin | model.EnvColonDefault, model.Env | model.Headers, Empty},
			{model.Nested | model.Garbled | model.Shell, model.AnyRole, Unknown},
		},
		Otherwise: AsWritten,
		Twice:     model.Env | model.Headers, DefaultIfEmpty: true,
	},
	On: Effects{
		BadServer: diag.FailsToStart, NonObject: diag.FailsToStart, NoRoot: diag.Accepts,
		UnknownKey: diag.Ignores, NamesUnknownKeys: true,
	},
	Clashes: []Clash{{Key: "url", When: with("httpUrl"), Effect: diag.Ignores, Message: `"url" stands beside "httpUrl"`, Title: `Remove "url"`, Repair: remove}},
	URLs:    URLs{Latin1Headers: true},
	Tools:   Tools{Name: "mcp_{server}_{tool}", Keep: "_.:-", MaxLength: 63, Shortens: true, Calls: true, Matching: Exact},
	Process: Process{
		Start:    Directly,
		Inherits: InheritsNoSecrets, StartLimit: 10 * time.Minute,
		DroppedEnv: strings.Fields(`NODE_OPTIONS NODE_CLI_FLAGS _FORCE_NODE_OPTIONS NODE_PATH ELECTRON_RUN_AS_NODE PYTHONPATH
			PYTHONSTARTUP RUBYOPT RUBYLIB PERL5OPT PERL5LIB PERL5DB LD_PRELOAD LD_AUDIT LD_DEBUG LD_PROFILE LD_LIBRARY_PATH
			DYLD_INSERT_LIBRARIES DYLD_FORCE_FLAT_NAMESPACE DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH
			DYLD_FALLBACK_FRAMEWORK_PATH BASH_ENV ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS
			CORECLR_PROFILER_PATH CORECLR_ENABLE_PROFILING`),
	},
}

const dollarForms = model.Braced | model.BracedDefault | model.Bare

var (
	geminiHome  = inMovableHome("GEMINI_CLI_HOME", ".gemini")
	geminiTrust = &Source{
		In: UserFolder, Paths: []string{""}, Reader: plainFile,
		Folders: append(namedBy("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), inMovableHome("GEMINI_CLI_HOME", ".gemini/trustedFolders.json")...),
	}
	geminiSystem = system("etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli")
)

var geminiLayers = &Layers{
	Sources: append(withServers(Source{Fatal: true, Switches: []*Switch{
		{Key: "mcp.excluded", Does: Disables, Match: byName}, {Key: "mcp.allowed", Does: Restricts, Match: byName},
	}},
		geminiSystemFile("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
		inProject(".gemini/settings.json"),
		ofUser(geminiHome, "settings.json"),
		geminiSystemFile("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
	),
		pluginsIn(geminiHome, "extensions", geminiManifest, Plugins{
			Find: geminiInstalled, Installs: true, Files: []string{geminiManifestPath}, Adjustable: true, UniqueIDs: true, EnvFile: ".env",
		}),
		unlisted(geminiManifest, geminiManifestPath),
		&Source{In: UserFolder, Folders: geminiHome, Paths: []string{"mcp-server-enablement.json"}, Reader: plainFile, Switches: []*Switch{{
			Does: Disables, Match: byEnablement,
		}}},
		geminiTrust,
	),
	Reach: Top, ServerLine: "mcp.serverCommand",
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
		if item.Get("enabled").IsFalse() {
			return item.Key
		}
		return ""
	}, strings.ToLower)
}

func geminiSystemFile(variable, name string) *Source {
	places := namedBy(variable)
	for _, folder := range geminiSystem {
		folder.Path += "/" + name
		places = append(places, folder)
	}
	return managed(places, "")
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

var (
	geminiTool    = NameForm{Before: "mcp_", Separator: "_", Every: "_*", Keep: "_.:-", Unverified: true}
	geminiMatcher = NameForm{Before: "mcp_", Separator: "_", Every: "_.*", Keep: "_.:-", Stem: true, Regexp: true, Unverified: true}
)

var geminiMentions = []NamePlace{
	{Path: "mcp.allowed.*"},
	{Path: "mcp.excluded.*"},
	{Path: "tools.exclude.*", Denies: true, Form: geminiTool},
	{Path: "hooks.*.*.matcher", Form: geminiMatcher},
	{In: ".gemini/agents/*.md", Path: "tools", Form: geminiTool},
}

var geminiAddLine = AddLine{Command: "gemini mcp add", Options: []AddOption{
	scopeOption, {Names: "-t --transport --type", Key: "type"}, {Names: "-e --env", Key: "env"}, {Names: "-H --header", Key: "headers"},
	{Names: "--timeout", Key: "timeout"}, {Names: "--trust", Key: "trust", Switch: true}, {Names: "--description", Key: "description"},
	{Names: "--include-tools", Key: "includeTools", Many: true}, {Names: "--exclude-tools", Key: "excludeTools", Many: true},
}}
